// nvcc's front end and g++ accept more than Clang does, and older code is parsed as C++17. Where
// Clang objects to such code, its tokens are repaired and parsed again.
#pragma once

#include "Frontend/Diagnostics.h"
#include "Frontend/Sema/Parse.h"

#include "llvm/Support/StringSaver.h"

namespace unwarp {

/// The bundled headers that declare names which the code spells out, and is known to miss without.
std::vector<llvm::StringRef> foreseenHeaders(llvm::ArrayRef<Token> Code);

/// Null if Clang cannot start, or if the file misses a bundled header and `Imply` agrees to have it
/// read again with that. `Inspect` sees each parse that misses no header, before it is repaired.
std::unique_ptr<ParsedFile> parseWithRepairs(Tokens Code, const Environment &Around,
                                             llvm::UniqueStringSaver &Strings, Diagnostics &Report,
                                             llvm::function_ref<bool(llvm::StringRef)> Imply,
                                             llvm::function_ref<void(const ParsedFile &)> Inspect);

/// Shows the errors and the warnings that are left.
void reportComplaints(const ParsedFile &File, Diagnostics &Report);

} // namespace unwarp
