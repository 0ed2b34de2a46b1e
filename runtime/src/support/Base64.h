// Bytes as text.
#pragma once

#include <string>
#include <string_view>

namespace unwarp {

std::string encodeBase64(std::string_view Bytes);
/// Skips whatever is not a digit, such as line ends.
std::string decodeBase64(std::string_view Text);

} // namespace unwarp
