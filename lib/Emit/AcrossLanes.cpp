#include "Emit/AcrossLanes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace unwarp {

static const char *scopeName(const Stmt &S) {
  static constexpr const char *Names[] = {"lanes::Locked", "lanes::InBlock", "lanes::Summed",
                                          "lanes::Queued"};
  return Names[static_cast<unsigned>(S.Scope)];
}

std::string atomicName(const Stmt &S, llvm::StringRef Function) {
  static constexpr const char *Names[] = {"Add", "Min",      "Max",       "And",      "Or",
                                          "Xor", "Exchange", "Increment", "Decrement"};
  if (S.Atomic == AtomicKind::Swap)
    return llvm::formatv("lanes::compareAndSwap<{0}>", scopeName(S));
  return llvm::formatv("lanes::{0}<lanes::Op::{1}, {2}>", Function,
                       Names[static_cast<unsigned>(S.Atomic)], scopeName(S));
}

static CallAcrossLanes combinedAtomic(const Stmt &S, Frame &Vars, ExprPrinter &Print) {
  const std::string Operands =
      llvm::formatv("{0}, {1}, {2}", Print.value(S.address()), Vars.elements(S.value()->Var),
                    Print.list(llvm::ArrayRef(S.Args).drop_front(2)));
  if (S.Target)
    return {llvm::formatv("lanes::addInTurn({0}, {1})", Vars.elements(S.Target), Operands), false};
  if (!S.AnyOrder)
    return {llvm::formatv("lanes::addInOrder<{0}>({1})", scopeName(S), Operands), false};
  return {llvm::formatv("{0}({1})", atomicName(S, "combinedAtomic"), Operands), false};
}

static CallAcrossLanes rowCall(const Stmt &S, Frame &Vars, ExprPrinter &Print) {
  const llvm::ArrayRef Args = S.Args;
  const unsigned Shared = S.Function->SharedByRow;
  const auto Arrays = llvm::map_range(Args.drop_front(Shared).drop_back(2),
                                      [&](const Expr *Each) { return Vars.elements(Each->Var); });
  return {llvm::formatv("{0}Row({1}, {2}, {3}, {4})", S.Function->Name, Vars.elements(S.Target),
                        Print.list(Args.take_back(2)), Print.list(Args.take_front(Shared)),
                        llvm::join(Arrays, ", ")),
          false};
}

static CallAcrossLanes vote(const Stmt &S, const BlockShape &Shape, Frame &Vars,
                            ExprPrinter &Print) {
  const Target &Machine = Shape.target();
  const std::string Flags = Vars.array(S.Args.front()->Var);
  const std::string Bounds = Print.list(llvm::ArrayRef(S.Args).drop_front());
  const char *Library = Machine.hasVectors() ? "simd" : "lanes";
  if (S.is(StmtKind::Ballot))
    return {llvm::formatv("{0}::ballot({1})", Library, Flags), true};
  const bool HasGaps = !Vars.InRowLoop && Shape.rows() != 1 &&
                       (Shape.Lanes == 0 || Shape.Lanes % Machine.Lanes != 0);
  if (Machine.hasVectors() && (HasGaps || S.is(StmtKind::BarrierCount)))
    return {llvm::formatv("simd::countInRows({0}, {1}, {2}){3}", Flags, Vars.builtin(Builtin::Rows),
                          Vars.builtin(Builtin::Lanes), S.is(StmtKind::Any) ? " != 0" : ""),
            true};
  return {llvm::formatv("{0}::{1}({2}, {3})", Library, S.is(StmtKind::Any) ? "any" : "count", Flags,
                        Bounds),
          true};
}

CallAcrossLanes printAcrossLanes(const Stmt &S, const Version &Made, Frame &Vars,
                                 ExprPrinter &Print) {
  if (S.is(StmtKind::CombinedAtomic))
    return combinedAtomic(S, Vars, Print);
  if (S.is(StmtKind::RowCall))
    return rowCall(S, Vars, Print);
  if (!S.is(StmtKind::Shuffle) && !S.is(StmtKind::Match))
    return vote(S, Made.Shape, Vars, Print);
  const std::string Values = Vars.elements(S.Args.front()->Var);
  const llvm::ArrayRef Sources = llvm::ArrayRef(S.Args).drop_front();
  if (Made.Levels.of(S.Target) != Level::Lane)
    return {llvm::formatv("({0})[{1}]", Values, Print.list(Sources)), true};
  const std::string Results = Vars.elements(S.Target);
  if (S.is(StmtKind::Match))
    return {llvm::formatv("lanes::match({0}, {1})", Results, Values), false};
  if (Sources.size() > 1)
    return {llvm::formatv("lanes::permute<{0}>({1}, {2})", Print.list(Sources), Results, Values),
            false};
  return {llvm::formatv("lanes::shuffle({0}, {1}, {2})", Results, Values,
                        Made.Levels.varies(Sources.front()) ? Vars.elements(Sources.front()->Var)
                                                            : Print.list(Sources)),
          false};
}

} // namespace unwarp
