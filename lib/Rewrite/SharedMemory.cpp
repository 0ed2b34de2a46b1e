// A `__shared__` declaration turns into a typedef of the same name, so that scopes, lambdas and
// jumps treat the name as before. See UNWARP_SHARED in <unwarp/kernel.h>.
#include "Rewrite/Names.h"
#include "Rewrite/Passes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unwarp {
namespace {

/// One declarator, with all its instantiations.
struct SharedName {
  const VarDecl *Variable = nullptr;
  /// The strictest that was asked for.
  int64_t Alignment = 1;
  /// Empty if the typedef has the variable's name.
  std::string Type;
  std::string Tag;
};

/// Whether a jump could pass over an initialization in the variable's function.
bool mayBeJumpedOver(const VarDecl &Variable) {
  bool HasTarget = false;
  if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Variable.getLexicalDeclContext()))
    forEachStatement(*Function, [&](const Stmt &Statement) {
      HasTarget |= isa<LabelStmt, SwitchCase>(Statement);
    });
  return HasTarget;
}

std::string objectOf(const SharedName &Name, StringRef Type) {
  if (Name.Variable->hasExternalStorage())
    return llvm::formatv("UNWARP_DYNAMIC_SHARED({0})", Type);
  return llvm::formatv("UNWARP_SHARED({0}, {1}{2})", Type,
                       Speller().scope(*Name.Variable->getDeclContext()).value_or(""), Name.Tag);
}

class SharedEditor {
public:
  SharedEditor(const ParsedFile &File, Edits &Out) : File(File), Code(File.tokens()), Out(Out) {}

  void declare(SharedName &Name, bool ForDebugger) {
    const VarDecl &Variable = *Name.Variable;
    const std::optional<unsigned> Begin = File.tokenAt(Variable.getBeginLoc());
    const std::optional<unsigned> Identifier = File.tokenAt(Variable.getLocation());
    if (!Begin || !Identifier)
      return;
    const unsigned End = makeTypedef(*Begin);
    Name.Tag = llvm::formatv("Shared{0}_{1}", ++Count, Variable.getName());
    if (!Variable.hasExternalStorage())
      Out.insertAfter(End, llvm::formatv(" UNWARP_SHARED_TAG({0}, \"{1}\", {2});", Name.Tag,
                                         Variable.getName(), Name.Alignment));
    if (!Variable.getIdentifier()) {
      Name.Type = Name.Tag + "type";
      Out.insertBefore(End, " " + Name.Type);
    } else if (ForDebugger && Variable.isLocalVarDecl() && !mayBeJumpedOver(Variable)) {
      // The name goes to a variable that only a debugger will use.
      Name.Type = Name.Tag + "_type";
      Out.replace(*Identifier, Name.Type);
      const bool Decays = Variable.getType()->isIncompleteArrayType();
      Out.insertAfter(End, llvm::formatv(" auto {0}{1} = {2};", Decays ? "*" : "&",
                                         Variable.getName(), objectOf(Name, Name.Type)));
    }
  }

  void use(const SharedName &Name, const DeclRefExpr &Use) {
    const std::optional<TokenRange> Range = File.tokensOf(Use.getSourceRange());
    if (!Range)
      return;
    const std::string Written = File.spell(*Range);
    const std::string Type =
        Name.Type.empty()
            ? Written
            : Speller().scope(*Name.Variable->getLexicalDeclContext()).value_or("") + Name.Type;
    for (unsigned Qualifier = Range->First; Qualifier < Range->Last; ++Qualifier)
      Out.replace(Qualifier, "");
    const StringRef Last = Code[Range->Last].Text;
    if (!Name.Variable->getIdentifier())
      Out.replace(Range->Last, objectOf(Name, Type) + "." + Last);
    else if (Code[Range->First - 2].is("decltype") && Code[Range->Last + 1].is(")"))
      Out.replace(Range->Last, "::unwarp::Sample<" + Type + ">::Object");
    else
      Out.replace(Range->Last, objectOf(Name, Type));
  }

private:
  /// Returns the index of the declaration's semicolon.
  unsigned makeTypedef(unsigned Begin) {
    unsigned At = declarationStart(Code, Begin);
    bool IsMarked = false;
    for (; At + 1 < Code.size() && !Code[At].is(";"); ++At) {
      if (Code[At].isOneOf("static", "extern", "inline") ||
          (Code[At].Kind == TokenKind::Literal && Code[At - 1].is("extern"))) {
        Out.replace(At, "");
      } else if (Code[At].is("alignas")) {
        const unsigned Close = matchingBracket(Code, At + 1).value_or(At);
        while (At < Close)
          Out.replace(At++, "");
        Out.replace(At, "");
      } else if (At >= Begin && !Code[At].is("[") && !std::exchange(IsMarked, true)) {
        Out.insertBefore(At, "typedef ");
      }
      if (Code[At].opens())
        At = matchingBracket(Code, At).value_or(At);
    }
    return At;
  }

  const ParsedFile &File;
  ArrayRef<Token> Code;
  Edits &Out;
  unsigned Count = 0;
};

} // namespace

void placeSharedVariables(const ParsedFile &File, const Inventory &Declared, bool ForDebugger,
                          Edits &Out) {
  llvm::MapVector<SourceLocation, SharedName> Names;
  for (const VarDecl *Variable : Declared.Variables) {
    if (memorySpaceOf(*Variable) != MemorySpace::Shared)
      continue;
    SharedName &Name = Names[Variable->getLocation()];
    Name.Variable = Variable;
    if (Variable->hasAttr<AlignedAttr>() && !Variable->isTemplated())
      Name.Alignment =
          std::max(Name.Alignment, File.context().getDeclAlign(Variable).getQuantity());
  }
  SharedEditor Editor(File, Out);
  for (SharedName &Name : llvm::make_second_range(Names))
    Editor.declare(Name, ForDebugger);
  for (const DeclRefExpr *Use : Declared.SharedUses)
    if (const auto *Known = Names.find(Use->getDecl()->getLocation()); Known != Names.end())
      Editor.use(Known->second, *Use);
}

} // namespace unwarp
