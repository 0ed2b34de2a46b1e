// Loads and stores with cache hints. A CPU's caches are coherent, so they are plain accesses.
#ifndef UNWARP_INTRINSICS_MEMORY_H
#define UNWARP_INTRINSICS_MEMORY_H

#include <unwarp/attributes.h>

namespace unwarp {
template <class T> struct NotDeduced {
  using Type = T;
};
} // namespace unwarp

#define UNWARP_LOAD(name)                                                                          \
  template <class T> UNWARP_INLINE T name(const T *Address) { return *Address; }
#define UNWARP_STORE(name)                                                                         \
  template <class T>                                                                               \
  UNWARP_INLINE void name(T *Address, typename unwarp::NotDeduced<T>::Type Value) {                \
    *Address = Value;                                                                              \
  }

// clang-format off
UNWARP_LOAD(__ldg)
UNWARP_LOAD(__ldca)
UNWARP_LOAD(__ldcg)
UNWARP_LOAD(__ldcs)
UNWARP_LOAD(__ldlu)
UNWARP_STORE(__stwb)
UNWARP_STORE(__stcg)
UNWARP_STORE(__stcs)
UNWARP_STORE(__stwt)
// clang-format on
#undef UNWARP_STORE
#undef UNWARP_LOAD

// This one asks for memory to be read anew, so programs poll flags with it.
template <class T> UNWARP_INLINE T __ldcv(const T *Address) {
  if constexpr (__is_class(T))
    return *Address;
  else
    return *static_cast<const volatile T *>(Address);
}

#endif
