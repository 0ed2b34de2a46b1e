// Which lanes the mask of a warp operation can name. The tree must be in rows and lanes.
#pragma once

#include "Analysis/Continuation.h"
#include "Analysis/Liveness.h"
#include "Analysis/Ranges.h"
#include "Analysis/Uniformity.h"

#include <map>

namespace unwarp {

class WarpMasks {
public:
  WarpMasks(const Block &Tree, const BlockShape &Shape, const Uniformity &Levels, ExprPool &Pool)
      : Tree(Tree), Levels(Levels), Pool(Pool), Defined(findDefinitions(Tree)),
        Bounds(Tree, Shape) {}

  /// Whether one lane's value of the first mask may be another's of the second.
  bool mayBeEqual(const Expr *First, const Expr *Second);

  /// Whether the operation names none of the lanes that found `Term` false at the branch that ends
  /// `To`. The operation is in the arm that needs it true.
  bool excludesOthers(const Stmt &Operation, Path To, bool InElse, const Expr *Term);

private:
  /// A mask for each lane; empty unless the lane alone decides it.
  using Table = llvm::SmallVector<uint32_t, 0>;
  using Operations = llvm::DenseSet<const Stmt *>;

  Table tableOf(const Expr *Mask);
  bool agreeLaneByLane(const Expr *Term, const Table &Masks);
  bool agreeInGroups(const Expr *Term, const Table &Masks);
  const Expr *testedMask(const Expr *Term);
  const Operations &maskedByVotes(Path To, bool InElse, const Expr *Term);

  const Block &Tree;
  const Uniformity &Levels;
  ExprPool &Pool;
  const Definitions Defined;
  const Ranges Bounds;

  llvm::DenseMap<const Expr *, Table> Tables;
  llvm::DenseMap<std::pair<const Expr *, const Expr *>, bool> Agreements;
  /// By the number of lanes in a group.
  std::map<unsigned, Uniformity> InGroups;
  llvm::DenseMap<std::pair<const Stmt *, const Expr *>, Operations> Voted;
};

} // namespace unwarp
