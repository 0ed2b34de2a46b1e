// Decides how one kernel runs, and generates its lane loops if it can have them.
#pragma once

#include "Frontend/Sema/BlockSizes.h"
#include "Import/Import.h"
#include "Pipeline/PassRunner.h"
#include "Support/Verdict.h"

namespace unwarp {

struct LoweringOptions {
  FloatRules Floats;
  Target::Id Machine;
  /// See EmitContext.
  bool MarksLines;
  size_t KernelsInFile;
  Effort Spent;
};

struct LoweredKernel {
  Verdict Decided;
  size_t Versions = 0, OutOfLineCalls = 0;
  /// Of the likeliest version.
  BlockShape::FiberUnit Fibers = BlockShape::None;
  Effort Spent = {};
};

/// Lane loops define `Namespace::select`, and add what they name to `Named`.
LoweredKernel lowerKernel(const clang::FunctionDecl &Function, llvm::StringRef Namespace,
                          llvm::ArrayRef<BlockSize> LikelySizes, const LoweringOptions &Options,
                          NamedDeclarations &Named, PassRunner &Passes);

/// The verdict for a kernel whose lane loops do not fit into its file.
Verdict giveUpLaneLoops(const clang::FunctionDecl &Function, const Verdict &Lowered);

/// The verdict for a kernel that runs on fibers for one reason.
Verdict runOnFibers(std::string Name, SourcePosition At, RemarkKind Kind,
                    const llvm::Twine &Reason);

} // namespace unwarp
