// The statements of a scheduled tree that work on all the lanes of a row, or of the block, at once.
#pragma once

#include "Emit/Frame.h"

namespace unwarp {

/// A call. Its value, if it has one, is for the statement's Target.
struct CallAcrossLanes {
  std::string Text;
  bool HasValue;
};

CallAcrossLanes printAcrossLanes(const Stmt &S, const Version &Made, Frame &Vars,
                                 ExprPrinter &Print);

/// Such as `lanes::atomic<lanes::Op::Add, lanes::Locked>`.
std::string atomicName(const Stmt &S, llvm::StringRef Function);

} // namespace unwarp
