#include "Schedule/Storage.h"

namespace unwarp {
namespace {

/// A statement, and the block that it is in.
struct Step {
  const Block *In;
  const Stmt *At;
};
using Path = llvm::SmallVector<Step, 6>;

struct Mentions {
  /// Down to the innermost block that holds them all, and the first of them in it.
  Path Common;
  unsigned Assignments = 0;
  /// A lane loop that stands outside the loops over rows assigns it, for all of them.
  bool IsCommon = false;
};

void collect(const Block &Stmts, Path &Here, llvm::MapVector<const Variable *, Mentions> &Found) {
  for (const Stmt &S : Stmts) {
    Here.push_back({&Stmts, &S});
    const auto Mention = [&](const Variable *Var) {
      Path &Common = Found.try_emplace(Var, Mentions{Here}).first->second.Common;
      const auto SameBlock = [](const Step &A, const Step &B) { return A.In == B.In; };
      Common.erase(
          std::mismatch(Common.begin(), Common.end(), Here.begin(), Here.end(), SameBlock).first,
          Common.end());
    };
    for (const Expr *Arg : S.Args)
      walk(Arg, [&](const Expr *E) {
        if (E->Var)
          Mention(E->Var);
      });
    if (S.Target) {
      Mention(S.Target);
      Mentions &Uses = Found[S.Target];
      ++Uses.Assignments;
      const auto *Loop = llvm::find_if(Here, [](const Step &Outer) {
        return Outer.At->is(StmtKind::RowLoop) || Outer.At->is(StmtKind::LaneLoop);
      });
      Uses.IsCommon = Loop != Here.end() && Loop->At->is(StmtKind::LaneLoop);
    }
    collect(S.Body, Here, Found);
    collect(S.Else, Here, Found);
    Here.pop_back();
  }
}

/// What carries a value from one iteration to the next must be declared outside the loop.
void leaveLoops(Path &Common) {
  auto *Loop = llvm::find_if(Common, [](const Step &Outer) { return Outer.At->isLoop(); });
  if (Loop != Common.end())
    Common.erase(Loop + 1, Common.end());
}

} // namespace

Storage assignStorage(const Block &Tree, const Uniformity &Levels, const VariableSet &MaybeUnset) {
  llvm::MapVector<const Variable *, Mentions> Found;
  Path Top;
  collect(Tree, Top, Found);
  const bool HasRows = contains(Tree, [](const Stmt &S) { return S.is(StmtKind::RowLoop); });

  Storage Result;
  for (auto &[Var, Uses] : Found) {
    Path &Common = Uses.Common;
    // A pointer can reach any object but an interleaved one from anywhere.
    if (Var->Where != Space::Register && Var->Where != Space::Interleaved)
      Common.clear();
    else if (Var->Where == Space::Interleaved || MaybeUnset.test(Var->Id))
      leaveLoops(Common);
    // The lanes of a vector loop would share a local array.
    if (Var->Where == Space::Interleaved) {
      auto *Vector = llvm::find_if(Common, [](const Step &Outer) { return Outer.At->Vector; });
      Common.erase(Vector == Common.end() ? Vector : Vector + 1, Common.end());
    }

    const auto Within = [&, &Common = Common](StmtKind Loop) {
      return !Common.empty() && llvm::any_of(llvm::drop_end(Common),
                                             [&](const Step &Outer) { return Outer.At->is(Loop); });
    };
    const Level At = Var->isPerThread() ? Level::Lane : Levels.of(Var);
    const bool SpansRows = HasRows && !Within(StmtKind::RowLoop);
    Copies Count = Copies::One;
    if (At == Level::Lane && !Within(StmtKind::LaneLoop))
      Count = SpansRows && !Uses.IsCommon ? Copies::PerThread : Copies::PerLane;
    else if (At == Level::Row && SpansRows)
      Count = Copies::PerRow;
    Result[Var] = {Count, Common.empty() ? nullptr : Common.back().At, Uses.Assignments,
                   MaybeUnset.test(Var->Id)};
  }
  return Result;
}

} // namespace unwarp
