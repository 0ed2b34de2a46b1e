#include "Frontend/Ptx/PtxAsm.h"

#include "Frontend/Ptx/PtxFunction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <map>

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
      .Case("f", "float")
      .Case("d", "double")
      .Default("");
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

  Expected<std::string> translate(const AsmStatement &Asm, ptx::Function &Function) const {
    if (!Asm.Text)
      return createStringError("this form of 'asm' is not supported in device code");
    for (const AsmOperand &Operand : Asm.Operands)
      if (registerType(Operand.Constraint).empty())
        return createStringError("unsupported constraint \"" + Operand.Constraint + "\" in PTX");
    Expected<std::vector<ptx::Statement>> Statements = ptx::parse(*Asm.Text);
    if (!Statements)
      return Statements.takeError();
    // Programs use an empty statement to keep the compiler from moving accesses.
    if (Statements->empty() && Asm.ClobbersMemory)
      return "::__threadfence_block();";
    return Function.translate(*Statements, Asm.Operands.size());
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
    Expected<std::string> Code = translate(*Asm, Function);
    if (!Code && !IsPtx && Here.Around.Host) {
      consumeError(Code.takeError());
      return false;
    }

    Out.push_back(In[At]);
    Out.back().Text = "{";
    Out.back().Kind = TokenKind::Punctuation;
    if (Code) {
      appendTranslation(*Asm, *Code);
    } else {
      append(" ::unwarp::ptx::untranslated(");
      Out.push_back(Out.back().followedBy(Strings.save(stringLiteral(toString(Code.takeError()))),
                                          TokenKind::Literal));
      append(");");
    }
    append(" }");
    At = Asm->End;
    return true;
  }

  /// Loads the operands into variables, runs `Code` on those, and stores the outputs.
  void appendTranslation(const AsmStatement &Asm, StringRef Code) {
    std::string Stores;
    for (const auto [Index, Operand] : enumerate(Asm.Operands)) {
      const std::string Name = ptx::argumentName(Index);
      // Inputs keep their types, so that the lowering still sees pointers as pointers.
      append(Operand.IsOutput ? " auto &" + Name + "_out = "
                              : " [[maybe_unused]] auto " + Name + " = ");
      append_range(Out, Operand.Value);
      append(";");
      if (!Operand.IsOutput)
        continue;
      append(" " + registerType(Operand.Constraint) + " " + Name + " = 0;");
      if (StringRef(Operand.Constraint).contains('+'))
        append(" ::unwarp::ptx::set(" + Name + ", " + Name + "_out);");
      Stores += " ::unwarp::ptx::set(" + Name + "_out, " + Name + ");";
    }
    append(" " + Code + Stores);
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
