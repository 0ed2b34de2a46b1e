// The runtime's headers need the system's, which a program for NVRTC does not expect. Where the two
// want one name, macros give the headers another.
#include "Frontend/Dialect/Repairer.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unwarp {
namespace {

bool isOfSystem(SourceLocation At, const ParsedFile &File) {
  return At.isValid() && !File.isUserText(At) && !File.isInRuntime(At);
}

bool isSystemMacro(StringRef Name, const ParsedFile &File) {
  const Preprocessor &PP = File.compiler().getPreprocessor();
  const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
  return Macro && !Name.starts_with("__") && isOfSystem(Macro->getDefinitionLoc(), File);
}

/// The name that the declaration with the token introduces.
StringRef declaredName(unsigned At, ArrayRef<Token> Code) {
  if (!Code[declarationStart(Code, At)].is("template") || Code[At - 1].isOneOf("struct", "using"))
    return Code[At].Text;
  while (At + 2 < Code.size() && !Code[At + 2].isOneOf("{", ":", ";", "=", "("))
    ++At;
  return Code[At + 1].Text;
}

} // namespace

StringRef ownNameIn(const Complaint &Fault, const RepairRound &Round) {
  const ParsedFile &File = Round.File;
  const std::optional<unsigned> At = File.tokenAt(Fault.At);
  if (!Fault.IsError || !At || Round.Code[*At].Kind != TokenKind::Word)
    return {};
  if (Fault.At.isMacroID())
    return isSystemMacro(Round.Code[*At].Text, File) ? Round.Code[*At].Text : "";
  const bool Redeclares = llvm::any_of(Fault.Notes, [&](const Complaint &Note) {
    return isOfSystem(Note.At, File) &&
           llvm::is_contained<unsigned>(
               {diag::note_previous_definition, diag::note_previous_declaration,
                diag::note_previous_decl, diag::note_previous_use,
                diag::note_previous_builtin_declaration, diag::note_template_prev_declaration},
               Note.Id);
  });
  return Redeclares ? declaredName(*At, Round.Code) : "";
}

void hideSystemNames(ArrayRef<StringRef> Names, const RepairRound &Round) {
  std::string Rename, Restore, Hide;
  for (const StringRef Name : Names) {
    if (!isSystemMacro(Name, Round.File))
      Rename += llvm::formatv("#define {0} unwarp_system_{0}\n", Name);
    Restore += llvm::formatv("#pragma pop_macro(\"{0}\")\n", Name);
    Hide += llvm::formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n", Name);
  }
  bool IsFirst = true;
  for (const auto [Index, Next] : llvm::enumerate(Round.Code)) {
    if (Next.Kind != TokenKind::Lines || !Next.Text.contains("#include"))
      continue;
    if (const std::string &Before = std::exchange(IsFirst, false) ? Rename : Restore;
        !Before.empty())
      Round.Out.insertBefore(Index, Round.Strings.save(Before));
    Round.Out.addLineAfter(Index, Round.Strings.save(Hide));
  }
}

} // namespace unwarp
