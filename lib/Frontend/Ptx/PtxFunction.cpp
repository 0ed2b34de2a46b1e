#include "Frontend/Ptx/PtxFunction.h"

#include "Frontend/Ptx/PtxInstruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unwarp::ptx {
namespace {

constexpr llvm::StringLiteral CarryVariable = "__ptx_carry";

std::string qualifyHelpers(StringRef Code) { return join(split(Code, '@'), "::unwarp::ptx::"); }

} // namespace

std::string argumentName(size_t Number) { return "__ptx" + utostr(Number); }

class Function::Translation final : public Surroundings {
public:
  Translation(Function &Owner, size_t Arguments) : Owner(Owner), Arguments(Arguments) {}

  Expected<std::string> run(ArrayRef<Statement> Statements) {
    for (const Statement &Next : Statements)
      if (Next.Is == Statement::Label && !Labels.try_emplace(Next.Text, newName(Next.Text)).second)
        return createStringError("the PTX label '" + Next.Text + "' appears twice");
    std::string Code;
    for (const Statement &Next : Statements) {
      Expected<std::string> Line = translate(Next);
      if (!Line)
        return Line;
      if (!Line->empty())
        Code += *Line + "\n";
    }
    return qualifyHelpers(Code);
  }

  std::string variable(const Operand &Named) override {
    if (Named.Is == Operand::Argument)
      return Named.Value < Arguments ? argumentName(Named.Value) : "";
    std::optional<std::pair<std::string, std::string>> Found = find(Named);
    if (!Found)
      return {};
    Owner.Used.insert(*Found);
    return Found->first;
  }

  bool isPredicate(const Operand &Named) override {
    const auto Found = find(Named.Text == "!" ? Named.Parts.front() : Named);
    return Found && Found->second == Flag.spelling();
  }

  std::string label(StringRef Name) override { return Labels.lookup(Name); }

  std::string carryFlag(bool Reads) override {
    Owner.InheritsCarry |= Reads && !Owner.UsesCarry;
    Owner.UsesCarry = true;
    return Owner.SharesCarry ? "::unwarp::primitive::carryFlag()" : CarryVariable.str();
  }

  bool isKernel() const override { return Owner.IsKernel; }

private:
  std::string newName(StringRef Written) {
    return ("__ptx" + Twine(Owner.NextNumber++) + "_" + Written.take_while(isAlnum)).str();
  }

  /// A declared register's variable and type.
  std::optional<std::pair<std::string, std::string>> find(const Operand &Named) const {
    if (Named.Is != Operand::Name)
      return std::nullopt;
    const StringRef Stem = Named.Text.rtrim("0123456789");
    uint64_t Number = 0;
    const bool IsNumbered = to_integer(Named.Text.substr(Stem.size()), Number, 10);
    for (const StringMap<Register> &Scope : reverse(Owner.Scopes)) {
      if (const auto Found = Scope.find(Named.Text); Found != Scope.end())
        return std::pair(Found->second.Variable, Found->second.Spelling);
      if (const auto Found = Scope.find((Stem + "<>").str());
          IsNumbered && Found != Scope.end() && Number < Found->second.Count)
        return std::pair(Found->second.Variable + utostr(Number), Found->second.Spelling);
    }
    return std::nullopt;
  }

  Error declare(const Statement &Declared) {
    const Type Held = Type::parse(Declared.Text);
    if (Held.Is == Type::None)
      return createStringError("unsupported type of PTX register '." + Declared.Text + "'");
    for (const Operand &Named : Declared.Operands)
      Owner.Scopes.back()[Named.Text.str() + (Named.Value ? "<>" : "")] = {
          newName(Named.Text), Held.spelling(), Named.Value};
    return Error::success();
  }

  Expected<std::string> translate(const Statement &Next) {
    switch (Next.Is) {
    case Statement::Instruction:
      return Instruction(Next, *this).translate();
    case Statement::Label:
      return label(Next.Text) + ": __attribute__((unused));";
    case Statement::Declaration:
      if (Error Failure = declare(Next))
        return Failure;
      break;
    case Statement::OpenScope:
      Owner.Scopes.emplace_back();
      break;
    case Statement::CloseScope:
      if (Owner.Scopes.size() == 1)
        return createStringError("unmatched '}' in PTX");
      Owner.Scopes.pop_back();
      break;
    }
    return std::string();
  }

  Function &Owner;
  size_t Arguments;
  StringMap<std::string> Labels;
};

Expected<std::string> Function::translate(ArrayRef<Statement> Statements, size_t Arguments) {
  return Translation(*this, Arguments).run(Statements);
}

std::string Function::declarations() const {
  std::string Code;
  if (UsesCarry && !SharesCarry)
    Code = ("unsigned " + CarryVariable + " = 0; ").str();
  for (const auto &[Variable, Spelling] : Used)
    Code += Spelling + " " + Variable + " = 0; ";
  return qualifyHelpers(Code);
}

} // namespace unwarp::ptx
