// The name and the form of each kind of node. The printer, the parser and the verifier know kinds
// only from these tables, so a new kind or flag takes one line in Syntax.cpp.
#pragma once

#include "IR/Phase.h"
#include "IR/Stmt.h"

#include "llvm/ADT/STLExtras.h"

namespace unwarp {

template <class T> struct Spelling {
  T Value;
  llvm::StringLiteral Name;
};

/// How many operands a node has.
struct Arity {
  static constexpr unsigned Unlimited = UINT32_MAX;
  unsigned Min = 0;
  unsigned Max = Min;

  bool admits(size_t Count) const { return Count >= Min && Count <= Max; }
};

struct StmtSyntax {
  enum Part { Target = 1, Function = 2, Body = 4, Else = 8 };

  StmtKind Value;
  llvm::StringLiteral Name;
  Phase Phases;
  Arity Operands{};
  /// The parts that it may have besides.
  unsigned Parts = 0;
  /// Its operands in Phase::Block, if scheduling changes them.
  std::optional<Arity> Scheduled{};
};

struct OpSyntax {
  Op Value;
  /// A word comes before its operands, and a sign between them.
  llvm::StringLiteral Name;
  Arity Operands;
  /// The operands do not determine its type, which is written as in `cast<i64>(%x)`.
  bool ShowsType = false;
};

extern const llvm::ArrayRef<StmtSyntax> StmtKinds;
extern const llvm::ArrayRef<OpSyntax> Ops;
/// These three follow a statement's name, as in `atomic.add.in_block.any_order`.
extern const llvm::ArrayRef<Spelling<AtomicKind>> AtomicKinds;
extern const llvm::ArrayRef<Spelling<AtomicScope>> AtomicScopes;
extern const llvm::ArrayRef<Spelling<bool Stmt::*>> StmtFlags;
extern const llvm::ArrayRef<Spelling<bool Variable::*>> VariableFlags;
extern const llvm::ArrayRef<Spelling<Builtin>> Builtins;
extern const llvm::ArrayRef<Spelling<Space>> Spaces;
extern const llvm::ArrayRef<Spelling<Callee::Class>> CalleeClasses;
extern const llvm::ArrayRef<Spelling<Level>> LevelNames;
extern const llvm::ArrayRef<Spelling<Phase>> PhaseNames;

template <class Entry>
const Entry &entryOf(llvm::ArrayRef<Entry> Table, decltype(Entry::Value) Value) {
  const Entry *Found = llvm::find_if(Table, [&](const Entry &E) { return E.Value == Value; });
  assert(Found != Table.end() && "a kind is missing from IR/Syntax.cpp");
  return *Found;
}

/// Null if there is none.
template <class Entry> const Entry *entryNamed(llvm::ArrayRef<Entry> Table, llvm::StringRef Name) {
  const Entry *Found = llvm::find_if(Table, [&](const Entry &E) { return E.Name == Name; });
  return Found == Table.end() ? nullptr : Found;
}

} // namespace unwarp
