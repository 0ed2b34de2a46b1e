# OpenBLAS's OpenMP build runs on the same threads as kernels do.
find_library(UNWARP_OPENBLAS_LIBRARY openblas PATH_SUFFIXES openblas-openmp REQUIRED)
find_path(UNWARP_OPENBLAS_INCLUDE_DIR f77blas.h PATH_SUFFIXES openblas-openmp openblas REQUIRED)
find_path(UNWARP_LAPACK_INCLUDE_DIR lapack.h REQUIRED)

unwarp_add_cuda_library(cublas Elements.cpp Epilogues.cpp Handles.cpp Log.cpp LtDescriptors.cpp
                        LtProducts.cpp NewProcessors.cpp OldInterface.cpp Product.cpp Routines.cpp
                        Vectors.cpp Xt.cpp)
unwarp_add_library_names(cublasLt unwarp_cublas)
target_include_directories(unwarp_cublas SYSTEM PRIVATE ${UNWARP_OPENBLAS_INCLUDE_DIR}
                                                        ${UNWARP_LAPACK_INCLUDE_DIR})
target_link_libraries(unwarp_cublas PRIVATE ${UNWARP_OPENBLAS_LIBRARY})
# The old interface gives the new one's names to other functions.
set_source_files_properties(OldInterface.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
unwarp_add_loader(unwarp_cublas libcublas.so.13 cublas)
unwarp_add_loader(unwarp_cublas libcublasLt.so.13 cublasLt)
