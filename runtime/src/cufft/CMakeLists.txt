find_path(UNWARP_KISSFFT_INCLUDE_DIR kissfft/kissfft.hh REQUIRED)

unwarp_add_cuda_library(cufft Line.cpp Plans.cpp Transform.cpp)
target_include_directories(unwarp_cufft SYSTEM PRIVATE ${UNWARP_KISSFFT_INCLUDE_DIR})
