#include "Analysis/PrivateAccesses.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace unwarp {
namespace {

struct Collector {
  void address(const Expr *Address) {
    const Variable *Object = rootObject(Address);
    if (!Object || Object->Where != Space::Private) {
      value(Address);
      return;
    }
    Accesses[Object].push_back(Address);
    for (; Address->isOffset(); Address = Address->arg(0))
      if (Address->Kind == Op::Element)
        value(Address->arg(1));
  }

  void value(const Expr *E) {
    if (E->Kind == Op::AddressOf)
      Escaped.insert(E->Var);
    else if (E->Kind == Op::Load)
      address(E->arg(0));
    else
      for (const Expr *Arg : E->Args)
        value(Arg);
  }

  PrivateAccesses Accesses;
  llvm::DenseSet<const Variable *> Escaped;
};

} // namespace

PrivateAccesses findPrivateAccesses(const Block &Tree) {
  Collector Found;
  walk(Tree, [&](const Stmt &S) {
    for (const auto [Index, Arg] : llvm::enumerate(S.Args))
      if (Index == 0 && S.is(StmtKind::Store))
        Found.address(Arg);
      else
        Found.value(Arg);
  });
  Found.Accesses.remove_if([&](const auto &Entry) { return Found.Escaped.contains(Entry.first); });
  return std::move(Found.Accesses);
}

std::string accessName(const Expr *Address) {
  if (!Address->isOffset())
    return Address->Var ? Address->Var->Name : "loaded";
  const std::string Whole = accessName(Address->arg(0));
  if (Address->Kind == Op::Field && !Address->Text.empty()) {
    // `M.PI` and `st.mtime` must not become the C library's macros, nor `co.await` a keyword.
    const std::string Joined = Whole + "_" + Address->Text.str();
    const bool MayBeMacro =
        llvm::none_of(Joined, llvm::isLower) ||
        llvm::is_contained({"st", "sa", "si", "h", "d", "thread", "co", "wchar"},
                           llvm::StringRef(Whole));
    return MayBeMacro ? Joined + "_" : Joined;
  }
  const bool Numbered = Address->Kind == Op::Element && Address->arg(1)->isConstant() &&
                        Address->arg(1)->value() >= 0;
  return Numbered ? Whole + "_" + std::to_string(Address->arg(1)->Bits) : Whole;
}

} // namespace unwarp
