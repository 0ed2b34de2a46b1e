// Device code can call the host's standard library here, so cuda::std is that library. What is
// declared in cuda::std itself differs from it, or is missing from C++17.
#ifndef UNWARP_LIBCU_STD_H
#define UNWARP_LIBCU_STD_H

#include <cuda_runtime.h>
#include <unwarp/libcu/implied.h>
#include <unwarp/libcu/limits.h>

namespace cuda {

namespace std {
using namespace ::std;
} // namespace std

enum thread_scope {
  thread_scope_system = 0,
  thread_scope_device = 1,
  thread_scope_block = 2,
  thread_scope_thread = 10
};

} // namespace cuda

#endif
