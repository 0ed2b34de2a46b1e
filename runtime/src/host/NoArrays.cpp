#include "host/Arrays.h"

__attribute__((weak)) std::optional<unwarp::ArrayLayout> unwarp::arrayLayout(cudaArray_const_t) {
  return std::nullopt;
}
