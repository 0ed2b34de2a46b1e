// The unsigned integer that holds a small type's bits.
#ifndef UNWARP_WORD_H
#define UNWARP_WORD_H

#include <stdint.h>
#include <type_traits>

namespace unwarp {

template <class T>
using WordFor =
    std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, uint8_t, uint16_t>,
                       std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;

} // namespace unwarp

#endif
