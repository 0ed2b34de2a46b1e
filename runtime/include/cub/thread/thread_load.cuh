// Loads and stores with cache modifiers. Those that bypass a GPU's caches are how CUB code sees
// other blocks' writes, so they are ordered; the rest are plain.
#ifndef UNWARP_CUB_THREAD_THREAD_LOAD_CUH
#define UNWARP_CUB_THREAD_THREAD_LOAD_CUH

#include "../util_type.cuh"
#include <unwarp/primitives.h>

namespace cub {

enum CacheLoadModifier {
  LOAD_DEFAULT,
  LOAD_CA,
  LOAD_CG,
  LOAD_CS,
  LOAD_CV,
  LOAD_LDG,
  LOAD_VOLATILE
};
enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };

template <CacheLoadModifier Modifier, class Iterator>
typename std::iterator_traits<Iterator>::value_type ThreadLoad(Iterator From) {
  using T = typename std::iterator_traits<Iterator>::value_type;
  if constexpr ((Modifier == LOAD_CG || Modifier == LOAD_CV || Modifier == LOAD_VOLATILE) &&
                std::is_pointer_v<Iterator>) {
    if constexpr (Modifier != LOAD_CG)
      unwarp::primitive::pause(0);
    if constexpr (std::is_scalar_v<T>)
      return *static_cast<const volatile T *>(From);
  }
  return *From;
}

template <CacheStoreModifier Modifier, class Iterator, class T>
void ThreadStore(Iterator To, T Value) {
  *To = Value;
  if constexpr (Modifier == STORE_WT || Modifier == STORE_VOLATILE)
    unwarp::primitive::blockFence();
}

} // namespace cub

#endif
