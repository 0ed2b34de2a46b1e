// The C form of a thread's pipeline. Copies are done at once.
#ifndef UNWARP_CUDA_PIPELINE_PRIMITIVES_H
#define UNWARP_CUDA_PIPELINE_PRIMITIVES_H

#include <cuda_awbarrier_primitives.h>
#include <stddef.h>
#include <unwarp/marks.h>

inline void __pipeline_memcpy_async(void *To, const void *From, size_t Bytes, size_t ZeroFill = 0) {
  unwarp::marks::beginAsyncCopy();
  if (ZeroFill == 0) {
    for (size_t Word = 0; Word < Bytes; Word += 4)
      __builtin_memcpy(static_cast<char *>(To) + Word, static_cast<const char *>(From) + Word, 4);
  } else {
    for (size_t I = 0; I < Bytes; ++I)
      static_cast<char *>(To)[I] = I < Bytes - ZeroFill ? static_cast<const char *>(From)[I] : 0;
  }
  unwarp::marks::endAsyncCopy();
}

inline void __pipeline_commit() { unwarp::marks::commitAsyncCopies(); }
inline void __pipeline_wait_prior(size_t Groups) { unwarp::marks::awaitAsyncCopies(Groups); }
inline void __pipeline_arrive_on(__mbarrier_t *) { unwarp::marks::awaitAllAsyncCopies(); }

#endif
