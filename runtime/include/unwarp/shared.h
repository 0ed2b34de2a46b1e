// Shared memory for the runtime's own headers, which are never rewritten.
#ifndef UNWARP_SHARED_H
#define UNWARP_SHARED_H

#include <unwarp/attributes.h>
#include <unwarp/launch.h>

namespace unwarp {

// The block's room for Count objects of type T. No constructor runs.
template <class T, size_t Count = 1> UNWARP_INLINE T *sharedStorage() {
#ifdef __UNWARP_PARSE__
  alignas(T) UNWARP_ANNOTATE("unwarp.shared") static unsigned char Storage[Count * sizeof(T)];
  return reinterpret_cast<T *>(Storage);
#else
  static constexpr SharedVariable Described{Count * sizeof(T), alignof(T),
                                            "a collective's storage"};
  return static_cast<T *>(staticShared(Described));
#endif
}

} // namespace unwarp

#endif
