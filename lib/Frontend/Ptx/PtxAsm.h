// Replaces the `asm` statements of device code by C++, before anything is parsed.
#pragma once

#include "Frontend/Token.h"

#include "llvm/Support/StringSaver.h"

namespace unwarp {

/// Host assembly is left alone. PTX that has no translation becomes a call to
/// `unwarp::ptx::untranslated`, since only the parse can tell whether any kernel reaches it.
/// The brackets in `Code` must pair up.
Tokens translateInlinePtx(Tokens Code, llvm::UniqueStringSaver &Strings);

} // namespace unwarp
