#include "support/Base64.h"

#include <array>

namespace {

constexpr std::string_view Base64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

} // namespace

std::string unwarp::encodeBase64(std::string_view Bytes) {
  std::string Text;
  unsigned Pending = 0, Bits = 0;
  for (unsigned char Byte : Bytes) {
    Pending = Pending << 8 | Byte;
    for (Bits += 8; Bits >= 6;)
      Text += Base64Digits[Pending >> (Bits -= 6) & 63];
  }
  if (Bits)
    (Text += Base64Digits[Pending << (6 - Bits) & 63]).append((6 - Bits) / 2, '=');
  return Text;
}

std::string unwarp::decodeBase64(std::string_view Text) {
  std::array<signed char, 256> Values;
  Values.fill(-1);
  for (size_t I = 0; I < Base64Digits.size(); ++I)
    Values[Base64Digits[I]] = static_cast<signed char>(I);
  std::string Bytes;
  unsigned Pending = 0, Bits = 0;
  for (unsigned char Digit : Text) {
    if (Values[Digit] < 0)
      continue;
    Pending = Pending << 6 | Values[Digit];
    Bits += 6;
    if (Bits >= 8)
      Bytes.push_back(static_cast<char>(Pending >> (Bits -= 8)));
  }
  return Bytes;
}
