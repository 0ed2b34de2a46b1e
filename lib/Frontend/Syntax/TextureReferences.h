// Gives old programs the `texture<>` and `surface<>` templates that CUDA 12 removed.
#pragma once

#include "Frontend/Token.h"

namespace unwarp {

/// Newer programs use both words as names of their own, so the templates live in a namespace, and
/// this qualifies their uses in the files that declare variables of them.
void qualifyTextureReferences(Tokens &Code);

} // namespace unwarp
