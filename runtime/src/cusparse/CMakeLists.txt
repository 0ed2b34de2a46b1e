unwarp_add_cuda_library(cusparse Bands.cpp Conversions.cpp Descriptors.cpp Factors.cpp Formats.cpp
                        Handles.cpp Operands.cpp Products.cpp Pruning.cpp Routines.cpp
                        Sorts.cpp SparseProducts.cpp Triangles.cpp Vectors.cpp)
# For LAPACK's banded solvers.
target_link_libraries(unwarp_cusparse PRIVATE ${UNWARP_OPENBLAS_LIBRARY})
unwarp_add_loader(unwarp_cusparse libcusparse.so.12 cusparse)
