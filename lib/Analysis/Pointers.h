// What each pointer may point into, and what statements read and write.
#pragma once

#include "Analysis/Liveness.h"
#include "IR/Kernel.h"

namespace unwarp {

struct Pointees {
  /// Variables in memory.
  VariableSet Objects;
  /// Global memory, by the argument that the pointer came in.
  VariableSet Arguments;
  /// Global memory, or any object that has escaped.
  bool Unknown = false;

  /// Returns whether the set grew.
  bool add(const Pointees &Other);
};

struct Effects {
  VariableSet Reads, Writes;
  Pointees Loads, Stores;
  /// A meeting or a fence, past which no access may move.
  bool Orders = false;
  bool Accesses = false;

  void add(const Effects &Other);
};

class Pointers {
public:
  Pointers(const Block &Tree, const Kernel &Owner);

  Pointees of(const Expr *Pointer) const;
  bool isShared(const Expr *Pointer) const;
  bool isGlobal(const Expr *Pointer) const;
  /// Whether the object's address was stored, made an integer or passed to a function.
  bool hasEscaped(const Variable *Object) const { return Escaped.test(Object->Id); }
  const VariableSet &escaped() const { return Escaped; }
  Effects effectsOf(llvm::ArrayRef<Stmt> Stmts) const;
  /// Whether the two may not change places.
  bool conflict(const Effects &First, const Effects &Second) const;

  bool mayOverlap(const Pointees &First, const Pointees &Second) const;
  /// The same, but taking different arguments for different arrays. Only for accesses that would
  /// race if they overlapped.
  bool mayShareArray(const Pointees &First, const Pointees &Second) const;

private:
  bool reachesGlobal(const Pointees &Set) const;

  const Kernel &K;
  llvm::DenseMap<const Variable *, Pointees> Registers;
  VariableSet Escaped;
  /// What a register that was made after the analysis may point to.
  Pointees Anything{{}, {}, true};
};

} // namespace unwarp
