#include "Frontend/Ptx/PtxAsm.h"

#include "Frontend/Ptx/PtxFunction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

using namespace llvm;

namespace unwarp {
namespace {

struct AsmOperand {
  std::string Constraint;
  /// With its parentheses.
  ArrayRef<Token> Value;
  bool IsOutput = false;
};

struct AsmStatement {
  /// Nothing unless it is made of string literals.
  std::optional<std::string> Text;
  std::vector<AsmOperand> Operands;
  bool ClobbersMemory = false;
  /// The index of its semicolon.
  unsigned End = 0;
};

bool isAsmKeyword(const Token &Word) { return Word.isOneOf("asm", "__asm", "__asm__"); }

/// Takes adjacent string literals off the front of `Code`.
std::optional<std::string> takeStrings(ArrayRef<Token> &Code) {
  std::optional<std::string> Text;
  for (; !Code.empty() && Code.front().Text.ends_with("\""); Code = Code.drop_front()) {
    StringRef Body = Code.front().Text.drop_back();
    Text = Text.value_or("");
    if (Body.consume_front("R\"")) {
      const auto [Delimiter, Rest] = Body.split('(');
      *Text += Rest.drop_back(Delimiter.size() + 1);
      continue;
    }
    for (size_t At = Body.find('"') + 1; At < Body.size(); ++At) {
      const bool Escaped = Body[At] == '\\' && ++At < Body.size();
      const bool IsBlank = Escaped && StringRef("trfv").contains(Body[At]);
      *Text += IsBlank ? ' ' : Escaped && Body[At] == 'n' ? '\n' : Body[At];
    }
  }
  return Text;
}

std::optional<AsmStatement> readAsm(ArrayRef<Token> Code, unsigned Start) {
  unsigned Open = Start + 1;
  while (Open < Code.size() &&
         Code[Open].isOneOf("volatile", "__volatile", "__volatile__", "inline"))
    ++Open;
  if (Open == Code.size() || !Code[Open].is("("))
    return std::nullopt;
  AsmStatement Read;
  Read.End = matchingBracket(Code, Open).value_or(Open) + 1;
  if (Read.End == Code.size() || !Code[Read.End].is(";"))
    return std::nullopt;

  ArrayRef<Token> Rest = Code.slice(Open + 1, Read.End - Open - 2);
  Read.Text = takeStrings(Rest);
  for (size_t Section = 0; !Rest.empty();) {
    if (Rest.front().isOneOf(":", "::", ",")) {
      Section += Rest.consume_front().Text.count(':');
      continue;
    }
    const std::optional<std::string> Constraint = takeStrings(Rest);
    if (Constraint && Section == 3) {
      Read.ClobbersMemory |= Constraint == "memory";
    } else if (Constraint && !Rest.empty() && Rest.front().is("(")) {
      const unsigned Length = matchingBracket(Rest, 0).value_or(0) + 1;
      Read.Operands.push_back({*Constraint, Rest.take_front(Length), Section == 1});
      Rest = Rest.drop_front(Length);
    } else {
      Read.Text.reset();
      break;
    }
  }
  return Read;
}

/// The type of the register that a constraint asks for, or an empty string.
StringRef registerType(StringRef Constraint) {
  return StringSwitch<StringRef>(Constraint.ltrim("=+&"))
      .Case("c", "unsigned char")
      .Case("h", "unsigned short")
      .Case("r", "unsigned")
      .Cases({"l", "n", "i"}, "unsigned long long")
      .Case("q", "::unwarp::ptx::U128")
      .Case("C", "const char *")
      .Case("f", "float")
      .Case("d", "double")
      .Default("");
}

/// What an operand with the "C" constraint may be. It is a constant array, whose value only the
/// parse can tell, so these are the strings that initialize an array or stand alone in brackets.
std::vector<std::string> constantStrings(ArrayRef<Token> Code) {
  std::set<std::string> Found{""};
  for (size_t At = 2; At < Code.size(); ++At) {
    const size_t Before = At - (At > 2 && Code[At - 1].is("{") && Code[At - 2].is("=") ? 3 : 2);
    ArrayRef<Token> Rest = Code.drop_front(At);
    if ((Code[Before].is("]") && Code[At - 1].isOneOf("=", "{")) || Code[Before].is("\"C\""))
      if (const std::optional<std::string> Text = takeStrings(Rest))
        Found.insert(*Text);
  }
  return {Found.begin(), Found.end()};
}

/// The text with `%Number` replaced.
std::string paste(StringRef Text, size_t Number, StringRef Value) {
  std::string Result;
  while (!Text.empty()) {
    StringRef Rest = Text;
    if (size_t Found = 0;
        Rest.consume_front("%") && !Rest.consumeInteger(10, Found) && Found == Number) {
      Result += Value;
      Text = Rest;
    } else {
      const size_t Length = Text.starts_with("%%") ? 2 : 1;
      Result += Text.take_front(Length);
      Text = Text.drop_front(Length);
    }
  }
  return Result;
}

std::string untranslatedCall(StringRef Reason) {
  return "::unwarp::ptx::untranslated(" + stringLiteral(Reason) + ");";
}

/// PTX spells types and modes after dots, and a CPU's mnemonics have none.
bool looksLikePtx(StringRef Text) {
  const StringRef First = Text.ltrim(" \t\n{").take_until(isSpace);
  return First.starts_with("@") || First == ".reg" || First.find('.', 1) != StringRef::npos;
}

/// Appends generated C++, token by token.
void appendText(Tokens &Out, StringRef Text) {
  const auto IsWordy = [](char C) { return isAlnum(C) || C == '_'; };
  while (!Text.ltrim().empty()) {
    const bool Spaced = isSpace(Text.front());
    Text = Text.ltrim();
    StringRef Next = Text.take_front();
    TokenKind Kind = TokenKind::Punctuation;
    if (isDigit(Text.front())) {
      Next = Text.take_while([](char C) { return isAlnum(C) || C == '.'; });
      Kind = TokenKind::Literal;
    } else if (Text.front() == '"') {
      size_t End = 1;
      while (Text[End] != '"')
        End += Text[End] == '\\' ? 2 : 1;
      Next = Text.take_front(End + 1);
      Kind = TokenKind::Literal;
    } else if (IsWordy(Text.front())) {
      Next = Text.take_while(IsWordy);
      Kind = TokenKind::Word;
    } else if (is_contained({"::", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"},
                            Text.take_front(2))) {
      Next = Text.take_front(2);
    }
    Out.push_back(Out.back().followedBy(Next, Kind));
    if (Spaced)
      Out.back().Space = " ";
    Text = Text.drop_front(Next.size());
  }
}

class AsmRewriter {
public:
  AsmRewriter(ArrayRef<Token> Code, UniqueStringSaver &Strings, bool SharesCarry)
      : In(Code), Strings(Strings), SharesCarry(SharesCarry) {}

  Tokens run() {
    for (; At < In.size(); ++At) {
      if (isAsmKeyword(In[At]) && rewriteAsm())
        continue;
      Out.push_back(In[At]);
      track();
    }
    return Functions.empty() ? std::move(Out) : withDeclarations();
  }

  bool passesCarryBetweenFunctions() const {
    return any_of(make_second_range(Functions),
                  [](const auto &Next) { return Next.inheritsCarry(); });
  }

private:
  struct Keywords {
    bool Device = false, Host = false, Kernel = false;
  };

  /// An open bracket.
  struct Level {
    /// Of the function that it is in, and of the declaration that is being read inside it.
    Keywords Around, Pending;
    /// The index in `Out` of the brace of that function's body.
    size_t Body = 0;
  };

  bool opensPlainBlock() const {
    if (At == 0 || !In[At - 1].is(")"))
      return At == 0 || In[At - 1].Kind == TokenKind::Lines ||
             In[At - 1].isOneOf(";", "{", "}", ":", "else", "do");
    const unsigned Open = matchingBracket(In, At - 1).value_or(0);
    return Open > 0 && In[Open - 1].isOneOf("if", "constexpr", "for", "while", "switch");
  }

  void track() {
    const Token &Next = In[At];
    Keywords &Pending = Levels.back().Pending;
    Pending.Device |= Next.isOneOf("__device__", "__global__");
    Pending.Kernel |= Next.is("__global__");
    Pending.Host |= Next.is("__host__");
    if (Next.is(";")) {
      Pending = {};
    } else if (Next.opens()) {
      Level Inner{Levels.back().Around, {}, Levels.back().Body};
      if (Next.is("{") && (Pending.Device || !opensPlainBlock())) {
        Inner.Around = Pending.Device ? Pending : Keywords{Inner.Around.Device, Inner.Around.Host};
        Inner.Body = Out.size() - 1;
      }
      Levels.push_back(Inner);
    } else if (Next.closes()) {
      Levels.pop_back();
      // Braces may also end a constructor's initializer, with its body still to come.
      if (Next.is("}") && (At + 1 == In.size() || !In[At + 1].isOneOf(",", "{")))
        Levels.back().Pending = {};
    }
  }

  Expected<ptx::Translated> translate(const AsmStatement &Asm, ptx::Function &Function) {
    if (!Asm.Text)
      return createStringError("this form of 'asm' is not supported in device code");
    ptx::Arguments Given{Asm.Operands.size(), ""};
    for (const auto [Index, Operand] : enumerate(Asm.Operands)) {
      if (registerType(Operand.Constraint).empty())
        return createStringError("unsupported constraint \"" + Operand.Constraint + "\" in PTX");
      if (Operand.IsOutput)
        Given.Stores += formatv(" ::unwarp::ptx::set({0}_out, {0});", ptx::argumentName(Index));
    }
    if (any_of(Asm.Operands, [](const AsmOperand &Operand) { return Operand.Constraint == "C"; })) {
      if (Candidates.empty())
        Candidates = constantStrings(In);
      unsigned Trials = 0;
      return ptx::Translated{
          .Body = alternatives(Asm, *Asm.Text, 0, "true", Given, Function, Trials) +
                  untranslatedCall("a \"C\" operand makes no supported PTX, or is not an array "
                                   "that a string literal initializes")};
    }
    Expected<std::vector<ptx::Statement>> Statements = ptx::parse(*Asm.Text);
    if (!Statements)
      return Statements.takeError();
    // Programs use an empty statement to keep the compiler from moving accesses.
    if (Statements->empty() && Asm.ClobbersMemory)
      return ptx::Translated{.Body = "::__threadfence_block();" + Given.Stores};
    return Function.translate(*Statements, Given);
  }

  /// An `if constexpr` with an open `else` for each choice of strings, from the operand `Index` on,
  /// that makes the text valid.
  std::string alternatives(const AsmStatement &Asm, const std::string &Text, size_t Index,
                           const std::string &Condition, const ptx::Arguments &Given,
                           ptx::Function &Function, unsigned &Trials) const {
    constexpr unsigned MaxTrials = 20'000;
    while (Index < Asm.Operands.size() && Asm.Operands[Index].Constraint != "C")
      ++Index;
    std::string Code;
    if (Index < Asm.Operands.size()) {
      for (const std::string &Value : Candidates)
        if (++Trials < MaxTrials)
          Code += alternatives(Asm, paste(Text, Index, Value), Index + 1,
                               formatv("{0} && ::unwarp::ptx::spells({1}, {2})", Condition,
                                       ptx::argumentName(Index), stringLiteral(Value)),
                               Given, Function, Trials);
    } else if (const auto Statements = expectedToOptional(ptx::parse(Text))) {
      if (const auto Body = expectedToOptional(Function.translateAlone(*Statements, Given)))
        Code = "if constexpr (" + Condition + ") { " + *Body + " } else ";
    }
    return Code;
  }

  bool rewriteAsm() {
    const Level &Here = Levels.back();
    const std::optional<AsmStatement> Asm = Here.Body ? readAsm(In, At) : std::nullopt;
    if (!Asm || (In[At - 1].Kind == TokenKind::Word && !In[At - 1].isOneOf("else", "do")))
      return false;
    const bool IsPtx = looksLikePtx(Asm->Text.value_or(""));
    if (!Here.Around.Device && !IsPtx)
      return false;
    ptx::Function &Function =
        Functions.try_emplace(Here.Body, Here.Around.Kernel, SharesCarry).first->second;
    Expected<ptx::Translated> Code = translate(*Asm, Function);
    if (!Code && !IsPtx && Here.Around.Host) {
      consumeError(Code.takeError());
      return false;
    }

    Out.push_back(In[At]);
    Out.back().Text = "{";
    Out.back().Kind = TokenKind::Punctuation;
    if (Code)
      appendTranslation(*Asm, *Code);
    else
      append(" " + untranslatedCall(toString(Code.takeError())));
    append(" }");
    At = Asm->End;
    return true;
  }

  /// Loads the operands into variables, and runs `Code` on those.
  void appendTranslation(const AsmStatement &Asm, const ptx::Translated &Code) {
    const bool HasLabels = !Code.Before.empty() || !Code.After.empty();
    if (HasLabels)
      append(" " + Code.Before + " {");
    for (const auto [Index, Operand] : enumerate(Asm.Operands)) {
      const std::string Name = ptx::argumentName(Index);
      // Inputs keep their types, so that the lowering still sees pointers as pointers.
      append(Operand.IsOutput            ? " auto &" + Name + "_out = "
             : Operand.Constraint == "C" ? " constexpr const char *" + Name + " = "
                                         : " [[maybe_unused]] auto " + Name + " = ");
      append_range(Out, Operand.Value);
      append(";");
      if (!Operand.IsOutput)
        continue;
      append(" " + registerType(Operand.Constraint) + " " + Name + " = 0;");
      if (StringRef(Operand.Constraint).contains('+'))
        append(" ::unwarp::ptx::set(" + Name + ", " + Name + "_out);");
    }
    append(" " + Code.Body);
    if (HasLabels)
      append(" } " + Code.After);
  }

  void append(const Twine &Text) { appendText(Out, Strings.save(Text)); }

  Tokens withDeclarations() {
    Tokens Result;
    bool Included = false;
    for (const auto [Index, Next] : enumerate(Out)) {
      if (Next.Kind != TokenKind::Lines && !std::exchange(Included, true))
        Result.push_back(Next.followedBy("#include <unwarp/ptx.h>", TokenKind::Lines));
      Result.push_back(Next);
      if (const auto Found = Functions.find(Index); Found != Functions.end())
        appendText(Result, Strings.save(" " + Found->second.declarations()));
    }
    return Result;
  }

  ArrayRef<Token> In;
  UniqueStringSaver &Strings;
  bool SharesCarry;
  unsigned At = 0;
  Tokens Out;
  std::vector<std::string> Candidates;
  std::vector<Level> Levels{1};
  /// By `Level::Body`.
  std::map<size_t, ptx::Function> Functions;
};

} // namespace

Tokens translateInlinePtx(Tokens Code, UniqueStringSaver &Strings) {
  if (none_of(Code, isAsmKeyword))
    return Code;
  AsmRewriter Rewriter(Code, Strings, /*SharesCarry=*/false);
  Tokens Result = Rewriter.run();
  if (Rewriter.passesCarryBetweenFunctions())
    return AsmRewriter(Code, Strings, /*SharesCarry=*/true).run();
  return Result;
}

} // namespace unwarp
