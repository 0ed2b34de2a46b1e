// Asynchronous copies, done at once. The barrier or pipeline that they name then has nothing to
// track.
#ifndef UNWARP_LIBCU_MEMCPY_ASYNC_H
#define UNWARP_LIBCU_MEMCPY_ASYNC_H

#include <cooperative_groups/memcpy_async.h>
#include <cuda/std/type_traits>

namespace cuda {

template <size_t Alignment> struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;

  explicit constexpr aligned_size_t(size_t Bytes) : value(Bytes) {}
  constexpr operator size_t() const { return value; }
};

#ifdef __CUDACC__
enum class async_contract_fulfillment { none, async };

template <class Group, class To, class From, class Tracker>
async_contract_fulfillment memcpy_async(const Group &Members, To *Target, const From *Source,
                                        size_t Bytes, Tracker &) {
  using Common = std::conditional_t<std::is_same_v<To, From>, To, void>;
  cooperative_groups::memcpy_async(Members, static_cast<Common *>(Target),
                                   static_cast<const Common *>(Source), Bytes);
  return async_contract_fulfillment::none;
}

template <class To, class From, class Tracker>
async_contract_fulfillment memcpy_async(To *Target, const From *Source, size_t Bytes,
                                        Tracker &Completion) {
  return memcpy_async(cooperative_groups::this_thread(), Target, Source, Bytes, Completion);
}
#endif

} // namespace cuda

#endif
