// Turns NVRTC's options into unwarp's.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace unwarp {

/// The value follows `=` or a space, or comes right after -D, -U and -I; these three also take it
/// from the next option. Returns the option that it does not know or whose value is wrong, if any.
std::optional<std::string_view> translateOptions(std::span<const char *const> Options,
                                                 std::vector<std::string> &Command);

} // namespace unwarp
