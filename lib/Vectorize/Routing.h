// Finds the permutations of two vectors that put any words of some vectors into others.
#pragma once

#include "Target/Target.h"

#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace unwarp {

/// Word `Place` of vector `Vector`, or any value if that is negative.
struct Word {
  int Vector = -1;
  int Place = 0;

  bool isAny() const { return Vector < 0; }
  auto operator<=>(const Word &) const = default;
};
using Selection = std::vector<Word>;

/// The words of `Right` are numbered after those of `Left`.
struct Permutation {
  int Left, Right;
  llvm::SmallVector<int, 16> Places;
};

/// The vectors that are given are numbered from 0, and the result of each step takes the next
/// number.
struct Routing {
  std::vector<Permutation> Steps;
  /// The vector that holds each selection.
  llvm::SmallVector<int> Results;
  unsigned Cost = 0;
};

Routing route(int Given, llvm::ArrayRef<Selection> Wanted, const Target &Machine);

} // namespace unwarp
