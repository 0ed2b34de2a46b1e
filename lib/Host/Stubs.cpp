#include "Host/Keys.h"
#include "Host/Passes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unwarp {
namespace {

class StubWriter {
public:
  StubWriter(const ParsedFile &File, const FunctionDecl &Kernel, Edits &Out)
      : File(File), Kernel(Kernel), Out(Out) {}

  void write() {
    const std::optional<TokenRange> Body = bodyOf(Kernel, File);
    if (!Body)
      return;
    std::vector<std::string> Types, Values;
    for (const ParmVarDecl *Parameter : Kernel.parameters()) {
      const std::string Name = nameOf(*Parameter, Values.size());
      const std::string Dots = Parameter->isParameterPack() ? "..." : "";
      Types.push_back("decltype(" + Name + ")" + Dots);
      Values.push_back(Name + Dots);
    }
    unqualifyPacks();
    replaceBody(*Body,
                llvm::formatv(" ::unwarp::Stub<{0}, {1}, void({2})>::template launch<{3}>({4}); ",
                              familyOf(Kernel), keyInside(Kernel), llvm::join(Types, ", "), self(),
                              llvm::join(Values, ", ")),
                File, Out);
  }

private:
  /// g++ cannot take the address of a function with a pack whose elements have qualifiers.
  void unqualifyPacks() {
    for (const FunctionDecl *Declaration : Kernel.redecls())
      for (const ParmVarDecl *Parameter : Declaration->parameters())
        if (Parameter->isParameterPack())
          unqualify(*Parameter);
  }

  void unqualify(const ParmVarDecl &Parameter) {
    const ArrayRef<Token> Code = File.tokens();
    const unsigned First = File.tokenAt(Parameter.getBeginLoc()).value_or(0);
    size_t Angles = 0;
    for (unsigned At = File.tokenAt(Parameter.getLocation()).value_or(0); At-- > First;) {
      if (Code[At].closes())
        At = matchingBracket(Code, At).value_or(First);
      else if (Code[At].isOneOf(">", ">>"))
        Angles += Code[At].Text.size();
      else if (Angles > 0)
        Angles -= Code[At].is("<");
      else if (Code[At].isOneOf("*", "&", "&&"))
        return;
      else if (Code[At].isOneOf("const", "volatile", "__restrict", "__restrict__"))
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

  const ParsedFile &File;
  const FunctionDecl &Kernel;
  Edits &Out;
};

} // namespace

void writeStubs(View Host, Edits &Out) {
  for (const FunctionDecl *Kernel : Host.Declared.Kernels)
    if (!Kernel->isTemplateInstantiation())
      StubWriter(Host.File, *Kernel, Out).write();
}

} // namespace unwarp
