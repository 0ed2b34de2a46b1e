// The class over cuda_pipeline_primitives.h.
#ifndef UNWARP_CUDA_PIPELINE_H
#define UNWARP_CUDA_PIPELINE_H

#include <cuda_awbarrier.h>
#include <cuda_pipeline_primitives.h>

#if defined(__cplusplus) && defined(__CUDACC__)
namespace nvcuda::experimental {

// Copies are done at once, which leaves nothing to wait for.
class pipeline {
public:
  pipeline() = default;
  pipeline(const pipeline &) = delete;
  pipeline &operator=(const pipeline &) = delete;

  size_t commit() { return Batch++; }
  void commit_and_wait() { commit(); }
  void wait(size_t /*Batch*/) {}
  template <unsigned> void wait_prior() {}
  template <class Barrier> void arrive_on(Barrier &) {}

private:
  size_t Batch = 0;
};

template <size_t Count, class T> auto segment(T *First) -> T (*)[Count] {
  return reinterpret_cast<T(*)[Count]>(First);
}

template <class T> void memcpy_async(T &To, const T &From, pipeline &) {
  __builtin_memcpy(static_cast<void *>(&To), &From, sizeof(T));
}

// What the source lacks becomes zero.
template <class T, size_t Room, size_t Given>
void memcpy_async(T (*To)[Room], const T (*From)[Given], pipeline &) {
  static_assert(Given <= Room, "the source must not be larger than the destination");
  __builtin_memcpy(static_cast<void *>(To), From, sizeof *From);
  __builtin_memset(static_cast<void *>(*To + Given), 0, sizeof *To - sizeof *From);
}

} // namespace nvcuda::experimental
#endif

#endif
