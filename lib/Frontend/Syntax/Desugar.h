// Turns CUDA's own syntax into C++, token by token.
#pragma once

#include "Frontend/Diagnostics.h"
#include "Frontend/Token.h"

namespace unwarp {

/// Brackets may nest this deep, which is also the least that C++ asks of a compiler.
inline constexpr unsigned MaxNesting = 256;

/// Whether the word names an execution space or a memory space.
bool isCudaKeyword(llvm::StringRef Word);

/// `k<<<g, b>>>(x)` becomes `(::unwarp::Launch(g, b), k(x))`, and `__shared__` variables become
/// static for the parser. Reports brackets that do not pair up or that nest too deep, so that
/// later stages can rely on them.
std::optional<Tokens> desugar(Tokens Code, Diagnostics &Report);

} // namespace unwarp
