// Reading and writing whole files. Streams would cost more to set up than most of these reads.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace unwarp {

/// Nothing if the file cannot be opened or read.
std::optional<std::string> readWholeFile(const std::string &Path);

/// These two return false, with `errno` set, if they fail. The first replaces a file in one step.
bool writeWholeFile(const std::string &Path, std::string_view Bytes);
bool writeAll(int File, std::string_view Bytes);

} // namespace unwarp
