// Loads and stores with cache hints. A CPU's caches are coherent, so they are plain accesses.
#ifndef UNWARP_INTRINSICS_MEMORY_H
#define UNWARP_INTRINSICS_MEMORY_H

#include <unwarp/attributes.h>
#include <vector_types.h>

// The empty pack makes these give way to a program's own templates.
#define UNWARP_LOAD(name)                                                                          \
  template <class T, class... None> UNWARP_INLINE T name(const T *Address, None...) {              \
    return *Address;                                                                               \
  }
#define UNWARP_STORE(name)                                                                         \
  template <class T, class Given = T, class... None>                                               \
  UNWARP_INLINE void name(T *Address, Given Value, None...) {                                      \
    *Address = Value;                                                                              \
  }

// clang-format off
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

// Plain overloads, since programs add a template of their own that calls them.
#define UNWARP_LDG(T)                                                                              \
  UNWARP_INLINE T __ldg(const T *Address) { return *Address; }
#define UNWARP_LDG_INTEGER(T) UNWARP_LDG(signed T) UNWARP_LDG(unsigned T)
#define UNWARP_LDG_VECTOR(T) UNWARP_LDG(T) UNWARP_LDG(u##T)
// clang-format off
UNWARP_LDG(char) UNWARP_LDG_INTEGER(char) UNWARP_LDG_VECTOR(char2) UNWARP_LDG_VECTOR(char4)
UNWARP_LDG_INTEGER(short) UNWARP_LDG_VECTOR(short2) UNWARP_LDG_VECTOR(short4)
UNWARP_LDG_INTEGER(int) UNWARP_LDG_VECTOR(int2) UNWARP_LDG_VECTOR(int4)
UNWARP_LDG_INTEGER(long) UNWARP_LDG_INTEGER(long long) UNWARP_LDG_VECTOR(longlong2)
UNWARP_LDG(float) UNWARP_LDG(float2) UNWARP_LDG(float4) UNWARP_LDG(double) UNWARP_LDG(double2)
// clang-format on
#undef UNWARP_LDG_VECTOR
#undef UNWARP_LDG_INTEGER
#undef UNWARP_LDG

    // This one asks for memory to be read anew, so programs poll flags with it.
    template <class T>
    UNWARP_INLINE T __ldcv(const T *Address) {
  if constexpr (__is_class(T))
    return *Address;
  else
    return *static_cast<const volatile T *>(Address);
}

UNWARP_INLINE void *__nv_associate_access_property(const void *Address, unsigned long long) {
  return const_cast<void *>(Address);
}

// Copies Given bytes at once, and pads them with zeros.
#define UNWARP_COPY(Size)                                                                          \
  UNWARP_INLINE void __nv_memcpy_async_shared_global_##Size(void *To, const void *From,            \
                                                            unsigned Given) {                      \
    for (unsigned Byte = 0; Byte < Size; ++Byte)                                                   \
      static_cast<char *>(To)[Byte] = Byte < Given ? static_cast<const char *>(From)[Byte] : 0;    \
  }
UNWARP_COPY(4)
UNWARP_COPY(8)
UNWARP_COPY(16)
#undef UNWARP_COPY

#endif
