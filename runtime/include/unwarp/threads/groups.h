// The groups whose size is known only at run time. Each is a few integers, so that the lowering
// folds away the kind of a group that was passed as a `thread_group`.
#ifndef UNWARP_THREADS_GROUPS_H
#define UNWARP_THREADS_GROUPS_H

#include <device_launch_parameters.h>
#include <unwarp/threads/collectives.h>

// libcu++ declares some of the groups ahead, in this inner namespace.
namespace cooperative_groups {
namespace __v1 {}
using namespace __v1;
} // namespace cooperative_groups

namespace cooperative_groups::__v1 {

namespace details {

namespace primitive = unwarp::primitive;
namespace warp = unwarp::warp;

enum class Kind { Grid, Block, Tile, Lanes };

UNWARP_INLINE unsigned blockSize() { return blockDim.x * blockDim.y * blockDim.z; }
UNWARP_INLINE unsigned long long blockCount() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
UNWARP_INLINE unsigned long long blockRank() {
  return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

// The lanes of this warp that are in this thread's tile.
UNWARP_INLINE unsigned tileMask(unsigned Size) {
  return Size >= 32 ? warp::AllLanes : ((1u << Size) - 1) << (warp::lane() & ~(Size - 1));
}

} // namespace details

class thread_group {
public:
  // Not CUDA's. A tile has Size threads, which within a warp are Mask's; other lanes have Mask
  // alone.
  UNWARP_INLINE thread_group(details::Kind Kind, unsigned Mask, unsigned Size)
      : Kind(Kind), Mask(Mask), Size(Size) {}

  UNWARP_INLINE void sync() const {
    if (Kind == details::Kind::Block)
      details::primitive::barrier();
    else if (Kind == details::Kind::Grid)
      details::primitive::gridBarrier();
    else if (Size > 32)
      details::primitive::tileBarrier(details::primitive::threadRank() & ~(Size - 1), Size);
    else
      details::primitive::warpSync(Mask);
  }

  UNWARP_INLINE unsigned long long thread_rank() const {
    unsigned Rank = details::primitive::threadRank();
    if (Kind == details::Kind::Block)
      return Rank;
    if (Kind == details::Kind::Grid)
      return details::blockRank() * details::blockSize() + Rank;
    return Kind == details::Kind::Tile ? Rank % Size : details::warp::rankIn(Mask);
  }

  UNWARP_INLINE unsigned long long num_threads() const {
    if (Kind == details::Kind::Block)
      return details::blockSize();
    if (Kind == details::Kind::Grid)
      return details::blockCount() * details::blockSize();
    return Kind == details::Kind::Tile ? Size : details::warp::count(Mask);
  }
  UNWARP_INLINE unsigned long long size() const { return num_threads(); }

  details::Kind Kind;
  unsigned Mask, Size;
};

namespace details {

// Arriving does nothing and waiting is a whole barrier, which orders no less.
struct ArrivalToken {};

} // namespace details

class thread_block : public thread_group {
public:
  using arrival_token = details::ArrivalToken;

  UNWARP_INLINE thread_block() : thread_group(details::Kind::Block, 0, 0) {}

  static UNWARP_INLINE void sync() { details::primitive::barrier(); }
  UNWARP_INLINE arrival_token barrier_arrive() const { return {}; }
  UNWARP_INLINE void barrier_wait(arrival_token &&) const { sync(); }

  static UNWARP_INLINE unsigned thread_rank() { return details::primitive::threadRank(); }
  static UNWARP_INLINE unsigned num_threads() { return details::blockSize(); }
  static UNWARP_INLINE unsigned size() { return num_threads(); }
  static UNWARP_INLINE dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static UNWARP_INLINE dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static UNWARP_INLINE dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static UNWARP_INLINE dim3 group_dim() { return dim_threads(); }
};

class grid_group : public thread_group {
public:
  using arrival_token = details::ArrivalToken;

  UNWARP_INLINE grid_group() : thread_group(details::Kind::Grid, 0, 0) {}

  UNWARP_INLINE bool is_valid() const { return details::primitive::isCooperative(); }
  UNWARP_INLINE void sync() const { details::primitive::gridBarrier(); }
  UNWARP_INLINE arrival_token barrier_arrive() const { return {}; }
  UNWARP_INLINE void barrier_wait(arrival_token &&) const { sync(); }

  static UNWARP_INLINE unsigned long long block_rank() { return details::blockRank(); }
  static UNWARP_INLINE unsigned long long num_blocks() { return details::blockCount(); }
  static UNWARP_INLINE unsigned long long thread_rank() {
    return grid_group().thread_group::thread_rank();
  }
  static UNWARP_INLINE unsigned long long num_threads() {
    return grid_group().thread_group::num_threads();
  }
  static UNWARP_INLINE unsigned long long size() { return num_threads(); }
  static UNWARP_INLINE dim3 block_index() { return thread_block::group_index(); }
  static UNWARP_INLINE dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  static UNWARP_INLINE dim3 group_dim() { return dim_blocks(); }
  static UNWARP_INLINE unsigned long long cluster_rank() { return block_rank(); }
  static UNWARP_INLINE unsigned long long num_clusters() { return num_blocks(); }
  static UNWARP_INLINE dim3 cluster_index() { return block_index(); }
  static UNWARP_INLINE dim3 dim_clusters() { return dim_blocks(); }
  static UNWARP_INLINE dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  static UNWARP_INLINE dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
};

// A launch with larger clusters fails, so a cluster is one block.
class cluster_group : public thread_block {
public:
  static UNWARP_INLINE unsigned block_rank() { return 0; }
  static UNWARP_INLINE unsigned num_blocks() { return 1; }
  static UNWARP_INLINE dim3 block_index() { return dim3(0, 0, 0); }
  static UNWARP_INLINE dim3 dim_blocks() { return dim3(1, 1, 1); }
  static UNWARP_INLINE arrival_token barrier_arrive() { return {}; }
  static UNWARP_INLINE void barrier_wait(arrival_token && = {}) { sync(); }
  static UNWARP_INLINE unsigned query_shared_rank(const void *) { return 0; }
  template <class T> static UNWARP_INLINE T *map_shared_rank(T *Address, int /*Rank*/) {
    return Address;
  }
};

namespace details {

// What tiles and coalesced groups share. Group gives `mask()`, and `pack()` to number lanes by
// rank.
template <class Group> class Votes : public thread_group {
public:
  UNWARP_INLINE Votes(details::Kind Kind, unsigned Mask, unsigned Size, unsigned MetaRank,
                      unsigned MetaSize)
      : thread_group(Kind, Mask, Size), MetaRank(MetaRank), MetaSize(MetaSize) {}

  UNWARP_INLINE unsigned meta_group_rank() const { return MetaRank; }
  UNWARP_INLINE unsigned meta_group_size() const { return MetaSize; }

  UNWARP_INLINE unsigned ballot(int Predicate) const {
    return self().pack(primitive::ballot(self().mask(), Predicate != 0));
  }
  UNWARP_INLINE int any(int Predicate) const {
    return primitive::ballot(self().mask(), Predicate != 0) != 0;
  }
  UNWARP_INLINE int all(int Predicate) const { return !any(!Predicate); }

  template <class T> UNWARP_INLINE unsigned match_any(T Value) const {
    return self().pack(primitive::match(self().mask(), warp::bitsOf(Value)));
  }
  template <class T> UNWARP_INLINE unsigned match_all(T Value, int &Same) const {
    unsigned Lanes = warp::matchAll(self().mask(), Value);
    Same = Lanes != 0;
    return self().pack(Lanes);
  }

private:
  UNWARP_INLINE const Group &self() const { return static_cast<const Group &>(*this); }

  unsigned MetaRank, MetaSize;
};

} // namespace details

class coalesced_group : public details::Votes<coalesced_group> {
public:
  UNWARP_INLINE explicit coalesced_group(unsigned Mask, unsigned MetaRank = 0,
                                         unsigned MetaSize = 1)
      : Votes(details::Kind::Lanes, Mask, 0, MetaRank, MetaSize) {}

  UNWARP_INLINE void sync() const { details::primitive::warpSync(Mask); }
  UNWARP_INLINE unsigned thread_rank() const { return details::warp::rankIn(Mask); }
  UNWARP_INLINE unsigned num_threads() const { return details::warp::count(Mask); }
  UNWARP_INLINE unsigned size() const { return num_threads(); }

  template <class T> UNWARP_INLINE T shfl(T Value, unsigned Rank) const {
    return details::warp::shuffle(Mask, Value, details::warp::laneOfRank(Mask, Rank));
  }
  template <class T> UNWARP_INLINE T shfl_up(T Value, unsigned Delta) const {
    return shfl(Value, thread_rank() - (thread_rank() >= Delta ? Delta : 0));
  }
  template <class T> UNWARP_INLINE T shfl_down(T Value, unsigned Delta) const {
    return shfl(Value, thread_rank() + (Delta < size() - thread_rank() ? Delta : 0));
  }

  // The rest is not CUDA's.
  UNWARP_INLINE unsigned mask() const { return Mask; }
  UNWARP_INLINE unsigned pack(unsigned Lanes) const {
    unsigned Packed = 0;
    for (unsigned Lane = 0; Lane < 32; ++Lane)
      Packed |= (Lanes >> Lane & 1) << details::warp::count(Mask & ((1u << Lane) - 1));
    return Packed;
  }
  template <class T, class Op> UNWARP_INLINE T reduce(T Value, Op &Combine) const {
    return details::warp::reduceLanes(Mask, Value, Combine);
  }
  template <class T, class Op> UNWARP_INLINE T scan(T Value, Op &Combine) const {
    return details::warp::scanLanes(Mask, Value, Combine);
  }
  template <class T> UNWARP_INLINE T fromRankBelow(T Value) const { return shfl_up(Value, 1); }
};

// Large tiles need no memory from the program here.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

UNWARP_INLINE thread_block this_thread_block() { return thread_block(); }
template <unsigned MaxBlockSize>
UNWARP_INLINE thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
  return thread_block();
}
UNWARP_INLINE cluster_group this_cluster() { return cluster_group(); }
UNWARP_INLINE grid_group this_grid() { return grid_group(); }
UNWARP_INLINE coalesced_group coalesced_threads() {
  return coalesced_group(details::primitive::activeMask());
}

template <class Group> UNWARP_INLINE void sync(const Group &Members) { Members.sync(); }
template <class Group> UNWARP_INLINE auto thread_rank(const Group &Members) {
  return Members.thread_rank();
}
template <class Group> UNWARP_INLINE auto group_size(const Group &Members) {
  return Members.num_threads();
}

UNWARP_INLINE coalesced_group tiled_partition(const coalesced_group &Parent, unsigned Size) {
  unsigned Tile = Parent.thread_rank() / Size, End = (Tile + 1) * Size;
  unsigned From = details::warp::AllLanes << details::warp::laneOfRank(Parent.Mask, Tile * Size);
  unsigned Beyond = End < Parent.size()
                        ? details::warp::AllLanes << details::warp::laneOfRank(Parent.Mask, End)
                        : 0;
  return coalesced_group(Parent.Mask & From & ~Beyond, Tile, (Parent.size() + Size - 1) / Size);
}

UNWARP_INLINE thread_group tiled_partition(const thread_group &Parent, unsigned Size) {
  if (Parent.Kind == details::Kind::Lanes)
    return tiled_partition(coalesced_group(Parent.Mask), Size);
  return thread_group(details::Kind::Tile, details::tileMask(Size), Size);
}

namespace details {

// Parts are numbered by their first lanes.
template <class Label> UNWARP_INLINE coalesced_group splitByLabel(unsigned Lanes, Label Value) {
  unsigned Part = primitive::match(Lanes, warp::bitsOf(Value));
  unsigned Leaders = primitive::ballot(Lanes, warp::rankIn(Part) == 0);
  return coalesced_group(Part, warp::count(Leaders & ((Part & -Part) - 1)), warp::count(Leaders));
}

UNWARP_INLINE coalesced_group splitInTwo(unsigned Lanes, bool Predicate) {
  unsigned Part = primitive::match(Lanes, Predicate);
  return coalesced_group(Part, Part == Lanes ? 0 : Predicate, Part == Lanes ? 1 : 2);
}

} // namespace details

template <class Label>
UNWARP_INLINE coalesced_group labeled_partition(const coalesced_group &Parent, Label Value) {
  return details::splitByLabel(Parent.mask(), Value);
}
UNWARP_INLINE coalesced_group binary_partition(const coalesced_group &Parent, bool Predicate) {
  return details::splitInTwo(Parent.mask(), Predicate);
}

template <class Group, class Function, class... Arguments>
UNWARP_INLINE void invoke_one(const Group &Members, Function &&Call, Arguments &&...Values) {
  if (Members.thread_rank() == 0)
    Call(static_cast<Arguments &&>(Values)...);
}

template <class Group, class Function, class... Arguments>
UNWARP_INLINE auto invoke_one_broadcast(const Group &Members, Function &&Call,
                                        Arguments &&...Values) {
  auto Invoke = [&] { return Call(static_cast<Arguments &&>(Values)...); };
  decltype(Invoke()) Result{};
  if (Members.thread_rank() == 0)
    Result = Invoke();
  return Members.shfl(Result, 0);
}

} // namespace cooperative_groups::__v1

#endif
