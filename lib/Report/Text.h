// `-Minfo`: verdicts in the compiler's usual format.
#pragma once

#include "Support/Verdict.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace unwarp {

enum class RemarkLevel { None, Missed, Verdicts, All };

/// Such as `optimized: 3 barriers split into loops, 4 of 4 loops vectorizable`.
std::string summarize(const Verdict &Kernel);

/// With `MissesAreErrors`, a kernel that is not optimized is printed at any level, as an error.
void printRemarks(llvm::raw_ostream &OS, const std::vector<Verdict> &Kernels, RemarkLevel Level,
                  bool MissesAreErrors);

} // namespace unwarp
