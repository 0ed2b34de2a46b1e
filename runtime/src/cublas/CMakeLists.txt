# OpenBLAS's OpenMP build runs on the same threads as kernels do.
find_library(UNWARP_OPENBLAS_LIBRARY openblas PATH_SUFFIXES openblas-openmp REQUIRED)
find_path(UNWARP_OPENBLAS_INCLUDE_DIR f77blas.h PATH_SUFFIXES openblas-openmp openblas REQUIRED)

unwarp_add_cuda_library(cublas Epilogues.cpp Handles.cpp LtInterface.cpp MixedVectors.cpp
                        NewProcessors.cpp OldInterface.cpp Product.cpp Routines.cpp)
unwarp_add_library_names(cublasLt unwarp_cublas)
target_include_directories(unwarp_cublas SYSTEM PRIVATE ${UNWARP_OPENBLAS_INCLUDE_DIR})
target_link_libraries(unwarp_cublas PRIVATE ${UNWARP_OPENBLAS_LIBRARY})
