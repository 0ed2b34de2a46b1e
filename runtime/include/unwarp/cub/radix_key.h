// Maps a key to the unsigned integer that a radix sort orders it by.
#ifndef UNWARP_CUB_RADIX_KEY_H
#define UNWARP_CUB_RADIX_KEY_H

#include <unwarp/word.h>

namespace unwarp::collective {

template <class Key> struct RadixKey {
  static_assert(sizeof(Key) <= 8 && (std::is_arithmetic_v<Key> ||
                                     (sizeof(Key) == 2 && std::is_convertible_v<Key, float>)),
                "a radix sort needs integer or floating-point keys");
  using Word = WordFor<Key>;
  static constexpr int Bits = 8 * sizeof(Key);

  int BeginBit, EndBit;
  bool Descending;

  int width() const { return EndBit > BeginBit ? EndBit - BeginBit : 0; }

  Word operator()(const Key &Value) const {
    const Word Ordered = Descending ? ~ascending(Value) : ascending(Value);
    return width() ? Word(Ordered << (Bits - EndBit)) >> (Bits - width()) : 0;
  }

  // A function for the byte of that integer at Shift, with less to do for each key.
  auto byteAt(int Shift) const {
    const int First = BeginBit + Shift;
    const unsigned Mask = EndBit - First >= 8 ? 255 : (1u << (EndBit - First)) - 1;
    return [First, Mask, Flip = Descending ? Mask : 0](const Key &Value) {
      return (static_cast<unsigned>(ascending(Value) >> First) & Mask) ^ Flip;
    };
  }

  static Word ascending(const Key &Value) {
    constexpr Word Sign = Word(1) << (Bits - 1);
    Word Raw;
    __builtin_memcpy(&Raw, &Value, sizeof Raw);
    // The two zeros are equal.
    if constexpr (std::is_floating_point_v<Key> || std::is_class_v<Key>)
      return Raw ^ (Raw > Sign ? Word(~Word(0)) : Word(~Raw & Sign));
    else
      return std::is_signed_v<Key> ? Raw ^ Sign : Raw;
  }
};

} // namespace unwarp::collective

#endif
