// For clangd, which reads a .cu file in Clang's CUDA mode, in place of a toolkit's headers.
#ifndef UNWARP_EDITOR_H
#define UNWARP_EDITOR_H

#define __CUDACC__ 1
#include <cuda_runtime.h>

// What Clang makes of `<<<>>>`. For an old or unknown toolkit it calls cudaConfigureCall.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = nullptr);

#endif
