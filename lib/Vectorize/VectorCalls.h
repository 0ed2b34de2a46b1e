// The forms in which vectors call the runtime's functions of scalars: an instruction, or a copy of
// the function's own body that takes vectors.
#pragma once

#include "Analysis/Uniformity.h"
#include "IR/Kernel.h"
#include "Target/Target.h"

#include <deque>
#include <map>

namespace unwarp {

struct VectorFunction {
  std::string Name;
  llvm::SmallVector<const Variable *> Parameters;
  /// Assignments and branches. Every register varies.
  Block Body;
  const Variable *Result;
  /// Otherwise its copies would take too long to compile.
  bool Inline = true;
};

struct VectorCall {
  /// Of an instruction. Empty for a Function.
  llvm::StringRef Instruction;
  const VectorFunction *Function = nullptr;
  /// The call's operands that it takes.
  llvm::SmallVector<unsigned, 4> Operands;
};

struct VectorCalls {
  /// A call that is not here is made one lane at a time.
  llvm::DenseMap<const Expr *, VectorCall> Of = decltype(Of)();
  /// Each after those that it calls.
  std::deque<VectorFunction> Functions;
};

/// A scheduled tree, and the levels of its registers.
using LeveledTree = std::pair<const Block *, const Uniformity *>;

VectorCalls vectorizeCalls(llvm::ArrayRef<LeveledTree> Trees, const Target &Machine, Kernel &K);

} // namespace unwarp
