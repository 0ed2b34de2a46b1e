// printf's formats, into a string.
#pragma once

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <string>

namespace unwarp {

[[gnu::format(printf, 1, 0)]] inline std::string formatList(const char *Format,
                                                            std::va_list Values) {
  std::va_list Again;
  va_copy(Again, Values);
  std::string Text(size_t(std::max(std::vsnprintf(nullptr, 0, Format, Values), 0)), '\0');
  std::vsnprintf(Text.data(), Text.size() + 1, Format, Again);
  va_end(Again);
  return Text;
}

[[gnu::format(printf, 1, 2)]] inline std::string format(const char *Format, ...) {
  std::va_list Values;
  va_start(Values, Format);
  std::string Text = formatList(Format, Values);
  va_end(Values);
  return Text;
}

} // namespace unwarp
