#include "Rewrite/Stubs.h"

#include "Frontend/ExecutionSpaces.h"
#include "Frontend/Kernels.h"
#include "Rewrite/Keys.h"
#include "Rewrite/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unwarp {
namespace {

/// A kernel as it is written, and what is made from it: itself, unless it is a template.
struct KernelText {
  const FunctionDecl *Written = nullptr;
  std::vector<const KernelFacts *> Instances;
};

class StubWriter {
public:
  StubWriter(const ParsedFile &File, const KernelText &Text, Edits &Out)
      : File(File), Kernel(*Text.Written), Instances(Text.Instances), Out(Out) {}

  void write(unsigned Number) {
    const std::optional<TokenRange> Body = File.tokensOf(Kernel.getBody()->getSourceRange());
    if (!Body)
      return;
    std::vector<std::string> Types, Declarations, Values;
    for (const ParmVarDecl *Parameter : Kernel.parameters()) {
      const std::string Name = nameOf(*Parameter, Values.size());
      const std::string Type = "decltype(" + Name + ")";
      const std::string Dots = Parameter->isParameterPack() ? "..." : "";
      Types.push_back(Type + Dots);
      Declarations.push_back(Type + (staysInPlace(*Parameter) ? " &" : " ") + Dots + Name);
      Values.push_back(Name + Dots);
    }
    // The kernel's own name serves debuggers, unless the body needs it.
    const bool NamesItself =
        llvm::any_of(File.tokens().slice(Body->First, Body->Last - Body->First),
                     [&](const Token &Next) { return Next.is(Kernel.getName()); });
    const std::string Thread = Kernel.getName().str() + (NamesItself ? "_thread" : "");
    keepFunctionNames();
    unrestrictPacks();
    Out.insertAfter(
        Body->First,
        llvm::formatv(" struct UnwarpThread {{ UNWARP_KERNEL_TARGET static void {0}({1}) {{",
                      Thread, llvm::join(Declarations, ", ")));
    Out.insertAfter(
        Body->Last,
        llvm::formatv(" static auto unwarpEntry() {{ return {0}; } }; ::unwarp::Stub<{1}, "
                      "{2}, void({3})>::template launch<{4}, UnwarpThread>({5}); }",
                      Thread, Number, Kernel.isTemplated() ? Keys::keyInside(Kernel) : "void",
                      llvm::join(Types, ", "), self(), llvm::join(Values, ", ")));
  }

private:
  /// `__func__` and its kin, as in `assert`, would otherwise name the function that we add.
  void keepFunctionNames() {
    forEachStatement(Kernel, [&](const Stmt &Statement) {
      const auto *Name = dyn_cast<PredefinedExpr>(&Statement);
      if (const std::optional<TokenRange> Range =
              Name ? File.tokensOf(Name->getSourceRange()) : std::nullopt)
        Out.replace(Range->First,
                    stringLiteral(PredefinedExpr::ComputeName(Name->getIdentKind(), &Kernel)));
    });
  }

  /// g++ cannot take the address of a function with a pack of restricted pointers.
  void unrestrictPacks() {
    for (const FunctionDecl *Declaration : Kernel.redecls())
      for (const ParmVarDecl *Parameter : Declaration->parameters()) {
        const std::optional<unsigned> Name = File.tokenAt(Parameter->getLocation());
        if (!Name || !Parameter->isParameterPack())
          continue;
        for (unsigned At = *Name - 1;
             File.tokens()[At].isOneOf("...", "const", "volatile", "__restrict", "__restrict__");
             --At)
          if (File.tokens()[At].isOneOf("__restrict", "__restrict__"))
            Out.replace(At, "");
      }
  }

  /// Gives the parameter a name if it has none.
  std::string nameOf(const NamedDecl &Parameter, size_t Index) {
    const std::string Name = parameterName(Parameter, Index);
    const std::optional<unsigned> Next = File.tokenAt(Parameter.getLocation());
    if (Next && !Parameter.getIdentifier())
      Out.insertBefore(*Next, " " + Name + (File.tokens()[*Next].is("=") ? " " : ""));
    return Name;
  }

  /// A GPU copies an argument's bytes and runs no constructor or destructor for its threads. Such
  /// objects, and large constant ones, reach the user's text by reference.
  bool staysInPlace(const ParmVarDecl &Parameter) const {
    return llvm::any_of(Instances, [&](const KernelFacts *Instance) {
      return llvm::any_of(Instance->Kernel->parameters(), [&](const ParmVarDecl *Made) {
        const QualType Type = Made->getType();
        const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
        return Class && Made->getLocation() == Parameter.getLocation() &&
               (!Class->hasTrivialCopyConstructor() || Class->hasNonTrivialCopyConstructor() ||
                !Class->hasSimpleCopyConstructor() || !Class->hasTrivialDestructor() ||
                (Type.isConstQualified() && File.context().getTypeSize(Type) > 8 * LargeBytes));
      });
    });
  }

  /// The kernel's name as its own body must spell it to take its address.
  std::string self() {
    const bool IsShadowed = llvm::any_of(Kernel.parameters(), [&](const ParmVarDecl *Parameter) {
      return Parameter->getName() == Kernel.getName();
    });
    std::string Name = Kernel.getName().str();
    if (IsShadowed || !Kernel.isInAnonymousNamespace())
      Name = Speller().scope(*Kernel.getDeclContext()).value_or("") + Name;
    if (const ASTTemplateArgumentListInfo *Written =
            Kernel.getTemplateSpecializationArgsAsWritten())
      if (const std::optional<TokenRange> Arguments =
              File.tokensOf({Written->getLAngleLoc(), Written->getRAngleLoc()}))
        return Name + File.spell(*Arguments);
    const FunctionTemplateDecl *Template = Kernel.getDescribedFunctionTemplate();
    if (!Template)
      return Name;

    // What follows a pack, or comes from `auto`, can only be deduced.
    std::vector<std::string> Arguments;
    bool IsDeduced = false;
    for (const auto [Index, Parameter] :
         llvm::enumerate(Template->getTemplateParameters()->asArray())) {
      if (Parameter->isImplicit())
        break;
      const std::string Argument = nameOf(*Parameter, Index);
      if (!IsDeduced)
        Arguments.push_back(Argument + (Parameter->isParameterPack() ? "..." : ""));
      IsDeduced |= Parameter->isParameterPack();
    }
    return Name + "<" + llvm::join(Arguments, ", ") + ">";
  }

  static constexpr uint64_t LargeBytes = 64;

  const ParsedFile &File;
  const FunctionDecl &Kernel;
  ArrayRef<const KernelFacts *> Instances;
  Edits &Out;
};

/// What the host compiler must make of the parameters, if the lane loops are to read them.
uint64_t parameterBytes(const FunctionDecl &Kernel) {
  uint64_t Bytes = 0;
  for (const ParmVarDecl *Parameter : Kernel.parameters())
    Bytes += Kernel.getASTContext().getTypeSizeInChars(Parameter->getType()).getQuantity();
  return Bytes;
}

class Binder {
public:
  Binder(const ParsedFile &File, const Inventory &Declared, DecideKernel Decide,
         StubOptions Options, Edits &Out)
      : KeyMaker(File, Declared, Out), Decide(Decide), Options(Options), Out(Out) {}

  std::vector<Verdict> Verdicts;

  void bind(const KernelText &Text, unsigned Number) {
    const bool IsTemplate = Text.Written->isTemplated();
    std::vector<std::optional<InstanceKey>> Found;
    llvm::StringMap<unsigned> Uses;
    for (const KernelFacts *Instance : Text.Instances) {
      Found.push_back(IsTemplate ? KeyMaker.keyOf(*Instance->Kernel) : InstanceKey{"void"});
      if (Found.back())
        ++Uses[Found.back()->Type];
    }

    // What serves the instantiations that get no binding of their own.
    KernelFacts Unbound{Text.Written, 0, std::nullopt, true};
    for (const auto &[Instance, Key] : llvm::zip(Text.Instances, Found)) {
      const FunctionDecl &Kernel = *Instance->Kernel;
      const std::string Namespace =
          llvm::formatv("unwarp_{0}_{1}", Kernel.getName(), Verdicts.size());
      const bool IsBound = Key && Uses[Key->Type] == 1;
      Verdicts.push_back(decide(*Instance, Key.has_value(), IsBound, Namespace));
      if (IsBound) {
        describe(Number, *Key, *Instance, Verdicts.back(), Namespace);
        continue;
      }
      Unbound.StaticSharedSize = std::max(Unbound.StaticSharedSize, Instance->StaticSharedSize);
      Unbound.CallsHost |= Instance->CallsHost;
    }
    if (IsTemplate)
      describe(Number, {"void"}, Unbound, runOnFibers(*Text.Written, RemarkKind::Unsupported, ""),
               "");
  }

private:
  Verdict decide(const KernelFacts &Facts, bool HasKey, bool IsBound, StringRef Namespace) {
    const FunctionDecl &Kernel = *Facts.Kernel;
    if (HasKey && !IsBound)
      return runOnFibers(Kernel, RemarkKind::Unsupported,
                         "it differs from another instantiation only in an argument that the "
                         "generated code cannot tell apart, such as a reference");
    if (!IsBound)
      return runOnFibers(Kernel, RemarkKind::Unsupported,
                         "a template argument cannot be named outside its scope, being a local, "
                         "private or unnamed type, or a lambda that depends on one");
    if (Options.Emulation && Facts.CallsHost)
      return runOnFibers(Kernel, RemarkKind::UndefinedCallee,
                         "it calls host functions, which may block, so each of its threads is an "
                         "operating-system thread");
    if (!llvm::all_of(Kernel.parameters(), [&](const ParmVarDecl *Parameter) {
          return KeyMaker.fixLayout(Parameter->getType());
        }))
      return runOnFibers(Kernel, RemarkKind::Unsupported,
                         "a lambda's implicit captures depend on its template's arguments");
    return Decide(Kernel, Namespace);
  }

  void describe(unsigned Number, const InstanceKey &Key, const KernelFacts &Facts,
                const Verdict &Decided, StringRef Namespace) {
    const bool IsLowered = Decided.How == Way::LaneLoops;
    if (IsLowered && !std::exchange(HasLanes, true))
      Out.append({"<unwarp>", 1}, "#include <unwarp/lanes.h>", /*Quiet=*/false);
    if (IsLowered)
      Out.append({"<unwarp>", 1}, Decided.Code, /*Quiet=*/false);

    std::vector<std::string> Fields{".Name = " + stringLiteral(Decided.Name)};
    const auto Set = [&](bool IsSet, StringRef Field, const Twine &Value) {
      if (IsSet)
        Fields.push_back(("." + Field + " = " + Value).str());
    };
    if (!Facts.Kernel->isTemplated())
      Set(true, "LinkName", stringLiteral(linkName(*Facts.Kernel)));
    Set(true, "File", stringLiteral(Decided.Position.File));
    Set(true, "Line", Twine(Decided.Position.Line));
    Set(Decided.How != Way::Fibers, "How",
        IsLowered ? "Execution::LaneLoops" : "Execution::ThreadLoop");
    Set(Decided.Optimized, "Optimized", "true");
    Set(Facts.MayWait, "MayWait", "true");
    Set(Facts.CallsHost && Options.Emulation, "CallsHost", "true");
    Set(Options.Checked, "Checked", "true");
    Set(Facts.StaticSharedSize > 0, "StaticSharedSize", Twine(Facts.StaticSharedSize));
    if (Facts.MaxThreadsPerBlock)
      Set(true, "MaxThreadsPerBlock", Twine(*Facts.MaxThreadsPerBlock));
    Set(IsLowered, "Select", "::" + Namespace + "::select");

    std::vector<std::string> Wildcards;
    for (unsigned Index = 0; Index < Key.Closures; ++Index)
      Wildcards.push_back("class Closure" + std::to_string(Index));
    Out.append(
        Decided.Position,
        llvm::formatv("template <{0}> struct unwarp::Binding<unwarp::KernelNumber<{1}>, {2}> {{\n"
                      "  static constexpr size_t ParameterBytes = {3};\n"
                      "  static constexpr Kernel describe() {{\n"
                      "    return __extension__ Kernel{{{4}};\n"
                      "  }\n"
                      "};",
                      llvm::join(Wildcards, ", "), Number, Key.Type,
                      IsLowered ? parameterBytes(*Facts.Kernel) : 0, llvm::join(Fields, ", ")));
  }

  Keys KeyMaker;
  DecideKernel Decide;
  StubOptions Options;
  Edits &Out;
  bool HasLanes = false;
};

} // namespace

Verdict runOnFibers(const FunctionDecl &Kernel, RemarkKind Kind, StringRef Reason) {
  Verdict Decided;
  Decided.Name = kernelName(Kernel);
  Decided.Position = positionOf(Kernel.getLocation(), Kernel.getASTContext().getSourceManager());
  Decided.Reasons.push_back({Kind, Decided.Position, Reason.str(), {}});
  return Decided;
}

std::vector<Verdict> writeStubs(const ParsedFile &File, const Inventory &Declared,
                                const DeviceCode &Device, DecideKernel Decide, StubOptions Options,
                                Edits &Out) {
  llvm::MapVector<SourceLocation, KernelText> Texts;
  for (const FunctionDecl *Function : Declared.Functions)
    if (!Function->isTemplateInstantiation() &&
        executionSpaceOf(*Function, File) == ExecutionSpace::Kernel)
      Texts[Function->getBody()->getBeginLoc()].Written = Function;
  for (const KernelFacts &Facts : Device.Kernels)
    Texts[Facts.Kernel->getBody()->getBeginLoc()].Instances.push_back(&Facts);

  Binder Bindings(File, Declared, Decide, Options, Out);
  unsigned Number = 0;
  for (const KernelText &Text : llvm::make_second_range(Texts)) {
    StubWriter(File, Text, Out).write(++Number);
    Bindings.bind(Text, Number);
  }
  return std::move(Bindings.Verdicts);
}

} // namespace unwarp
