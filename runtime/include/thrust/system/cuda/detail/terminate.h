// Stops a kernel in which Thrust has failed.
#ifndef UNWARP_THRUST_SYSTEM_CUDA_DETAIL_TERMINATE_H
#define UNWARP_THRUST_SYSTEM_CUDA_DETAIL_TERMINATE_H

#include <stdio.h>
#include <thrust/detail/config.h>
#include <unwarp/primitives.h>

THRUST_NAMESPACE_BEGIN
namespace system::cuda::detail {

[[noreturn]] inline void terminate_with_message(const char *Message) {
  printf("%s\n", Message);
  unwarp::primitive::trap();
}

} // namespace system::cuda::detail
THRUST_NAMESPACE_END

#endif
