// nvcc's front end and g++ accept more than Clang does, and older code is parsed as C++17. Where
// Clang objects to such code, its tokens are repaired and parsed again.
#pragma once

#include "Frontend/Diagnostics.h"
#include "Frontend/Sema/Parse.h"

#include "llvm/Support/StringSaver.h"

namespace unwarp {

/// Null if Clang cannot start.
std::unique_ptr<ParsedFile> parseWithRepairs(Tokens Code, const Environment &Around,
                                             llvm::UniqueStringSaver &Strings, Diagnostics &Report);

/// Shows the errors and the warnings that are left.
void reportComplaints(const ParsedFile &File, Diagnostics &Report);

} // namespace unwarp
