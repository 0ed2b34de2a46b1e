// What the passes that fetch ahead share.
#pragma once

#include "IR/Kernel.h"

namespace unwarp {

constexpr int64_t CacheLine = 64;

/// The start must load nothing, since the statement may move and its address may be anything.
inline Stmt makePrefetch(unsigned Origin, const Expr *Start, const Expr *Bytes, Kernel &K) {
  assert(!Start->HasLoad);
  return {.Kind = StmtKind::Call,
          .Origin = Origin,
          .Args = {Start, Bytes},
          .Function = K.addCallee({"lanes::prefetch", Callee::Pure})};
}

inline const Expr *bytesPast(const Expr *Address, const Expr *Bytes, Kernel &K) {
  return K.element(K.castToPointer(Address, K.byte()), Bytes);
}

} // namespace unwarp
