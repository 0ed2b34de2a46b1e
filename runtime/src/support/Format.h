// printf's formats, into a string.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <string>

namespace unwarp {

[[gnu::format(printf, 1, 2)]] inline std::string format(const char *Format, ...) {
  std::va_list Values, Again;
  va_start(Values, Format);
  va_copy(Again, Values);
  std::string Text(size_t(std::vsnprintf(nullptr, 0, Format, Values)), '\0');
  std::vsnprintf(Text.data(), Text.size() + 1, Format, Again);
  va_end(Again);
  va_end(Values);
  return Text;
}

} // namespace unwarp
