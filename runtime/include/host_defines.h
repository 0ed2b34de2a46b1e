/* CUDA's keywords. To a host compiler most of them mean nothing; to the translator's parser they
 * are annotations. `__noinline__` is left to the translator, since standard libraries use the
 * word inside attributes. */
#ifndef UNWARP_HOST_DEFINES_H
#define UNWARP_HOST_DEFINES_H

#include <unwarp/attributes.h>

/* Portable code defines these away before it includes a CUDA header. */
#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#undef __managed__

#define __host__ UNWARP_ANNOTATE("unwarp.host")
#define __device__ UNWARP_ANNOTATE("unwarp.device")
#define __global__ UNWARP_ANNOTATE("unwarp.global")
#define __shared__ UNWARP_ANNOTATE("unwarp.shared")
#define __constant__ UNWARP_ANNOTATE("unwarp.constant")
#define __managed__ UNWARP_ANNOTATE("unwarp.managed")
#define __grid_constant__ UNWARP_ANNOTATE("unwarp.grid_constant")

#ifdef __UNWARP_PARSE__
/* An annotation would take a member of a temporary for a reference, which is no constant. */
extern "C++" template <class... Hints>
constexpr long long unwarpThreadBound(long long Threads, Hints...) {
  return Threads;
}
#define __launch_bounds__(...)                                                                     \
  __attribute__((annotate("unwarp.bounds", ::unwarpThreadBound(__VA_ARGS__))))
#define __cluster_dims__(...) __attribute__((annotate("unwarp.cluster", ##__VA_ARGS__)))
#else
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#endif
#define __maxnreg__(registers)

/* Not always_inline: a GPU compiler inlines what g++ would refuse to, such as recursion. */
#ifndef __forceinline__
#define __forceinline__ __inline__
#endif
#define __inline_hint__
#define __nv_pure__

#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define __cudart_builtin__

#define CUDARTAPI
#define CUDARTAPI_CDECL

#endif
