#include "Frontend/Ptx/PtxSyntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"

using namespace llvm;

namespace unwarp::ptx {
namespace {

/// Far above what real operands have. It bounds the depth of their trees.
constexpr unsigned MaxTermsInOperand = 256;

bool isNameCharacter(char C) { return isAlnum(C) || C == '_' || C == '$'; }

/// After its first error, the parser sees the end of the text.
class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) {}

  Expected<std::vector<Statement>> run() {
    std::vector<Statement> Statements;
    while (skipBlanks(), !Rest.empty()) {
      if (accept("{"))
        Statements.push_back({Statement::OpenScope});
      else if (accept("}"))
        Statements.push_back({Statement::CloseScope});
      else if (accept(".pragma")) // Hints to the optimizer.
        Rest = Rest.split(';').second;
      else if (accept(".reg"))
        Statements.push_back(declaration(Statement::Declaration));
      else if (accept(".local"))
        Statements.push_back(declaration(Statement::Local));
      else if (accept(".shared"))
        Statements.push_back(declaration(Statement::Shared));
      else if (!accept(";"))
        Statements.push_back(instruction());
    }
    if (!Problem.empty())
      return createStringError(Problem);
    return Statements;
  }

private:
  void fail(const Twine &Wanted) {
    const StringRef Found = Rest.take_until([](char C) { return !isPrint(C) || C == ' '; });
    if (Problem.empty())
      Problem = ("expected " + Wanted + " in PTX" +
                 (Found.empty() ? "" : ", not '" + Found.take_front(24).str() + "'"))
                    .str();
    Rest = {};
  }

  void skipBlanks() {
    for (Rest = Rest.ltrim(); Rest.starts_with("//") || Rest.starts_with("/*"); Rest = Rest.ltrim())
      Rest = Rest.drop_front(2).split(Rest[1] == '/' ? "\n" : "*/").second;
  }

  bool accept(StringRef Text) {
    skipBlanks();
    return Rest.consume_front(Text);
  }

  void expect(StringRef Text) {
    if (!accept(Text))
      fail("'" + Text + "'");
  }

  StringRef take(size_t Length) {
    const StringRef Taken = Rest.take_front(Length);
    Rest = Rest.substr(Length);
    return Taken;
  }

  /// A name may hold `%=`, which GNU's `asm` replaces by a number of its own.
  size_t nameEnd(size_t At) const {
    while (At < Rest.size() && (isNameCharacter(Rest[At]) || Rest.substr(At).starts_with("%=")))
      At += Rest[At] == '%' ? 2 : 1;
    return At;
  }

  StringRef name() {
    if (accept("%") && Rest.starts_with("%"))
      Rest = Rest.drop_front();
    const StringRef Name = take(nameEnd(0));
    if (Name.empty())
      fail("a name");
    return Name;
  }

  /// A name with all of its `.modifier` and `.L1::modifier` parts.
  StringRef dottedName() {
    skipBlanks();
    size_t End = nameEnd(0);
    while (Rest.substr(End).starts_with(".") || Rest.substr(End).starts_with("::"))
      End = nameEnd(End + (Rest[End] == '.' ? 1 : 2));
    return take(End);
  }

  Statement declaration(Statement::Kind Is) {
    Statement Declared{Is};
    if (Is != Statement::Declaration && accept(".align"))
      Declared.Alignment = number().Value;
    Declared.Components = accept(".v2") ? 2 : accept(".v4") ? 4 : 1;
    expect(".");
    Declared.Text = dottedName();
    const bool IsRegister = Is == Statement::Declaration;
    do {
      Operand Named{Operand::Name, 0, name()};
      if (accept(IsRegister ? "<" : "[")) {
        Named.Value = number().Value;
        expect(IsRegister ? ">" : "]");
      }
      Declared.Operands.push_back(std::move(Named));
    } while (accept(","));
    expect(";");
    return Declared;
  }

  Statement label(StringRef Name) {
    if (!accept(".branchtargets"))
      return {Statement::Label, Name};
    Statement Table{Statement::Targets, Name};
    do
      Table.Operands.push_back({Operand::Name, 0, name()});
    while (accept(","));
    expect(";");
    return Table;
  }

  Statement instruction() {
    Statement Parsed;
    Terms = 0;
    if (accept("@"))
      Parsed.Guard = term();
    Parsed.Text = dottedName();
    if (Parsed.Text.empty())
      fail("an instruction");
    if (!Parsed.Guard && accept(":"))
      return label(Parsed.Text);
    if (accept(";"))
      return Parsed;
    do {
      Terms = 0;
      Parsed.Operands.push_back(operand());
    } while (accept(","));
    if (!accept(";"))
      fail("';' after '" + Parsed.Text + "'");
    return Parsed;
  }

  Operand operand() {
    if (accept("[")) {
      Operand Address = list(Operand::Address);
      expect("]");
      return Address;
    }
    Operand Value = vectorOrValue();
    // Only constants can be or'ed.
    if (Value.Text == "|" &&
        (Value.Parts[0].Is == Operand::Name || Value.Parts[1].Is == Operand::Name))
      Value.Is = Operand::Pair;
    return Value;
  }

  Operand vectorOrValue() {
    if (!accept("{"))
      return conditional();
    Operand Vector = list(Operand::Vector);
    expect("}");
    return Vector;
  }

  Operand conditional() {
    Operand Condition = expression(0);
    if (!accept("?"))
      return Condition;
    Operand Choice{Operand::Operation, 0, "?", {}, {std::move(Condition), conditional()}};
    expect(":");
    Choice.Parts.push_back(conditional());
    return Choice;
  }

  /// Not the first half of `||` or `&&`.
  bool acceptOperator(StringRef Text) {
    skipBlanks();
    return (Text.size() == 2 || (!Rest.starts_with("||") && !Rest.starts_with("&&"))) &&
           accept(Text);
  }

  Operand list(Operand::Kind Is) {
    Operand List{Is};
    do
      List.Parts.push_back(Is == Operand::Address ? vectorOrValue() : conditional());
    while (accept(","));
    return List;
  }

  Operand expression(size_t Level) {
    static const std::vector<std::vector<StringRef>> Levels = {{"||"},
                                                               {"&&"},
                                                               {"|"},
                                                               {"^"},
                                                               {"&"},
                                                               {"==", "!="},
                                                               {"<=", ">=", "<", ">"},
                                                               {"<<", ">>"},
                                                               {"+", "-"},
                                                               {"*", "/", "%%"}};
    if (Level == Levels.size())
      return term();
    Operand Left = expression(Level + 1);
    while (true) {
      const auto Found =
          find_if(Levels[Level], [&](StringRef Text) { return acceptOperator(Text); });
      if (Found == Levels[Level].end())
        return Left;
      Operand Both{Operand::Operation, 0, *Found == "%%" ? "%" : *Found};
      Both.Parts.push_back(std::move(Left));
      Both.Parts.push_back(expression(Level + 1));
      Left = std::move(Both);
    }
  }

  Operand term() {
    if (++Terms > MaxTermsInOperand)
      fail("a shorter operand");
    for (const StringRef Prefix : {"-", "+", "~", "!"})
      if (accept(Prefix))
        return {Operand::Operation, 0, Prefix, {}, {term()}};
    if (accept("(")) {
      Operand Inner = conditional();
      expect(")");
      return Inner;
    }
    if (!Rest.empty() && isDigit(Rest.front()))
      return number();
    Operand Named{Operand::Name};
    if (Rest.size() > 1 && Rest[0] == '%' && isDigit(Rest[1])) {
      Rest = Rest.drop_front();
      Named.Is = Operand::Argument;
      if (Rest.consumeInteger(10, Named.Value))
        fail("an operand's number");
    } else {
      Named.Text = name();
    }
    if (Rest.consume_front("."))
      Named.Selector = take(nameEnd(0));
    return Named;
  }

  Operand number() {
    skipBlanks();
    const StringRef Start = Rest;
    const bool HasRadix =
        Rest.size() > 1 && Rest[0] == '0' && StringRef("xXfFdDbB").contains(Rest[1]);
    size_t End = 0;
    while (End < Rest.size() && (isAlnum(Rest[End]) || Rest[End] == '.' ||
                                 (!HasRadix && End > 0 && toLower(Rest[End - 1]) == 'e')))
      ++End;
    StringRef Text = take(End);
    Operand Number;
    bool Bad = false;
    if (Text.starts_with_insensitive("0f") || Text.starts_with_insensitive("0d")) {
      Number.Is = toLower(Text[1]) == 'f' ? Operand::Single : Operand::Double;
      Bad = Text.size() != (Number.Is == Operand::Single ? 10U : 18U) ||
            Text.drop_front(2).getAsInteger(16, Number.Value);
    } else if (!HasRadix && Text.find_first_of(".eE") != StringRef::npos) {
      double Real = 0;
      Bad = !to_float(Text, Real);
      Number = {Operand::Double, bit_cast<uint64_t>(Real)};
    } else {
      Text.consume_back("U");
      Bad = Text.getAsInteger(0, Number.Value);
    }
    if (Bad) {
      Rest = Start;
      fail("a number");
    }
    return Number;
  }

  StringRef Rest;
  std::string Problem;
  unsigned Terms = 0;
};

} // namespace

Expected<std::vector<Statement>> parse(StringRef Text) { return Parser(Text).run(); }

} // namespace unwarp::ptx
