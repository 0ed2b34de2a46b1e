// Shared memory for the runtime's own headers, which C++ files include too.
#ifndef UNWARP_SHARED_H
#define UNWARP_SHARED_H

#include <stddef.h>
#include <unwarp/attributes.h>

namespace unwarp {

// The block's room for Count objects of type T. No constructor runs.
template <class T, size_t Count = 1> UNWARP_INLINE T *sharedStorage() {
  alignas(T) UNWARP_ANNOTATE("unwarp.shared") static unsigned char Storage[Count * sizeof(T)];
  return reinterpret_cast<T *>(Storage);
}

} // namespace unwarp

#endif
