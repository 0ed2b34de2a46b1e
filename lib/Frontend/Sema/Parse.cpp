#include "Frontend/Sema/Parse.h"

#include "Frontend/Print.h"
#include "Frontend/Sema/Kernels.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using clang::SourceLocation;

namespace unwarp {
namespace {

Complaint describeComplaint(const clang::Diagnostic &Info) {
  Complaint Made;
  Made.Id = Info.getID();
  Made.At = Info.getLocation();
  SmallString<256> Message;
  Info.FormatDiagnostic(Message);
  Made.Message = Message.str();
  for (const clang::CharSourceRange &Range : Info.getRanges())
    Made.Ranges.push_back(Range.getAsRange());
  if (Made.Ranges.empty() && Info.getNumFixItHints() > 0)
    Made.Ranges.push_back(Info.getFixItHint(0).RemoveRange.getAsRange());
  for (unsigned Index = 0; Index < Info.getNumArgs(); ++Index) {
    using enum clang::DiagnosticsEngine::ArgumentKind;
    const auto Pointer = [&] { return std::bit_cast<void *>(Info.getRawArg(Index)); };
    if (Info.getArgKind(Index) == ak_qualtype)
      Made.Types.push_back(Pointer());
    else if (Info.getArgKind(Index) == ak_nameddecl)
      Made.Names.push_back(static_cast<const clang::NamedDecl *>(Pointer()));
  }
  return Made;
}

class Listener : public clang::DiagnosticConsumer {
public:
  std::vector<Complaint> Complaints;
  DenseSet<SourceLocation> MissingReturns;

private:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    if (Level == clang::DiagnosticsEngine::Note) {
      if (KeptLast && Info.getID() == clang::diag::note_constexpr_unscoped_enum_out_of_range &&
          !Info.getSourceManager().isWrittenInMainFile(
              Info.getSourceManager().getExpansionLoc(Complaints.back().At)))
        forgiveLast(Info);
      if (KeptLast)
        Complaints.back().Notes.push_back(describeComplaint(Info));
      return;
    }
    // Each instantiation of a template would say it again.
    KeptLast = Info.getID() != clang::diag::warn_falloff_nonvoid ||
               MissingReturns.insert(Info.getLocation()).second;
    if (!KeptLast)
      return;
    Complaints.push_back(describeComplaint(Info));
    Complaints.back().IsError = Level >= clang::DiagnosticsEngine::Error;
  }

  /// Boost declares the neighbours of each enumerator, and never uses those that are out of range.
  void forgiveLast(const clang::Diagnostic &Info) {
    Complaints.pop_back();
    KeptLast = false;
    // After an error, Clang would no longer look for missing returns.
    const_cast<clang::DiagnosticsEngine *>(Info.getDiags())->Reset(/*soft=*/true);
  }

  bool KeptLast = false;
};

/// In `char name[N] = "ab"`, Clang gives the literal the array's type, though all instantiations
/// share it.
void copyStringInitializers(const clang::FunctionDecl &Instantiation) {
  const clang::ASTContext &Context = Instantiation.getASTContext();
  for (clang::Decl *Local : Instantiation.decls()) {
    auto *Array = dyn_cast<clang::VarDecl>(Local);
    if (!Array || !Array->hasInit() || !Array->getType()->isConstantArrayType())
      continue;
    clang::Stmt **Slot = Array->getInitAddress();
    if (auto *List = dyn_cast<clang::InitListExpr>(*Slot); List && List->isStringLiteralInit())
      Slot = &*List->children().begin();
    auto *Shared = dyn_cast<clang::StringLiteral>(*Slot);
    if (!Shared)
      continue;
    auto *Own = clang::StringLiteral::Create(Context, Shared->getBytes(), Shared->getKind(), false,
                                             Shared->getType(), Shared->getBeginLoc());
    Own->setValueKind(Shared->getValueKind());
    *Slot = Own;
    const clang::QualType Character = Context.getBaseElementType(Shared->getType());
    Shared->setType(Context.getStringLiteralArrayType(Character, Shared->getLength()));
  }
}

class Recorder : public clang::ASTConsumer {
public:
  explicit Recorder(std::vector<clang::Decl *> &Definitions) : Definitions(Definitions) {}

private:
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override {
    for (clang::Decl *Declared : Group)
      record(*Declared);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *Variable) override {
    record(*Variable);
  }
  void HandleVTable(clang::CXXRecordDecl *Class) override { Definitions.push_back(Class); }

  bool shouldSkipFunctionBody(clang::Decl *Declared) override {
    const clang::FunctionDecl *Function = Declared->getAsFunction();
    if (!Function || isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(Function))
      return false;
    // Only as a template can a header's function lead back to the user's text.
    const clang::SourceManager &Sources = Function->getASTContext().getSourceManager();
    return saysDeviceOnly(*Function) ||
           (!Function->isTemplated() &&
            !Sources.isWrittenInMainFile(Sources.getExpansionLoc(Function->getLocation())));
  }

  void record(clang::Decl &Declared) {
    if (const auto *Function = dyn_cast<clang::FunctionDecl>(&Declared);
        Function && Function->isTemplateInstantiation())
      copyStringInitializers(*Function);
    if (isa<clang::FunctionDecl, clang::VarDecl>(Declared))
      Definitions.push_back(&Declared);
    else if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::CXXRecordDecl>(Declared) &&
             !Declared.isTemplated())
      for (clang::Decl *Inner : cast<clang::DeclContext>(Declared).decls())
        record(*Inner);
  }

  std::vector<clang::Decl *> &Definitions;
};

class DelayPragma : public clang::PragmaHandler {
public:
  explicit DelayPragma(clang::LangOptions &Language)
      : PragmaHandler("unwarp_delay"), Language(Language) {}
  void HandlePragma(clang::Preprocessor &, clang::PragmaIntroducer, clang::Token &) override {
    Language.DelayedTemplateParsing ^= 1;
  }

private:
  clang::LangOptions &Language;
};

class RecordingAction : public clang::ASTFrontendAction {
public:
  std::vector<clang::Decl *> Definitions;

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &Compiler,
                                                        StringRef) override {
    Compiler.getPreprocessor().AddPragmaHandler(new DelayPragma(Compiler.getLangOpts()));
    return std::make_unique<Recorder>(Definitions);
  }
};

/// The tokens no longer ask who the compiler is, so Clang reads the system's headers as itself,
/// with its own versions of those that come with a compiler.
std::vector<std::string> parserArguments(const Environment &Around, ArrayRef<StringRef> Warnings) {
  // Errors that will be repaired count towards the limit too.
  std::vector<std::string> Arguments{"-Wreturn-type", "-ferror-limit=1000",
                                     "-fconstexpr-steps=33554432"};
  // The fallback is generated from this AST, which records these.
  append_values(Arguments, "-fPIC", "-fwrapv", "-fno-math-errno", "-fcheck-new");
  for (const StringRef Warning : Warnings)
    append_values(Arguments, "-W" + Warning.str(), "-Wno-error=" + Warning.str());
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
  State(Tokens Code, const Environment &Around,
        std::shared_ptr<clang::CompilerInvocation> Invocation)
      : Code(std::move(Code)), Printed(printForParser(this->Code)), Around(Around),
        Compiler(std::move(Invocation)) {}

  const clang::SourceManager &sources() const { return Compiler.getSourceManager(); }

  unsigned tokenAt(unsigned Offset) const {
    return upper_bound(Printed.Offsets, Offset) - Printed.Offsets.begin() - 1;
  }

  Tokens Code;
  ParserText Printed;
  const Environment Around;
  Listener Heard;
  clang::CompilerInstance Compiler;
  RecordingAction Action;
  DenseMap<clang::FileID, bool> RuntimeFiles;
};

ParsedFile::ParsedFile(std::unique_ptr<State> Parsed) : Parsed(std::move(Parsed)) {}
ParsedFile::~ParsedFile() { Parsed->Action.EndSourceFile(); }

std::unique_ptr<ParsedFile> ParsedFile::parse(Tokens Code, const Environment &Around,
                                              ArrayRef<StringRef> Warnings) {
  std::shared_ptr<clang::CompilerInvocation> Invocation =
      makeInvocation(Around, parserArguments(Around, Warnings));
  if (!Invocation)
    return nullptr;
  clang::PreprocessorOptions &Options = Invocation->getPreprocessorOpts();
  llvm::erase_if(Options.Macros, [](const auto &Macro) {
    return !StringRef(Macro.first).starts_with("__CUDA_ARCH__=");
  });
  Options.Includes.clear();
  Options.MacroIncludes.clear();
  Options.addMacroDef("__UNWARP_PARSE__");
  Invocation->getFrontendOpts().SkipFunctionBodies = !Around.Arch && !Around.Emulation;

  auto Parsed = std::make_unique<State>(std::move(Code), Around, std::move(Invocation));
  clang::CompilerInstance &Compiler = Parsed->Compiler;
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(&Parsed->Heard, /*ShouldOwnClient=*/false);
  const clang::FrontendInputFile Input(MemoryBufferRef(Parsed->Printed.Text, "<preprocessed>"),
                                       clang::Language::CXX);
  if (!Compiler.createTarget() || !Parsed->Action.BeginSourceFile(Compiler, Input))
    return nullptr;
  std::unique_ptr<ParsedFile> File(new ParsedFile(std::move(Parsed)));
  return errorToBool(File->Parsed->Action.Execute()) ? nullptr : std::move(File);
}

ArrayRef<Complaint> ParsedFile::complaints() const { return Parsed->Heard.Complaints; }

clang::ASTContext &ParsedFile::context() const { return Parsed->Compiler.getASTContext(); }

clang::CompilerInstance &ParsedFile::compiler() const { return Parsed->Compiler; }

const Environment &ParsedFile::environment() const { return Parsed->Around; }

ArrayRef<clang::Decl *> ParsedFile::definitions() const { return Parsed->Action.Definitions; }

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
