// Applies a function to the items of one range, or of a tuple of them.
#ifndef UNWARP_CUB_DEVICE_DEVICE_TRANSFORM_CUH
#define UNWARP_CUB_DEVICE_DEVICE_TRANSFORM_CUH

#include "device_for.cuh"
#include <cuda/std/tuple>

namespace unwarp::collective {

struct DeviceTransform {
  template <class... In, class Out, class Op>
  static cudaError_t Transform(std::tuple<In...> Inputs, Out Output, Index Count, Op Convert,
                               StreamArgument Stream = {}) {
    const auto Visit = [=](Index I) mutable {
      Output[I] = std::apply([&](In &...Each) { return Convert(itemOf(Each, I)...); }, Inputs);
    };
    return DeviceFor::Bulk(Count, Visit, Stream);
  }

  template <class In, class Out, class Op>
  static cudaError_t Transform(In Input, Out Output, Index Count, Op Convert,
                               StreamArgument Stream = {}) {
    return Transform(std::tuple(Input), Output, Count, Convert, Stream);
  }

  UNWARP_CUB_ALIAS(TransformStableArgumentAddresses, Transform)

private:
  template <class T> static T &itemOf(T *Input, Index I) { return Input[I]; }
  template <class In> static ValueOf<In> itemOf(const In &Input, Index I) { return Input[I]; }
};

} // namespace unwarp::collective

namespace cub {
struct DeviceTransform {
  using Algorithms = unwarp::collective::DeviceTransform;
  UNWARP_CUB_CALL_WITHOUT_STORAGE(Transform)
  UNWARP_CUB_CALL_WITHOUT_STORAGE(TransformStableArgumentAddresses)
};
} // namespace cub

#endif
