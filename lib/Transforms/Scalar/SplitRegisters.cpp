// Every analysis keeps one fact per register, so a name that the user reuses must come apart.
#include "Transforms/Passes.h"

#include "Analysis/Liveness.h"

#include "llvm/ADT/IntEqClasses.h"

namespace unwarp {
namespace {

/// Walks the tree twice, numbering assignments alike: once to join them, once to rename.
class WebFinder {
public:
  WebFinder(Block &Tree, Kernel &K) : K(K), Live(analyzeLiveness(Tree)) {
    visit(Tree);
    Renaming = true;
    Reaching.clear();
    Count = 0;
    visit(Tree);
  }

private:
  unsigned newValue() {
    Webs.grow(++Count);
    return Count - 1;
  }

  unsigned reaching(unsigned Id) {
    const auto [Slot, Unset] = Reaching.try_emplace(Id, 0);
    if (Unset)
      Slot->second = newValue();
    return Slot->second;
  }

  const Variable *current(const Variable *Original) {
    const unsigned Web = Webs.findLeader(reaching(Original->Id));
    if (!Renaming)
      return Original;
    const Variable *&Named = Names[Web];
    if (!Named)
      Named = Taken.test_and_set(Original->Id) ? Original : K.cloneVariable(Original);
    return Named;
  }

  void visit(Block &Stmts) {
    for (Stmt &S : Stmts) {
      bool Accumulates = false;
      for (const Expr *&Arg : S.Args)
        Arg = K.replace(Arg, [&](const Expr *E) -> const Expr * {
          if (E->Kind != Op::Read)
            return nullptr;
          Accumulates |= E->Var == S.Target && E->Ty->isFloat();
          const Variable *Web = current(E->Var);
          return Web == E->Var ? E : K.read(Web);
        });
      if (S.isBranch())
        branch(S);
      if (!S.Target)
        continue;
      // No analysis gains from telling the steps of a sum apart, and a reader loses.
      if (!Accumulates) {
        const unsigned Value = newValue();
        Reaching[S.Target->Id] = Value;
      }
      S.Target = current(S.Target);
    }
  }

  void branch(Stmt &S) {
    const BranchLiveness &Sets = Live.find(&S)->second;
    llvm::SmallVector<std::pair<unsigned, unsigned>> Other;
    for (const unsigned Id : assignedIn(S))
      Other.emplace_back(Id, reaching(Id));
    visit(S.Body);
    for (auto &[Id, Value] : Other)
      std::swap(Value, Reaching[Id]);
    visit(S.Else);
    for (const auto &[Id, Value] : Other)
      if ((S.isLoop() ? Sets.Before : Sets.After).test(Id))
        Webs.join(Value, Reaching[Id]);
  }

  Kernel &K;
  const Liveness Live;
  llvm::IntEqClasses Webs;
  unsigned Count = 0;
  bool Renaming = false;
  llvm::DenseMap<unsigned, unsigned> Reaching;
  llvm::DenseMap<unsigned, const Variable *> Names;
  VariableSet Taken;
};

} // namespace

void splitRegisters(Block &Tree, Kernel &K) { const WebFinder Run(Tree, K); }

} // namespace unwarp
