// Replaced by unwarp, whose profile counts the libraries' calls by itself.
#pragma once

#define _CCCL_HAS_NVTX3() 0
#define _CCCL_NVTX_RANGE_SCOPE_IF(condition, name)
#define _CCCL_NVTX_RANGE_SCOPE(name)
