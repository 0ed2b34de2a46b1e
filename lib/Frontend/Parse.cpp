#include "Frontend/Parse.h"

#include "Frontend/Kernels.h"
#include "Frontend/Print.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using clang::SourceLocation;

namespace unwarp {
namespace {

/// Errors for what g++ accepts as an extension. They leave the kernels intact, so the host
/// compiler can be the judge.
bool isLeftToHostCompiler(unsigned Id) {
  using namespace clang::diag;
  return is_contained<unsigned>(
      {err_variable_object_no_init, err_goto_into_protected_scope, err_switch_into_protected_scope},
      Id);
}

/// Everyday names that C++17 added to `std`, as the global namespace would spell them. The space
/// keeps them apart from a colon before them.
constexpr StringRef GlobalNames[] = {
    " ::any",      " ::apply",   " ::beta",        " ::byte",     " ::clamp",    " ::data",
    " ::empty",    " ::expint",  " ::filesystem",  " ::gcd",      " ::hermite",  " ::invoke",
    " ::laguerre", " ::launder", " ::lcm",         " ::legendre", " ::optional", " ::reduce",
    " ::sample",   " ::size",    " ::string_view", " ::variant",  " ::visit"};

unsigned tokenContaining(unsigned Offset, const ParserText &Printed) {
  return upper_bound(Printed.Offsets, Offset) - Printed.Offsets.begin() - 1;
}

class Listener : public clang::DiagnosticConsumer {
public:
  Listener(Tokens &Code, const ParserText &Printed, const clang::CompilerInstance &Compiler,
           Diagnostics &Report)
      : Code(Code), Printed(Printed), Compiler(Compiler), Report(Report) {}

  DenseSet<SourceLocation> MissingReturns;
  /// The tokens were repaired, and later errors may only follow from the fault.
  bool MustParseAgain = false;

private:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    modernizeThrowList(Info);
    MustParseAgain |= preferGlobalName(Info);
    if (MustParseAgain)
      return;
    if (Level != clang::DiagnosticsEngine::Note) {
      const bool LacksReturn = Info.getID() == clang::diag::warn_falloff_nonvoid;
      IsShown = LacksReturn
                    ? MissingReturns.insert(Info.getLocation()).second
                    : Level >= clang::DiagnosticsEngine::Error &&
                          !isLeftToHostCompiler(Info.getID()) && !dropUsingDeclaration(Info);
    }
    if (!IsShown)
      return;
    SmallString<256> Message;
    Info.FormatDiagnostic(Message);
    const SourcePosition At = Info.hasSourceManager()
                                  ? positionOf(Info.getLocation(), Info.getSourceManager())
                                  : SourcePosition();
    if (Level == clang::DiagnosticsEngine::Note)
      Report.note(At, Message);
    else if (Level == clang::DiagnosticsEngine::Warning)
      Report.warning(At, Message);
    else
      Report.error(At, Message);
  }

  /// Older code is parsed as C++17, where `using namespace std` brings in rivals to its globals.
  bool preferGlobalName(const clang::Diagnostic &Info) {
    if (Info.getID() != clang::diag::err_ambiguous_reference || Report.failed())
      return false;
    Token *Name = tokenOf(Info);
    if (!Name)
      return false;
    const StringRef *Global =
        find_if(GlobalNames, [&](StringRef Spelling) { return Name->is(Spelling.ltrim(" :")); });
    const clang::ASTContext &Context = Compiler.getASTContext();
    if (Global == std::end(GlobalNames) ||
        Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name->Text)).empty())
      return false;
    Name->Text = *Global;
    return true;
  }

  /// `throw(A, B)` left the language with C++17, and becomes `noexcept(false)`.
  void modernizeThrowList(const clang::Diagnostic &Info) {
    Token *Throw =
        Info.getID() == clang::diag::ext_dynamic_exception_spec ? tokenOf(Info) : nullptr;
    if (!Throw)
      return;
    const unsigned Open = Throw - Code.data() + 1;
    const unsigned Close = matchingBracket(Code, Open).value_or(Open);
    Throw->Text = "noexcept";
    for (unsigned At = Open + 1; At < Close; ++At)
      Code[At].Text = At == Open + 1 ? "false" : "";
  }

  /// Null unless the diagnostic points into the user's text.
  Token *tokenOf(const clang::Diagnostic &Info) {
    const SourceLocation At = Info.getLocation();
    if (!At.isFileID() || !Info.getSourceManager().isWrittenInMainFile(At))
      return nullptr;
    return &Code[tokenContaining(Info.getSourceManager().getFileOffset(At), Printed)];
  }

  /// nvcc overlooks a `using ::name;` that names nothing until its template is instantiated, and
  /// Eigen relies on that.
  bool dropUsingDeclaration(const clang::Diagnostic &Info) {
    using namespace clang::diag;
    if (Info.getID() != err_no_member && Info.getID() != err_no_member_suggest)
      return false;
    const Token *Name = tokenOf(Info);
    if (!Name)
      return false;
    const unsigned First = declarationStart(Code, Name - Code.data());
    const MutableArrayRef<Token> Using = MutableArrayRef(Code).slice(First).take_front(4);
    if (Using.size() < 4 || !Using[0].is("using") || !Using[1].is("::") || !Using[3].is(";"))
      return false;
    for (Token &Part : Using)
      Part.For = Audience::Parser;
    return true;
  }

  Tokens &Code;
  const ParserText &Printed;
  const clang::CompilerInstance &Compiler;
  Diagnostics &Report;
  bool IsShown = false;
};

/// The tokens no longer ask who the compiler is, so Clang reads the system's headers as itself,
/// with its own versions of those that come with a compiler.
std::vector<std::string> parserArguments(const Environment &Around) {
  std::vector<std::string> Arguments{"-Wreturn-type", "-Wdynamic-exception-spec",
                                     "-Wno-error=dynamic-exception-spec",
                                     "-fconstexpr-steps=33554432"};
  for (const std::string &Folder : Around.HostDirs) {
    const bool IsCompilersOwn = sys::fs::exists(Folder + "/stddef.h");
    Arguments.insert(Arguments.end(), {"-isystem", IsCompilersOwn ? UNWARP_CLANG_HEADERS : Folder});
    if (IsCompilersOwn)
      Arguments.insert(Arguments.end(), {"-idirafter", Folder});
  }
  return Arguments;
}

} // namespace

struct ParsedFile::State {
  State(Tokens Code, const Environment &Around, Diagnostics &Report,
        std::shared_ptr<clang::CompilerInvocation> Invocation)
      : Code(std::move(Code)), Printed(printForParser(this->Code)), Around(Around),
        Heard(this->Code, Printed, Compiler, Report), Compiler(std::move(Invocation)) {}

  const clang::SourceManager &sources() const { return Compiler.getSourceManager(); }

  unsigned tokenAt(unsigned Offset) const { return tokenContaining(Offset, Printed); }

  Tokens Code;
  ParserText Printed;
  const Environment &Around;
  Listener Heard;
  clang::CompilerInstance Compiler;
  clang::SyntaxOnlyAction Action;
  DenseMap<clang::FileID, bool> RuntimeFiles;
};

ParsedFile::ParsedFile(std::unique_ptr<State> Parsed) : Parsed(std::move(Parsed)) {}
ParsedFile::~ParsedFile() { Parsed->Action.EndSourceFile(); }

std::unique_ptr<ParsedFile> ParsedFile::parse(Tokens Code, const Environment &Around,
                                              Diagnostics &Report) {
  std::shared_ptr<clang::CompilerInvocation> Invocation =
      makeInvocation(Around, parserArguments(Around));
  if (!Invocation)
    return nullptr;
  clang::PreprocessorOptions &Options = Invocation->getPreprocessorOpts();
  Options.Macros.clear();
  Options.Includes.clear();
  Options.MacroIncludes.clear();
  Options.addMacroDef("__UNWARP_PARSE__");

  auto Parsed = std::make_unique<State>(std::move(Code), Around, Report, std::move(Invocation));
  clang::CompilerInstance &Compiler = Parsed->Compiler;
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(&Parsed->Heard, /*ShouldOwnClient=*/false);
  const clang::FrontendInputFile Input(MemoryBufferRef(Parsed->Printed.Text, "<preprocessed>"),
                                       clang::Language::CXX);
  if (!Compiler.createTarget() || !Parsed->Action.BeginSourceFile(Compiler, Input))
    return nullptr;
  if (Error Failure = Parsed->Action.Execute())
    Report.error({}, toString(std::move(Failure)));
  std::unique_ptr<ParsedFile> File(new ParsedFile(std::move(Parsed)));
  if (Report.failed())
    return nullptr;
  if (!File->Parsed->Heard.MustParseAgain)
    return File;
  Tokens Repaired = std::move(File->Parsed->Code);
  File.reset();
  return parse(std::move(Repaired), Around, Report);
}

clang::ASTContext &ParsedFile::context() const { return Parsed->Compiler.getASTContext(); }

ArrayRef<Token> ParsedFile::tokens() const { return Parsed->Code; }

SourcePosition ParsedFile::position(SourceLocation Location) const {
  return positionOf(Location, Parsed->sources());
}

bool ParsedFile::isUserText(SourceLocation Location) const {
  const clang::SourceManager &Sources = Parsed->sources();
  return Location.isValid() && Sources.isWrittenInMainFile(Sources.getExpansionLoc(Location));
}

bool ParsedFile::isInRuntime(SourceLocation Location) const {
  const clang::SourceManager &Sources = Parsed->sources();
  if (Location.isInvalid())
    return false;
  const SourceLocation Written = Sources.getExpansionLoc(Location);
  const auto [Known, IsNew] = Parsed->RuntimeFiles.try_emplace(Sources.getFileID(Written));
  if (IsNew)
    Known->second = Parsed->Around.isRuntimeHeader(Sources.getFilename(Written));
  return Known->second;
}

std::optional<unsigned> ParsedFile::tokenAt(SourceLocation Location) const {
  if (!isUserText(Location))
    return std::nullopt;
  const clang::SourceManager &Sources = Parsed->sources();
  return Parsed->tokenAt(Sources.getFileOffset(Sources.getFileLoc(Location)));
}

std::optional<TokenRange> ParsedFile::tokensOf(clang::SourceRange Range) const {
  const clang::SourceManager &Sources = Parsed->sources();
  const clang::CharSourceRange Written = clang::Lexer::makeFileCharRange(
      clang::CharSourceRange::getTokenRange(Range), Sources, Parsed->Compiler.getLangOpts());
  if (Written.isInvalid() || !isUserText(Written.getBegin()))
    return std::nullopt;
  return TokenRange{Parsed->tokenAt(Sources.getFileOffset(Written.getBegin())),
                    Parsed->tokenAt(Sources.getFileOffset(Written.getEnd()) - 1)};
}

std::string ParsedFile::spell(TokenRange Range) const {
  return unwarp::spell(tokens().slice(Range.First, Range.Last + 1 - Range.First));
}

bool ParsedFile::lacksReturnAt(SourceLocation Brace) const {
  return Parsed->Heard.MissingReturns.contains(Brace);
}

} // namespace unwarp
