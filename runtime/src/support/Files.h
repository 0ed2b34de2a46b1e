// Reading and writing whole files. Streams would cost more to set up than most of these reads.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace unwarp {

/// Nothing if the file cannot be opened or read.
std::optional<std::string> readWholeFile(const std::string &Path);

/// False, with `errno` set, if not all of the bytes could be written.
bool writeAll(int File, std::string_view Bytes);

} // namespace unwarp
