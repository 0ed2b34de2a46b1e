#include "Vectorize/SplitChains.h"

#include "Analysis/Liveness.h"

namespace unwarp {
namespace {

class ChainSplitter {
public:
  explicit ChainSplitter(const Kernel &K) : K(K) {}

  std::vector<Block> split(Block Stmts) {
    std::vector<Block> Parts(1);
    for (Stmt &S : Stmts) {
      if (!isUnderMask(S)) {
        if (S.is(StmtKind::Assign) && startsLink(S))
          Parts.emplace_back();
        Parts.back().push_back(std::move(S));
        continue;
      }
      for (auto [Index, Inside] : llvm::enumerate(split(std::move(S.Body)))) {
        if (Index != 0)
          Parts.emplace_back();
        if (!Inside.empty())
          Parts.back().push_back(makeIf(S.Origin, S.condition(), std::move(Inside)));
      }
    }
    return Parts;
  }

private:
  static bool isUnderMask(const Stmt &S) {
    return S.is(StmtKind::If) && S.Else.empty() && S.condition()->Kind == Op::Read &&
           !readsAny(S.condition(), assignedIn(S));
  }

  bool takesPolynomial(const Callee *Function) const {
    constexpr unsigned MinProducts = 4;
    const auto Found = K.Bodies.find(Function);
    if (Found == K.Bodies.end())
      return false;
    unsigned Products = 0;
    walkExprs(Found->second.Tree, [&](const Expr *E) {
      Products +=
          E->Kind == Op::Call && takesPolynomial(E->Function) ? MinProducts : E->Kind == Op::Mul;
    });
    return Products >= MinProducts || containsLoop(Found->second.Tree);
  }

  /// In cycles from the start of the loop's body, with or without the expression's own calls.
  unsigned readyAt(const Expr *E, bool WithCalls) const {
    constexpr unsigned CyclesPerByte = 11;
    unsigned Start = E->Kind == Op::Read ? Ready.lookup(E->Var) : 0;
    for (const Expr *Arg : E->Args)
      Start = std::max(Start, readyAt(Arg, WithCalls));
    const bool IsLong =
        WithCalls && E->Kind == Op::Call && E->Ty->isFloat() && takesPolynomial(E->Function);
    return Start + (IsLong ? CyclesPerByte * E->Ty->Size : 0);
  }

  bool startsLink(const Stmt &Assignment) {
    constexpr unsigned MaxWait = 80;
    const Expr *Value = Assignment.value();
    const unsigned Start = readyAt(Value, false);
    const bool Starts = Start > MaxWait && readyAt(Value, true) > Start;
    if (Starts)
      Ready.clear();
    const unsigned End = readyAt(Value, true);
    Ready[Assignment.Target] = End;
    return Starts;
  }

  const Kernel &K;
  llvm::DenseMap<const Variable *, unsigned> Ready;
};

} // namespace

void splitChains(Block &Tree, Kernel &K, const BlockShape &Shape) {
  constexpr unsigned MinVectors = 4;
  if (!Shape.target().hasVectors() || Shape.maxLanes() < MinVectors * Shape.target().Lanes)
    return;
  expand(Tree, [&](Stmt S, Block &Out) {
    if (!S.is(StmtKind::LaneLoop) || !S.Vector)
      return Out.push_back(std::move(S));
    for (Block &Part : ChainSplitter(K).split(std::exchange(S.Body, {})))
      if (!Part.empty())
        Out.emplace_back(S).Body = std::move(Part);
  });
}

} // namespace unwarp
