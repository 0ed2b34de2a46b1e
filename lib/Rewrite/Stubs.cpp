#include "Rewrite/Stubs.h"

#include "Frontend/Sema/ExecutionSpaces.h"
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

} // namespace

std::vector<KernelText> kernelTexts(const ParsedFile &File, const Inventory &Declared,
                                    const DeviceCode &Device) {
  llvm::MapVector<SourceLocation, KernelText> Texts;
  for (const FunctionDecl *Function : Declared.Functions)
    if (!Function->isTemplateInstantiation() &&
        executionSpaceOf(*Function, File) == ExecutionSpace::Kernel)
      Texts[Function->getBody()->getBeginLoc()].Written = Function;
  for (const KernelFacts &Facts : Device.Kernels)
    Texts[Facts.Kernel->getBody()->getBeginLoc()].Instances.push_back(&Facts);
  std::vector<KernelText> Kernels;
  for (KernelText &Text : llvm::make_second_range(Texts)) {
    Text.Number = Kernels.size() + 1;
    Kernels.push_back(std::move(Text));
  }
  return Kernels;
}

void writeStubs(const ParsedFile &File, ArrayRef<KernelText> Kernels, Edits &Out) {
  for (const KernelText &Text : Kernels)
    StubWriter(File, Text, Out).write(Text.Number);
}

} // namespace unwarp
