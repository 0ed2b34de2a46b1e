#include "IR/Listing.h"

#include "IR/Syntax.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

#include <charconv>
#include <cmath>

namespace unwarp {
namespace {

std::string quoted(llvm::StringRef Text) {
  std::string Result;
  llvm::raw_string_ostream Out(Result);
  llvm::printEscapedString(Text, Out);
  return '"' + Result + '"';
}

/// Names each thing after its own name, and tells namesakes apart by a number: `%i`, `%i.2`.
class Namer {
public:
  explicit Namer(char Sigil) : Sigil(Sigil) {}

  std::string of(const void *Thing, llvm::StringRef Wanted) {
    std::string &Name = Names[Thing];
    if (!Name.empty())
      return Name;
    Name = Wanted.empty() ? "_" : Wanted.str();
    std::ranges::replace_if(Name, [](char C) { return !llvm::isAlnum(C); }, '_');
    const unsigned Count = ++Uses[Name];
    return Name = Sigil + Name + (Count > 1 ? "." + std::to_string(Count) : "");
  }

private:
  char Sigil;
  llvm::DenseMap<const void *, std::string> Names;
  llvm::StringMap<unsigned> Uses;
};

class TreePrinter {
public:
  void listing(const Listing &Listed, const Kernel &K, llvm::raw_ostream &Out) {
    // Variables are named and declared in the order of their Ids, which some passes follow.
    llvm::SetVector<const Variable *> Mentioned;
    const auto Mention = [&](const Expr *E) { Mentioned.insert(E->Var); };
    walk(Listed.Tree, [&](const Stmt &S) { Mentioned.insert(S.Target); });
    walkExprs(Listed.Tree, Mention);
    walk(Listed.Provided, Mention);
    Mentioned.remove(nullptr);
    auto Variables = Mentioned.takeVector();
    std::ranges::sort(Variables, {}, &Variable::Id);
    std::string Declarations;
    for (const Variable *Var : Variables)
      Declarations += declaration(*Var, Listed.Levels.lookup(Var));
    if (!Listed.Provided->isTrue())
      Declarations += "  provided " + expr(Listed.Provided) + "\n";
    block(Listed.Tree, 1, K);

    Out << "kernel " << quoted(Listed.Name) << " phase=" << entryOf(PhaseNames, Listed.At).Name;
    for (const auto &[Name, Value] : Listed.Settings)
      Out << ' ' << Name << '=' << Value;
    Out << " {\n";
    for (const Callee *Function : Callees)
      Out << declaration(*Function);
    for (const Type *Record : Records)
      Out << "  record " << type(Record) << " size=" << Record->Size << " align=" << Record->Align
          << '\n';
    Out << Declarations << '\n' << Statements << "}\n";
  }

  /// A constant of the `Implied` type needs no suffix.
  std::string expr(const Expr *E, const Type *Implied = nullptr) {
    const OpSyntax &Syntax = entryOf(Ops, E->Kind);
    switch (E->Kind) {
    case Op::Constant:
      return constant(E, Implied);
    case Op::String:
      return quoted(E->Text);
    case Op::Builtin:
      return entryOf(Builtins, E->builtin()).Name.str();
    case Op::Read:
      return variable(E->Var);
    case Op::AddressOf:
      return "&" + variable(E->Var);
    case Op::Element:
      return operand(E->arg(0)) + "[" + expr(E->arg(1)) + "]";
    case Op::Field:
      return llvm::formatv("field<{0}>({1}, {2}, {3})", type(E->Ty->Element), expr(E->arg(0)),
                           E->Bits, quoted(E->Text));
    case Op::Call:
      return callee(E->Function) + "<" + type(E->Ty) + ">" + list(E->Args);
    case Op::Load:
      return (E->Bits ? "load.volatile" : "load") + list(E->Args);
    default:
      if (isInfix(E))
        return operand(E->arg(0)) + " " + Syntax.Name.str() + " " +
               operand(E->arg(1),
                       E->Kind == Op::Shl || E->Kind == Op::Shr ? Types.uint32() : E->arg(0)->Ty);
      return Syntax.Name.str() + (Syntax.ShowsType ? "<" + type(E->Ty) + ">" : "") + list(E->Args);
    }
  }

private:
  static bool isInfix(const Expr *E) { return !llvm::isAlpha(entryOf(Ops, E->Kind).Name.front()); }

  std::string operand(const Expr *E, const Type *Implied = nullptr) {
    return isInfix(E) ? "(" + expr(E) + ")" : expr(E, Implied);
  }

  std::string list(llvm::ArrayRef<const Expr *> Args) {
    return "(" + llvm::join(llvm::map_range(Args, [&](const Expr *E) { return expr(E); }), ", ") +
           ")";
  }

  std::string constant(const Expr *E, const Type *Implied) {
    if (E->Ty->isBool())
      return E->isTrue() ? "true" : "false";
    const std::string Ty = type(E->Ty);
    const std::string Suffix = Ty == (Implied ? type(Implied) : "i32") ? "" : ":" + Ty;
    if (!E->Ty->isFloat())
      return (E->Ty->Signed ? std::to_string(E->asSigned()) : std::to_string(E->Bits)) + Suffix;
    if (E->Ty->Size < 4 || !std::isfinite(E->asReal()))
      return "0x" + llvm::utohexstr(E->Bits) + Suffix;
    char Text[32];
    const auto Shortest = [&](auto Real) { return std::to_chars(Text, std::end(Text), Real).ptr; };
    return std::string(Text, E->Ty->Size == 4 ? Shortest(static_cast<float>(E->asReal()))
                                              : Shortest(E->asReal())) +
           Suffix;
  }

  std::string type(const Type *Ty) {
    switch (Ty->Kind) {
    case TypeKind::Void:
      return "void";
    case TypeKind::Bool:
      return "bool";
    case TypeKind::Pointer:
      return "*" + type(Ty->Element);
    case TypeKind::Array:
      return "[" + std::to_string(Ty->count()) + "]" + type(Ty->Element);
    case TypeKind::Record:
      Records.insert(Ty);
      return RecordNames.of(Ty, Ty->Name);
    default:
      return (Ty->isFloat() ? "f" : Ty->Signed ? "i" : "u") + std::to_string(Ty->bits());
    }
  }

  std::string variable(const Variable *Var) { return VariableNames.of(Var, Var->Name); }

  std::string callee(const Callee *Function) {
    Callees.insert(Function);
    const llvm::StringRef Name = llvm::StringRef(Function->Name).split('<').first;
    return CalleeNames.of(Function, Name.substr(Name.rfind(':') + 1));
  }

  std::string declaration(const Variable &Var, Level Shared) {
    std::string Text = llvm::formatv("  {0} {1}: {2}", entryOf(Spaces, Var.Where).Name,
                                     variable(&Var), type(Var.Ty));
    for (const auto &[Flag, Name] : VariableFlags)
      if (Var.*Flag)
        Text += " " + Name.str();
    if (Shared != Level::Block)
      Text += " " + entryOf(LevelNames, Shared).Name.str();
    if (Var.Align != Var.Ty->Align)
      Text += " align=" + std::to_string(Var.Align);
    if (Var.Where == Space::Argument)
      Text += " index=" + std::to_string(Var.ArgumentIndex);
    if (!Var.Symbol.empty())
      Text += " symbol=" + quoted(Var.Symbol);
    if (!Var.Initializer.empty())
      Text += " bytes=" + quoted(llvm::toStringRef(Var.Initializer));
    return Text + "\n";
  }

  std::string declaration(const Callee &Function) {
    std::string Text =
        llvm::formatv("  callee {0} {1} {2}", callee(&Function), quoted(Function.Name),
                      entryOf(CalleeClasses, Function.Kind).Name);
    for (const std::string &Parameter : Function.ParameterTypes)
      Text += " takes=" + quoted(Parameter);
    if (!Function.ResultType.empty())
      Text += " returns=" + quoted(Function.ResultType);
    if (Function.SharedByRow != 0)
      Text += " shared_by_row=" + std::to_string(Function.SharedByRow);
    return Text + "\n";
  }

  std::string head(const Stmt &S) {
    std::string Modifiers;
    if (S.is(StmtKind::Atomic) || S.Atomic != AtomicKind::Add)
      Modifiers += "." + entryOf(AtomicKinds, S.Atomic).Name.str();
    if (S.Scope != AtomicScope::Locked)
      Modifiers += "." + entryOf(AtomicScopes, S.Scope).Name.str();
    for (const auto &[Flag, Name] : StmtFlags)
      if (S.*Flag)
        Modifiers += "." + Name.str();

    std::string Text = S.Target ? variable(S.Target) + " = " : "";
    if (S.is(StmtKind::Assign) && Modifiers.empty() && S.Target && S.Args.size() == 1)
      return Text + expr(S.value());
    Text += entryOf(StmtKinds, S.Kind).Name.str() + Modifiers;
    if (S.Function)
      return Text + " " + callee(S.Function) + list(S.Args);
    return S.Args.empty() ? Text : Text + (S.isBranch() ? " " : "") + list(S.Args);
  }

  void block(const Block &Stmts, size_t Depth, const Kernel &K) {
    const std::string Indent(2 * Depth, ' ');
    for (const Stmt &S : Stmts) {
      const bool Nests = !S.Body.empty() || S.isBranch();
      Statements += Indent + head(S) + (Nests ? " {" : "");
      if (const unsigned Line = S.Origin ? K.position(S.Origin).Line : LastLine;
          Line != std::exchange(LastLine, Line))
        Statements += " // line " + std::to_string(Line);
      Statements += '\n';
      block(S.Body, Depth + 1, K);
      if (!S.Else.empty())
        Statements += Indent + "} else {\n";
      block(S.Else, Depth + 1, K);
      if (Nests)
        Statements += Indent + "}\n";
    }
  }

  TypeTable Types;
  Namer VariableNames{'%'}, CalleeNames{'@'}, RecordNames{'!'};
  llvm::SetVector<const Callee *> Callees;
  llvm::SetVector<const Type *> Records;
  std::string Statements;
  unsigned LastLine = 0;
};

} // namespace

void printListing(const Listing &Listed, const Kernel &K, llvm::raw_ostream &Out) {
  TreePrinter().listing(Listed, K, Out);
}

std::string toString(const Expr *E) { return TreePrinter().expr(E); }

} // namespace unwarp
