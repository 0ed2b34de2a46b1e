#include "Frontend/Ptx/PtxFunction.h"

#include "Frontend/Ptx/PtxInstruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::ptx {
namespace {

constexpr llvm::StringLiteral CarryVariable = "__ptx_carry";

std::string qualifyHelpers(StringRef Code) { return join(split(Code, '@'), "::unwarp::ptx::"); }

std::string definition(const std::string &Label) { return Label + ": __attribute__((unused));\n"; }

} // namespace

std::string argumentName(size_t Number) { return "__ptx" + utostr(Number); }

class Function::Translation final : public Surroundings {
public:
  Translation(Function &Owner, const Arguments &Given)
      : Owner(Owner), Given(Given), AsmNumber(Owner.NextNumber++) {}

  Expected<Translated> run(ArrayRef<Statement> Statements) {
    Remaining = Statements;
    announceLabels();
    while (!Remaining.empty())
      if (Error Failure = translate(Remaining.consume_front()))
        return Failure;
    for (const Scope &Open : Owner.Scopes)
      for (const auto &[Name, Defined] : Open.Labels)
        if (Defined.AsmNumber == AsmNumber && !Defined.Outer.empty() &&
            Defined.Outer != Defined.Inner)
          *Entrances.lookup(Defined.Inner) += definition(Defined.Outer);
    Result.Body = qualifyHelpers(Result.Body) + Given.Stores;
    return std::move(Result);
  }

  std::string variable(const Operand &Named) override {
    if (Named.Is == Operand::Argument)
      return Named.Value < Given.Count ? argumentName(Named.Value) : "";
    const std::optional<Declared> Found = find(Named);
    if (!Found || Found->Is != Statement::Declaration || (Found->Components > 1 && !Named.Value))
      return {};
    const std::string Name = Found->Variable + (Named.Value ? "_" + utostr(Named.Value) : "");
    Owner.Used.try_emplace(Name, Found->Spelling + " " + Name + " = 0; ");
    return Name;
  }

  std::string address(const Operand &Named) override {
    const std::optional<Declared> Found = find(Named);
    if (!Found || Found->Is == Statement::Declaration)
      return {};
    const std::string &Name = Found->Variable;
    if (Found->Is == Statement::Local) {
      Owner.Used.try_emplace(Name, "struct " + Found->Spelling + " " + Name + "; ");
      return "&" + Name;
    }
    Owner.Used.try_emplace(Name, "struct " + Name + " " + Found->Spelling + "; ");
    return "::__cvta_generic_to_shared(::unwarp::sharedStorage<" + Name + ">())";
  }

  bool isPredicate(const Operand &Named) override {
    const auto Found = find(Named.Text == "!" ? Named.Parts.front() : Named);
    return Found && Found->Spelling == Flag.spelling();
  }

  std::string jumpTo(StringRef Name) override {
    const auto Leave = [&](const std::string &Target) {
      return Target.empty() ? "" : "{" + Given.Stores + " goto " + Target + "; }";
    };
    for (const Scope &Open : reverse(Owner.Scopes))
      if (const auto Found = Open.Labels.find(Name); Found != Open.Labels.end())
        return Found->second.AsmNumber == AsmNumber ? "goto " + Found->second.Inner + ";"
                                                    : Leave(Found->second.Outer);
    Owner.AwaitedLabels.push_back({Name.str(), newName(Name), Owner.Scopes.size()});
    return Leave(Owner.AwaitedLabels.back().Name);
  }

  ArrayRef<std::string> targets(StringRef List) override {
    for (const Scope &Open : reverse(Owner.Scopes))
      if (const auto Found = Open.Targets.find(List); Found != Open.Targets.end())
        return Found->second;
    return {};
  }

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

  std::optional<Declared> find(const Operand &Named) const {
    if (Named.Is != Operand::Name)
      return std::nullopt;
    const StringRef Stem = Named.Text.rtrim("0123456789");
    uint64_t Number = 0;
    const bool IsNumbered = to_integer(Named.Text.substr(Stem.size()), Number, 10);
    for (const Scope &Open : reverse(Owner.Scopes)) {
      if (const auto Found = Open.Names.find(Named.Text); Found != Open.Names.end())
        return Found->second;
      if (const auto Found = Open.Names.find((Stem + "<>").str());
          IsNumbered && Found != Open.Names.end() && Number < Found->second.Count) {
        Declared One = Found->second;
        One.Variable += utostr(Number);
        return One;
      }
    }
    return std::nullopt;
  }

  /// Makes a vector register a vector of its components, whose `Value` counts from 1.
  void splitVectors(Operand &Written) const {
    for (Operand &Part : Written.Parts)
      splitVectors(Part);
    const std::optional<Declared> Found = find(Written);
    if (!Found || Found->Components == 1)
      return;
    if (Written.Selector.empty()) {
      for (unsigned Component = 1; Component <= Found->Components; ++Component)
        Written.Parts.push_back({Operand::Name, Component, Written.Text});
      Written.Is = Operand::Vector;
    } else if (const size_t At = StringRef("xyzwrgba").find(Written.Selector);
               Written.Selector.size() == 1 && At != StringRef::npos &&
               At % 4 < Found->Components) {
      Written = {Operand::Name, At % 4 + 1, Written.Text};
    }
  }

  Error declare(const Statement &Names) {
    constexpr uint64_t MaxElements = 1 << 20;
    const Type Held = Type::parse(Names.Text);
    if (Held.Is == Type::None)
      return createStringError("unsupported type of PTX register '." + Names.Text + "'");
    for (const Operand &Named : Names.Operands) {
      StringMap<Declared> &Known = Owner.Scopes.back().Names;
      if (Names.Is == Statement::Declaration) {
        Known[Named.Text.str() + (Named.Value ? "<>" : "")] = {
            Names.Is, newName(Named.Text), Held.spelling(), Named.Value, Names.Components};
        continue;
      }
      if (!isPowerOf2_64(Names.Alignment) || std::max(Names.Alignment, Named.Value) > MaxElements)
        return createStringError("the PTX variable '" + Named.Text +
                                 "' has no valid size or alignment");
      const uint64_t Element = divideCeil(Held.Width, 8) * Names.Components;
      Known[Named.Text] = {Names.Is, newName(Named.Text),
                           formatv("{{ alignas({0}) char Bytes[{1}]; }",
                                   std::max(Names.Alignment, Element),
                                   Element * std::max<uint64_t>(Named.Value, 1))};
    }
    return Error::success();
  }

  /// Makes known the labels that are still to come in this statement and the current scope.
  void announceLabels() {
    int Depth = 0;
    for (const Statement &Next : Remaining) {
      Depth += Next.Is == Statement::OpenScope ? 1 : Next.Is == Statement::CloseScope ? -1 : 0;
      if (Depth < 0)
        break;
      if (Depth == 0 && Next.Is == Statement::Label)
        if (Label &Known = Owner.Scopes.back().Labels[Next.Text];
            Known.Inner.empty() || Known.AsmNumber != AsmNumber)
          Known = {newName(Next.Text), "", AsmNumber};
    }
  }

  /// Where another statement can enter at this point without passing the operands' variables.
  std::string *entrance() {
    if (Given.Count == 0)
      return &Result.Body;
    if (!HasInstructions)
      return &Result.Before;
    const auto Runs = [](const Statement &Next) { return Next.Is == Statement::Instruction; };
    return any_of(Remaining, Runs) ? nullptr : &Result.After;
  }

  Error defineLabel(StringRef Written) {
    Label &Known = Owner.Scopes.back().Labels[Written];
    std::string *Entrance = entrance();
    if (!Entrances.try_emplace(Known.Inner, Entrance).second)
      return createStringError("the PTX label '" + Written + "' appears twice");
    Result.Body += definition(Known.Inner);
    Known.Outer = !Entrance ? "" : Entrance == &Result.Body ? Known.Inner : newName(Written);
    if (Entrance)
      erase_if(Owner.AwaitedLabels, [&](const Awaited &Jump) {
        const bool Arrives = Jump.Written == Written && Jump.Depth >= Owner.Scopes.size();
        *Entrance += Arrives ? definition(Jump.Name) : "";
        return Arrives;
      });
    return Error::success();
  }

  Error closeScope() {
    if (Owner.Scopes.size() == 1)
      return createStringError("unmatched '}' in PTX");
    Owner.Scopes.pop_back();
    for (Awaited &Jump : Owner.AwaitedLabels)
      Jump.Depth = std::min(Jump.Depth, Owner.Scopes.size());
    announceLabels();
    return Error::success();
  }

  Error translateInstruction(Statement Parsed) {
    HasInstructions = true;
    for (Operand &Written : Parsed.Operands)
      splitVectors(Written);
    Expected<std::string> Line = Instruction(Parsed, *this).translate();
    if (!Line)
      return Line.takeError();
    Result.Body += Line->empty() ? "" : *Line + "\n";
    return Error::success();
  }

  Error translate(const Statement &Next) {
    switch (Next.Is) {
    case Statement::Instruction:
      return translateInstruction(Next);
    case Statement::Label:
      return defineLabel(Next.Text);
    case Statement::Declaration:
    case Statement::Local:
    case Statement::Shared:
      return declare(Next);
    case Statement::CloseScope:
      return closeScope();
    case Statement::Targets:
      Owner.Scopes.back().Targets[Next.Text].clear();
      for (const Operand &Target : Next.Operands)
        Owner.Scopes.back().Targets[Next.Text].push_back(Target.Text.str());
      break;
    case Statement::OpenScope:
      Owner.Scopes.emplace_back();
      announceLabels();
      break;
    }
    return Error::success();
  }

  Function &Owner;
  const Arguments &Given;
  unsigned AsmNumber;
  ArrayRef<Statement> Remaining;
  bool HasInstructions = false;
  Translated Result;
  /// For each label so far, by its inner name.
  StringMap<std::string *> Entrances;
};

Expected<Translated> Function::translate(ArrayRef<Statement> Statements, const Arguments &Given) {
  const std::vector<Awaited> Before = AwaitedLabels;
  Expected<Translated> Result = Translation(*this, Given).run(Statements);
  // What is not translated defines no labels.
  if (!Result) {
    AwaitedLabels = Before;
    for (Scope &Open : Scopes)
      Open.Labels.clear();
  }
  return Result;
}

Expected<std::string> Function::translateAlone(ArrayRef<Statement> Statements,
                                               const Arguments &Given) {
  std::vector<Statement> Scoped{{Statement::OpenScope}};
  append_range(Scoped, Statements);
  Scoped.push_back({Statement::CloseScope});
  const std::vector<Scope> Before = Scopes;
  Expected<Translated> Result = translate(Scoped, Given);
  Scopes = Before;
  if (!Result)
    return Result.takeError();
  return std::move(Result->Body);
}

std::string Function::declarations() const {
  std::string Code;
  if (UsesCarry && !SharesCarry)
    Code = ("unsigned " + CarryVariable + " = 0; ").str();
  for (const std::string &Definition : make_second_range(Used))
    Code += Definition;
  for (const Awaited &Jump : AwaitedLabels)
    Code +=
        formatv("if (false) {{ {0} @untranslated(\"the PTX label '{1}' is not in this function, "
                "or is in the middle of a statement with operands\"); } ",
                definition(Jump.Name), Jump.Written);
  return qualifyHelpers(Code);
}

} // namespace unwarp::ptx
