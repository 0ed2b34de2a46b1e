unwarp_add_cuda_library(cusolver Handles.cpp Routines.cpp)
target_include_directories(unwarp_cusolver SYSTEM PRIVATE ${UNWARP_OPENBLAS_INCLUDE_DIR}
                                                          ${UNWARP_LAPACK_INCLUDE_DIR})
# cuBLAS converts elements, and sets OpenBLAS up.
add_dependencies(unwarp_cusolver unwarp_cublas)
target_link_libraries(unwarp_cusolver PRIVATE -lunwarp_cublas ${UNWARP_OPENBLAS_LIBRARY})
unwarp_add_loader(unwarp_cusolver libcusolver.so.12 cusolver)
