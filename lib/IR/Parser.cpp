#include "IR/Listing.h"

#include "IR/Syntax.h"
#include "IR/Verifier.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"

#include <charconv>

namespace unwarp {
namespace {

using llvm::StringRef;

/// Takes text apart on demand. A statement ends with its line. After the first error there is no
/// more text, so that a caller may go on with a stand-in and still come to an end.
class Scanner {
public:
  explicit Scanner(llvm::MemoryBufferRef File) : Rest(File.getBuffer()) {
    Sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(File, false), {});
    Rest.consume_front("\xEF\xBB\xBF");
  }

  llvm::Error takeError() const {
    return Fault.empty() ? llvm::Error::success()
                         : llvm::createStringError(StringRef(Fault).rtrim());
  }

  void fail(const llvm::Twine &Message) {
    llvm::raw_string_ostream Out(Fault);
    if (Fault.empty())
      Sources.PrintMessage(Out, here(), llvm::SourceMgr::DK_Error, Message, {}, {}, false);
    Rest = Rest.take_back(0);
  }

  SourcePosition position() const {
    const auto [Line, Column] = Sources.getLineAndColumn(here());
    return {Sources.getMemoryBuffer(1)->getBufferIdentifier().str(), Line, Column};
  }

  StringRef peek() {
    Rest = Rest.ltrim(" \t\r");
    if (Rest.starts_with("//"))
      Rest = Rest.substr(Rest.find('\n'));
    return Rest;
  }

  /// Passes empty lines, and returns whether there is more text.
  bool nextLine() {
    while (accept("\n")) {
    }
    return !Rest.empty();
  }

  bool accept(StringRef Sign) { return peek().starts_with(Sign) && Rest.consume_front(Sign); }

  void expect(StringRef Sign) {
    if (!accept(Sign))
      fail(Sign == "\n" ? "expected the end of the line" : "expected '" + Sign + "'");
  }

  StringRef peekWord() {
    return peek().take_while([](char C) { return llvm::isAlnum(C) || C == '_' || C == '.'; });
  }
  StringRef word() { return take(peekWord()); }
  bool acceptWord(StringRef Wanted) { return peekWord() == Wanted && accept(Wanted); }

  /// Such as `<=`.
  StringRef sign() {
    return take(peek().take_while([](char C) { return StringRef("+-*/%<>&|^=!").contains(C); }));
  }

  StringRef numeral() {
    return take(
        peek().take_while([](char C) { return llvm::isAlnum(C) || StringRef(".+-").contains(C); }));
  }

  uint64_t number() {
    uint64_t Value = 0;
    if (word().getAsInteger(0, Value))
      fail("expected a number");
    return Value;
  }

  /// With the escapes of llvm::printEscapedString.
  std::string string() {
    std::string Text;
    for (expect("\""); !Rest.empty() && !Rest.starts_with('"');) {
      std::string Byte;
      if (!Rest.consume_front("\\") || Rest.starts_with('\\'))
        Byte = take(Rest.take_front());
      else if (!llvm::tryGetFromHex(take(Rest.take_front(2)), Byte))
        fail("expected two hexadecimal digits");
      Text += Byte;
    }
    expect("\"");
    return Text;
  }

private:
  llvm::SMLoc here() const { return llvm::SMLoc::getFromPointer(Rest.begin()); }
  StringRef take(StringRef Start) {
    Rest = Rest.drop_front(Start.size());
    return Start;
  }

  llvm::SourceMgr Sources;
  StringRef Rest;
  std::string Fault;
};

class ListingParser {
public:
  ListingParser(Scanner &In, Kernel &K) : In(In), K(K) {}

  Listing run() {
    K.addOrigin({In.position()});
    In.expect("kernel");
    Result.Name = In.string();
    Result.Provided = K.truth(true);
    for (StringRef Name; !(Name = In.word()).empty();) {
      In.expect("=");
      if (Name == "phase")
        Result.At = oneOf(PhaseNames, In.word(), "phase").Value;
      else
        Result.Settings.emplace_back(Name, In.number());
    }
    Result.Tree = block();
    return std::move(Result);
  }

private:
  template <class Entry>
  const Entry &oneOf(llvm::ArrayRef<Entry> Table, StringRef Name, StringRef What) {
    const Entry *Found = entryNamed(Table, Name);
    if (!Found)
      In.fail("unknown " + What + " '" + Name + "'");
    return Found ? *Found : Table.front();
  }

  // Declarations.

  template <class T> void define(llvm::StringMap<const T *> &Table, StringRef Name, const T *Made) {
    if (!Table.try_emplace(Name, Made).second)
      In.fail("'" + Name + "' is declared twice");
  }

  /// Null after an error.
  template <class T> const T *use(const llvm::StringMap<const T *> &Table) {
    const StringRef Name = In.word();
    if (!Table.contains(Name))
      In.fail("'" + Name + "' is not declared");
    return Table.lookup(Name);
  }

  bool setting(StringRef Name) { return In.acceptWord(Name) && (In.expect("="), true); }

  const Type *type() {
    if (In.accept("*"))
      return K.pointerTo(type());
    if (In.accept("[")) {
      const uint64_t Count = In.number();
      In.expect("]");
      return K.arrayOf(type(), Count);
    }
    if (In.accept("!")) {
      const Type *Record = use(Records);
      return Record ? Record : K.voidType();
    }
    const StringRef Name = In.word();
    for (const uint64_t Size : {1, 2, 4, 8}) {
      if (Name.substr(1) != std::to_string(8 * Size))
        continue;
      if (Name.front() == 'i' || Name.front() == 'u')
        return K.integer(Size, Name.front() == 'i');
      if (Name.front() == 'f' && Size > 1)
        return K.real(Size);
    }
    if (Name != "bool" && Name != "void")
      In.fail("expected a type");
    return Name == "bool" ? K.boolean() : K.voidType();
  }

  void declareRecord() {
    In.expect("!");
    const StringRef Name = In.word();
    const uint64_t Size = setting("size") ? In.number() : 1;
    const uint64_t Align = setting("align") ? In.number() : 1;
    define(Records, Name, K.record(Name.split('.').first, Size, Align));
  }

  void declareCallee() {
    In.expect("@");
    const StringRef Name = In.word();
    Callee Made{In.string(), oneOf(CalleeClasses, In.word(), "class").Value};
    while (setting("takes"))
      Made.ParameterTypes.push_back(In.string());
    if (setting("returns"))
      Made.ResultType = In.string();
    if (setting("shared_by_row"))
      Made.SharedByRow = In.number();
    define(Callees, Name, K.addCallee(std::move(Made)));
  }

  Variable *addVariable(StringRef Name, const Type *Ty, Space Where) {
    Variable *Made = K.addVariable(Name.split('.').first, Ty, Where);
    define<Variable>(Variables, Name, Made);
    return Made;
  }

  void declareVariable(Space Where) {
    In.expect("%");
    const StringRef Name = In.word();
    In.expect(":");
    Variable *Made = addVariable(Name, type(), Where);
    while (!In.peekWord().empty()) {
      if (setting("align"))
        Made->Align = In.number();
      else if (setting("index"))
        Made->ArgumentIndex = In.number();
      else if (setting("symbol"))
        Made->Symbol = In.string();
      else if (setting("bytes"))
        llvm::append_range(Made->Initializer, In.string());
      else if (entryNamed(LevelNames, In.peekWord()))
        Result.Levels[Made] = entryNamed(LevelNames, In.word())->Value;
      else
        Made->*oneOf(VariableFlags, In.word(), "attribute").Value = true;
    }
  }

  // Expressions.

  const Expr *standIn() { return K.intConstant(0); }

  /// Folding relies on well-typed operands, so they are checked first.
  const Expr *make(Expr Model, llvm::ArrayRef<const Expr *> Args = {}) {
    Model.Args = Args;
    if (const StringRef Fault = checkOperands(Model); !Fault.empty()) {
      In.fail(Fault);
      return standIn();
    }
    if (Model.Var)
      return Model.Kind == Op::Read ? K.read(Model.Var) : K.addressOf(Model.Var);
    Model.Args = {};
    return Model.Function ? K.call(Model.Function, Model.Ty, Args) : K.rebuild(&Model, Args);
  }

  static Expr model(Op Kind, const Type *Ty = nullptr) {
    Expr Model;
    Model.Kind = Kind;
    Model.Ty = Ty;
    return Model;
  }

  llvm::SmallVector<const Expr *, 2> list() {
    llvm::SmallVector<const Expr *, 2> Args;
    In.expect("(");
    if (In.accept(")"))
      return Args;
    do
      Args.push_back(expr());
    while (In.accept(","));
    In.expect(")");
    return Args;
  }

  const Type *shownType() {
    In.expect("<");
    const Type *Ty = type();
    In.expect(">");
    return Ty;
  }

  const Expr *constant(const Type *Implied) {
    const StringRef Text = In.numeral();
    const Type *Ty = In.accept(":") ? type() : Implied ? Implied : K.int32();
    const auto Real = [&](auto Value) {
      const auto [End, Status] = std::from_chars(Text.begin(), Text.end(), Value);
      if (End != Text.end() || Status != std::errc())
        In.fail("expected a number");
      return K.realConstant(Ty, Value);
    };
    if (Ty->isFloat() && !Text.starts_with("0x"))
      return Ty->Size == 4 ? Real(0.0F) : Real(0.0);
    uint64_t Bits = 0;
    if (Ty->isScalar() && !Text.ltrim('-').getAsInteger(0, Bits))
      return K.constant(Ty, Text.starts_with('-') ? -Bits : Bits);
    In.fail("expected an integer");
    return standIn();
  }

  const Expr *field() {
    Expr Model = model(Op::Field, K.pointerTo(shownType()));
    In.expect("(");
    const Expr *Pointer = expr();
    In.expect(",");
    Model.Bits = In.number();
    In.expect(",");
    const std::string Name = In.string();
    Model.Text = Name;
    In.expect(")");
    return make(Model, Pointer);
  }

  const Expr *operation() {
    const StringRef Name = In.word();
    if (Name == "true" || Name == "false")
      return K.truth(Name == "true");
    if (const auto *Known = entryNamed(Builtins, Name))
      return K.builtin(Known->Value);
    if (Name == "field")
      return field();
    const bool IsVolatile = Name == "load.volatile";
    const OpSyntax *Syntax = entryNamed(Ops, IsVolatile ? "load" : Name);
    if (!Syntax || Syntax->Operands.Min == 0) {
      In.fail("expected an expression");
      return standIn();
    }
    Expr Model = model(Syntax->Value, Syntax->ShowsType ? shownType() : nullptr);
    Model.Bits = IsVolatile ? 1 : 0;
    return make(Model, list());
  }

  const Expr *primary(const Type *Implied) {
    if (In.accept("(")) {
      const Expr *Inner = expr();
      In.expect(")");
      return Inner;
    }
    if (const bool IsAddress = In.accept("&%"); IsAddress || In.accept("%")) {
      Expr Model = model(IsAddress ? Op::AddressOf : Op::Read);
      return (Model.Var = use(Variables)) ? make(Model) : standIn();
    }
    if (In.accept("@")) {
      Expr Model = model(Op::Call);
      Model.Function = use(Callees);
      Model.Ty = shownType();
      return Model.Function ? make(Model, list()) : standIn();
    }
    if (In.peek().starts_with('"'))
      return K.string(In.string());
    return In.peek().find_first_of("-0123456789") == 0 ? constant(Implied) : operation();
  }

  const Expr *operand(const Type *Implied) {
    const Expr *Value = primary(Implied);
    for (; In.accept("["); In.expect("]"))
      Value = make(model(Op::Element), {Value, expr()});
    return Value;
  }

  /// Signs have no precedence, so an expression has at most one outside parentheses.
  const Expr *expr() {
    const Expr *Left = operand(nullptr);
    const StringRef Sign = In.sign();
    if (Sign.empty())
      return Left;
    const Op Kind = oneOf(Ops, Sign, "operator").Value;
    const Type *Implied = Kind == Op::Shl || Kind == Op::Shr ? K.uint32() : Left->Ty;
    return make(model(Kind), {Left, operand(Implied)});
  }

  // Statements.

  void modify(Stmt &S, StringRef Modifier) {
    if (const auto *Kind = entryNamed(AtomicKinds, Modifier))
      S.Atomic = Kind->Value;
    else if (const auto *Scope = entryNamed(AtomicScopes, Modifier))
      S.Scope = Scope->Value;
    else
      S.*oneOf(StmtFlags, Modifier, "flag").Value = true;
  }

  Stmt statement() {
    Stmt S{.Kind = StmtKind::Assign, .Origin = K.addOrigin({In.position()})};
    const StringRef Target = In.accept("%") ? In.word() : "";
    if (!Target.empty())
      In.expect("=");
    S.Target = Variables.lookup(Target);
    if (!Target.empty() && !entryNamed(StmtKinds, In.peekWord().split('.').first)) {
      S.Args = {expr()};
      // A register needs no declaration if it is assigned before it is read.
      S.Target = S.Target ? S.Target : addVariable(Target, S.value()->Ty, Space::Register);
      return S;
    }
    if (!Target.empty() && !S.Target)
      In.fail("'" + Target + "' is not declared");
    const auto [Name, Modifiers] = In.word().split('.');
    S.Kind = oneOf(StmtKinds, Name, "statement").Value;
    if (!Modifiers.empty())
      for (const StringRef Modifier : llvm::split(Modifiers, '.'))
        modify(S, Modifier);
    if (In.accept("@"))
      S.Function = use(Callees);
    if (In.peek().starts_with('('))
      S.Args = list();
    if (In.peek().starts_with('{'))
      S.Body = block();
    if (In.acceptWord("else"))
      S.Else = block();
    return S;
  }

  Block block() {
    Block Stmts;
    for (In.expect("{"); In.nextLine() && !In.peek().starts_with('}'); In.expect("\n")) {
      if (In.acceptWord("record"))
        declareRecord();
      else if (In.acceptWord("callee"))
        declareCallee();
      else if (In.acceptWord("provided"))
        Result.Provided = expr();
      else if (entryNamed(Spaces, In.peekWord()))
        declareVariable(entryNamed(Spaces, In.word())->Value);
      else
        Stmts.push_back(statement());
    }
    In.expect("}");
    return Stmts;
  }

  Scanner &In;
  Kernel &K;
  Listing Result;
  llvm::StringMap<const Variable *> Variables;
  llvm::StringMap<const Callee *> Callees;
  llvm::StringMap<const Type *> Records;
};

} // namespace

llvm::Expected<std::vector<ParsedListing>> parseListings(llvm::MemoryBufferRef File) {
  Scanner In(File);
  std::vector<ParsedListing> Result;
  while (In.nextLine()) {
    auto Owner = std::make_unique<Kernel>();
    Listing Listed = ListingParser(In, *Owner).run();
    Result.push_back({std::move(Owner), std::move(Listed)});
  }
  if (llvm::Error Fault = In.takeError())
    return Fault;
  return Result;
}

} // namespace unwarp
