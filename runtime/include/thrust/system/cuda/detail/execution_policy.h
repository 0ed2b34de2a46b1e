// Thrust's CUDA back end, replaced by one that runs on unwarp's workers. The rest of Thrust is the
// system's own copy, which builds every algorithm from the few that a back end supplies.
#ifndef UNWARP_THRUST_SYSTEM_CUDA_DETAIL_EXECUTION_POLICY_H
#define UNWARP_THRUST_SYSTEM_CUDA_DETAIL_EXECUTION_POLICY_H

#include <cuda_runtime.h>
#include <thrust/detail/config.h>
#include <thrust/detail/execution_policy.h>
#include <thrust/iterator/detail/any_system_tag.h>
#include <thrust/system/cpp/detail/execution_policy.h>
#include <unwarp/thrust/tuples.h>

static_assert(THRUST_MAJOR_VERSION == 1 && THRUST_MINOR_VERSION >= 17,
              "unwarp needs Thrust 1.17, which Debian 12 packages as libthrust-dev");

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

struct tag;
template <class Derived> struct execution_policy;

template <> struct execution_policy<tag> : thrust::execution_policy<tag> {
  using tag_type = tag;
};

struct tag : execution_policy<tag> {};

template <class Derived> struct execution_policy : thrust::execution_policy<Derived> {
  using tag_type = tag;
  operator tag() const { return {}; }
};

template <class Derived> cudaStream_t get_stream(execution_policy<Derived> &) { return nullptr; }

// Work that touches both host and device ranges is ordered as device work.
template <class Device, class Host>
Device &select_system(const execution_policy<Device> &System, const cpp::execution_policy<Host> &) {
  return thrust::detail::derived_cast(thrust::detail::strip_const(System));
}

template <class Host, class Device>
Device &select_system(const cpp::execution_policy<Host> &Other,
                      const execution_policy<Device> &System) {
  return cuda_cub::select_system(System, Other);
}

} // namespace cuda_cub

namespace system::cuda {
using cuda_cub::execution_policy;
using cuda_cub::tag;
} // namespace system::cuda

namespace cuda {
using namespace system::cuda;
} // namespace cuda
THRUST_NAMESPACE_END

#endif
