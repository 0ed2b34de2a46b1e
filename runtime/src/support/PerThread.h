// State that an OS thread keeps between calls.
#pragma once

#include <pthread.h>

namespace unwarp {

/// The calling thread's own `T`. Unlike a `thread_local` object, the main thread's outlives static
/// destructors, which may still launch kernels.
template <class T> T &perThread() {
  static constinit thread_local T *Instance = nullptr;
  if (!Instance) [[unlikely]] {
    static const pthread_key_t Key = [] {
      pthread_key_t Created{};
      pthread_key_create(&Created, [](void *Value) {
        Instance = nullptr;
        delete static_cast<T *>(Value);
      });
      return Created;
    }();
    Instance = new T;
    pthread_setspecific(Key, Instance);
  }
  return *Instance;
}

} // namespace unwarp
