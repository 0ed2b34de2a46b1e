// Prefix scans over a logical warp. A last, optional argument receives the warp's aggregate.
#ifndef UNWARP_CUB_WARP_WARP_SCAN_CUH
#define UNWARP_CUB_WARP_WARP_SCAN_CUH

#include "../thread/thread_operators.cuh"
#include <unwarp/cub/group.h>

namespace cub {

template <class T, int Threads = 32, int LegacyArch = 0> class WarpScan {
  using Warp = unwarp::collective::Warp<Threads>;
  template <class Op> using IfOperator = std::enable_if_t<std::is_invocable_v<Op, T &, T &>>;

public:
  using TempStorage = unwarp::collective::NoStorage;

  WarpScan() = default;
  WarpScan(TempStorage &) {}

  T Broadcast(T Input, unsigned Source) { return Warp::from(Input, Source); }

  template <class Op, class... Total>
  IfOperator<Op> InclusiveScan(T Input, T &Output, Op Combine, Total &...Aggregate) {
    for (int Step = 0; Step < Log2<Threads>::VALUE; ++Step) {
      const T Other = Warp::fromBelow(Input, 1 << Step);
      if (Warp::rank() >= 1 << Step)
        Input = Combine(Other, Input);
    }
    Output = Input;
    ((Aggregate = Broadcast(Input, Threads - 1)), ...);
  }

  template <class Op, class... Total>
  IfOperator<Op> InclusiveScan(T Input, T &Output, T Initial, Op Combine, Total &...Aggregate) {
    InclusiveScan(Input, Input, Combine, Aggregate...);
    Output = Combine(Initial, Input);
  }

  template <class Op, class... Total>
  IfOperator<Op> ExclusiveScan(T Input, T &Output, Op Combine, Total &...Aggregate) {
    InclusiveScan(Input, Input, Combine, Aggregate...);
    Output = Warp::fromBelow(Input, 1);
  }

  template <class Op, class... Total>
  IfOperator<Op> ExclusiveScan(T Input, T &Output, T Initial, Op Combine, Total &...Aggregate) {
    InclusiveScan(Input, Input, Initial, Combine, Aggregate...);
    Output = shift(Input, Initial);
  }

  template <class... Total> void InclusiveSum(T Input, T &Output, Total &...Aggregate) {
    InclusiveScan(Input, Output, Sum(), Aggregate...);
  }

  template <class... Total> void ExclusiveSum(T Input, T &Output, Total &...Aggregate) {
    ExclusiveScan(Input, Output, T{}, Sum(), Aggregate...);
  }

  template <class Op> void Scan(T Input, T &Inclusive, T &Exclusive, Op Combine) {
    InclusiveScan(Input, Inclusive, Combine);
    Exclusive = Warp::fromBelow(Inclusive, 1);
  }

  template <class Op> void Scan(T Input, T &Inclusive, T &Exclusive, T Initial, Op Combine) {
    InclusiveScan(Input, Inclusive, Initial, Combine);
    Exclusive = shift(Inclusive, Initial);
  }

private:
  static T shift(const T &Inclusive, const T &Initial) {
    T Result = Warp::fromBelow(Inclusive, 1);
    if (Warp::rank() == 0)
      Result = Initial;
    return Result;
  }
};

} // namespace cub

#endif
