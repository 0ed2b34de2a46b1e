#include "Frontend/Preprocess/Preprocess.h"

#include "Frontend/Preprocess/CudaSpotter.h"
#include "Frontend/Preprocess/FeatureTests.h"
#include "Frontend/Preprocess/TokenRecorder.h"
#include "Frontend/Sema/Kernels.h"
#include "Support/Sources.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;
using clang::IdentifierInfo;
using clang::MacroDefinition;
using clang::MacroInfo;
using clang::SourceLocation;

namespace unwarp {
namespace {

/// A few lines of macros can expand to more than any memory holds.
constexpr size_t MaxTokens = 20'000'000;

using FileSet = std::set<sys::fs::UniqueID>;

/// What one run of the preprocessor is given, and what it adds to.
struct Job {
  const PreprocessRequest &Request;
  const Environment &Around;
  UniqueStringSaver &Strings;
  Diagnostics &Report;
  /// System headers that need translating, and those that lead to them.
  FileSet &Inlined;
  Preprocessed Result;
};

std::string definitionOf(const IdentifierInfo &Name, const MacroInfo &Macro,
                         const clang::Preprocessor &PP) {
  std::string Text = "#define " + Name.getName().str();
  if (Macro.isFunctionLike()) {
    SmallVector<StringRef> Parameters;
    for (const IdentifierInfo *Parameter : Macro.params())
      Parameters.push_back(Parameter->isStr("__VA_ARGS__") ? "" : Parameter->getName());
    Text += "(" + join(Parameters, ", ") + (Macro.isVariadic() ? "...)" : ")");
  }
  for (const clang::Token &Part : Macro.tokens())
    Text +=
        (Part.hasLeadingSpace() || &Part == Macro.tokens_begin() ? " " : "") + PP.getSpelling(Part);
  return Text + "\n";
}

/// Whether a system header's macro must reach the output unexpanded: because it would expand
/// again there, or because each compiler defines it in its own terms.
bool mustStayUnexpanded(const IdentifierInfo &Name, const MacroInfo &Macro, StringRef Header) {
  if (Header.ends_with("intrin.h"))
    return Macro.isFunctionLike() || Name.getName().starts_with_insensitive("_mm");
  if (Header.ends_with("/host_defines.h"))
    return Name.getName().starts_with("__");
  return any_of(Macro.tokens(),
                [&](const clang::Token &Part) { return Part.getIdentifierInfo() == &Name; });
}

/// Whether a system header's macro looks like one of our variables, as `I` and X11's `Status` do.
bool looksLikeVariable(StringRef Macro) {
  return isUpper(Macro.front()) && !Macro.contains('_') && (Macro.size() == 1 || isLower(Macro[1]));
}

/// Who needs a pragma. The rest are hints for a GPU compiler, or have already had their effect.
std::optional<Audience> audienceOfPragma(StringRef Text) {
  const auto [First, Rest] = getToken(Text, " \t(");
  const StringRef Second = getToken(Rest, " \t(").first;
  if (First == "pack" || First == "ms_struct")
    return Audience::Both;
  if (is_contained({"weak", "STDC", "redefine_extname"}, First))
    return Audience::Output;
  if ((First == "GCC" || First == "clang") &&
      is_contained({"diagnostic", "visibility", "push_options", "pop_options", "optimize", "target",
                    "ivdep", "attribute", "fp"},
                   Second))
    return Audience::Output;
  return std::nullopt;
}

/// Follows the preprocessor in and out of the headers that stay `#include` lines ("kept" ones),
/// and sees to it that each finds the same macros in the output as it does now.
class Flattener : public clang::PPCallbacks {
public:
  Flattener(clang::Preprocessor &PP, Job &Work)
      : PP(PP), Sources(PP.getSourceManager()), Work(Work), Recorder(PP, Work.Strings),
        Features(PP, Work.Around), Arch(PP.getIdentifierInfo("__CUDA_ARCH__")) {}

  void run() {
    for (const StringRef Name : {"__DATE__", "__TIME__", "__TIMESTAMP__"})
      PP.getMacroInfo(PP.getIdentifierInfo(Name))->DisableMacro();
    Recorder.addLines(join(Work.Request.Identity, "\n"), {});
    PP.EnterMainSourceFile();
    clang::Token Lexed;
    for (PP.Lex(Lexed); Lexed.isNot(clang::tok::eof); PP.Lex(Lexed)) {
      if (Lexed.is(clang::tok::annot_embed))
        Work.Report.error(positionOf(Lexed.getLocation(), Sources), "#embed is not supported");
      while (Lexed.is(clang::tok::hash) && Lexed.getLocation().isMacroID())
        takeExpandedPragma(Lexed);
      if (Lexed.is(clang::tok::eof))
        break;
      if (Lexed.isAnnotation())
        continue;
      if (inKeptHeader())
        inspectKept(Lexed);
      else
        Recorder.add(Lexed);
      if (Recorder.size() > MaxTokens) {
        Work.Report.error(Recorder.take().back().position(),
                          "the file expands to more than " + Twine(MaxTokens) + " tokens");
        return;
      }
    }
    Work.Result.Code = Recorder.take();
  }

  void addOpenMPPragma(SourceLocation At) {
    std::string Text = "#pragma omp";
    clang::Token Lexed;
    for (PP.Lex(Lexed); Lexed.isNot(clang::tok::eod); PP.Lex(Lexed))
      Text += " " + PP.getSpelling(Lexed);
    if (Work.Around.OpenMP && !inKeptHeader())
      Recorder.addLines(Text, At, Audience::Output);
  }

private:
  struct OpenFile {
    clang::OptionalFileEntryRef Entry;
    bool Kept = false, OfRuntime = false;
    /// It is in one of the host compiler's own folders.
    bool OfHost = false;
    /// It is, or was included by way of, one of the runtime's headers.
    bool UnderRuntime = false;
    /// The same, and kept. The user's macros count there only in conditions.
    bool Shielded = false;
    /// It is, or was included by way of, a bundled header.
    bool UnderBundled = false;
    CudaSpotter Spotter{};
  };

  /// nvcc reads the preprocessor's output again, and so finds a `#pragma` that a macro expands to.
  /// Leaves `Lexed` at the token after its line.
  void takeExpandedPragma(clang::Token &Lexed) {
    const SourceLocation At = Lexed.getLocation();
    std::string Text;
    for (PP.Lex(Lexed); Lexed.isNot(clang::tok::eof) && !Lexed.isAtStartOfLine(); PP.Lex(Lexed))
      Text += (Lexed.hasLeadingSpace() ? " " : "") + PP.getSpelling(Lexed);
    StringRef Pragma = StringRef(Text).ltrim();
    if (!Pragma.consume_front("pragma"))
      Work.Report.error(positionOf(At, Sources), "a macro can expand to no directive but #pragma");
    else if (inKeptHeader())
      inlineOpenHeaders();
    else if (const std::optional<Audience> For = audienceOfPragma(Pragma.trim()))
      Recorder.addLines("#pragma" + Pragma, At, *For);
  }

  bool inKeptHeader() const { return !Open.empty() && Open.back().Kept; }
  bool inShieldedHeader() const { return !Open.empty() && Open.back().Shielded; }
  bool underBundledHeader() const { return !Open.empty() && Open.back().UnderBundled; }

  void InclusionDirective(SourceLocation Hash, const clang::Token &Directive, StringRef Name, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef File,
                          StringRef SearchPath, StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind Kind) override {
    if (!File)
      return;
    if (inKeptHeader()) {
      // The output has no guard to keep the compiler from reading an inlined header again.
      if (Flattened.contains(File->getUniqueID()) || Work.Inlined.contains(File->getUniqueID()) ||
          Work.Around.isBundledHeader(File->getName()))
        inlineOpenHeaders();
      return;
    }
    const StringRef Path = File->getName();
    const bool IsBundled = Work.Around.isBundledHeader(Path);
    if (IsBundled && Work.Result.FirstBundled.empty())
      Work.Result.FirstBundled = Path;
    Work.Result.HasOwnLibrary |=
        !IsBundled && (Name.starts_with("cub/") || Name.starts_with("thrust/"));
    const bool IsSystem = clang::SrcMgr::isSystem(Kind);
    // A library that needs translating is translated whole, which saves reading it again and again.
    const bool IsOfTranslatedLibrary =
        IsBundled || (Sources.isInSystemHeader(Hash) && Open.back().Entry);
    NextIsKept = ((IsSystem && !IsOfTranslatedLibrary) || Work.Around.isHostHeader(Path) ||
                  Work.Around.isRuntimeHeader(Path)) &&
                 !Work.Inlined.contains(File->getUniqueID());
    if (!NextIsKept)
      return;
    const bool IsOnSearchPath = (IsSystem && !Sources.isInSystemHeader(Hash)) ||
                                SearchPath == Work.Around.RuntimeDir ||
                                is_contained(Work.Around.HostDirs, SearchPath);
    SmallString<128> Absolute(Path);
    std::ignore = sys::fs::make_absolute(Absolute);
    const bool ByName = IsOnSearchPath && Directive.getIdentifierInfo()->isStr("include");
    IncludeLine = Recorder.addLines(ByName ? "#include <" + Name.str() + ">"
                                           : "#include \"" + Absolute.str().str() + "\"",
                                    Hash);
    // An installed library may use nvcc's own pragmas.
    if (!IsSystem)
      Recorder.silence(IncludeLine);
  }

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID,
                        SourceLocation) override {
    const bool WasKept = inKeptHeader(), WasShielded = inShieldedHeader(),
               WasBundled = underBundledHeader();
    if (Reason == LexedFileChangeReason::EnterFile)
      enter(Sources.getFileEntryRefForID(File), clang::SrcMgr::isSystem(Kind));
    else
      Open.pop_back();
    if (WasShielded != inShieldedHeader() || WasBundled != underBundledHeader())
      hideOwnMacros();
    if (WasKept != inKeptHeader())
      Features.answerForHost(WasKept);
    if (WasKept && !inKeptHeader())
      endKeptHeader();
  }

  /// A user's `#define N 100` is not meant for a template parameter in CUDA's libraries. In the
  /// runtime's headers, a macro's arguments may not even add up.
  void hideOwnMacros() {
    for (const auto &[Name, Macro] : OwnMacros) {
      const bool Hides = (inShieldedHeader() && Macro->isFunctionLike()) ||
                         (underBundledHeader() && isUpper(Name.front()) && !Name.contains('_'));
      if (Hides == Macro->isEnabled())
        Hides ? Macro->DisableMacro() : Macro->EnableMacro();
    }
  }

  void enter(clang::OptionalFileEntryRef Entry, bool IsSystem) {
    OpenFile Entered{Entry, std::exchange(NextIsKept, false) || inKeptHeader()};
    if (Entry) {
      Entered.OfRuntime = Work.Around.isRuntimeHeader(Entry->getName());
      Entered.OfHost =
          (inKeptHeader() && Open.back().OfHost) || Work.Around.isHostHeader(Entry->getName());
      Entered.UnderRuntime = Entered.OfRuntime || (!Open.empty() && Open.back().UnderRuntime);
      Entered.Shielded = Entered.Kept && Entered.UnderRuntime;
      Entered.UnderBundled = underBundledHeader() || Work.Around.isBundledHeader(Entry->getName());
      if (!Entered.Kept)
        Flattened.insert(Entry->getUniqueID());
      if (Read.insert(Entry->getName()).second)
        (IsSystem ? Work.Result.SystemFiles : Work.Result.UserFiles)
            .push_back(Entry->getName().str());
    }
    Open.push_back(Entered);
  }

  void FileSkipped(const clang::FileEntryRef &, const clang::Token &,
                   clang::SrcMgr::CharacteristicKind) override {
    NextIsKept = false;
  }

  /// Defines the user's macros that the header looked at before its `#include`, and no longer.
  void endKeptHeader() {
    std::string Before, After;
    for (const auto &[Name, Macro] : Consulted) {
      Before += definitionOf(*Name, *Macro, PP);
      if (PP.getMacroInfo(Name) == Macro)
        After += "#undef " + Name->getName().str() + "\n";
    }
    for (const StringRef Name : Intruders.takeVector()) {
      Before += ("#pragma push_macro(\"" + Name + "\")\n#undef " + Name + "\n").str();
      After += ("#pragma pop_macro(\"" + Name + "\")\n").str();
    }
    Consulted.clear();
    if (!Before.empty())
      Recorder.prependLines(IncludeLine, Before);
    if (!After.empty())
      Recorder.addLines(After, {});
  }

  void inspectKept(const clang::Token &Lexed) {
    OpenFile &File = Open.back();
    if (!File.UnderRuntime && File.Spotter.needsTranslating(Lexed, /*IsInstalled=*/File.OfHost))
      inlineOpenHeaders();
  }

  void inlineOpenHeaders() {
    if (Open.back().UnderRuntime)
      return;
    for (const OpenFile &File : Open)
      if (File.Kept && File.Entry)
        Work.Inlined.insert(File.Entry->getUniqueID());
  }

  bool isUsers(const MacroInfo *Macro) const {
    return Macro && !Macro->isBuiltinMacro() && !InOutput.contains(Macro);
  }

  void MacroDefined(const clang::Token &Name, const clang::MacroDirective *Directive) override {
    auto *Macro = const_cast<MacroInfo *>(Directive->getMacroInfo());
    const SourceLocation At = Name.getLocation();
    if (inKeptHeader() || Sources.isWrittenInBuiltinFile(At)) {
      InOutput.insert(Macro);
      if (mustStayUnexpanded(*Name.getIdentifierInfo(), *Macro, Sources.getFilename(At)))
        Macro->DisableMacro();
      return;
    }
    if (const StringRef Word = Name.getIdentifierInfo()->getName();
        !Word.starts_with("_") && !underBundledHeader())
      OwnMacros.emplace_back(Word, Macro);
    const clang::MacroDirective *Earlier = Directive->getPrevious();
    const MacroInfo *Replaced = Earlier && Earlier->isDefined() ? Earlier->getMacroInfo() : nullptr;
    if (InOutput.contains(Replaced) && Replaced->isEnabled() &&
        Macro->isIdenticalTo(*Replaced, PP, /*Syntactically=*/true))
      InOutput.insert(Macro);
    else
      undefineInOutput(Name, Replaced);
  }

  void MacroUndefined(const clang::Token &Name, const MacroDefinition &Definition,
                      const clang::MacroDirective *) override {
    if (!inKeptHeader())
      undefineInOutput(Name, Definition.getMacroInfo());
  }

  void undefineInOutput(const clang::Token &Name, const MacroInfo *Macro) {
    if (Macro && InOutput.erase(Macro))
      Recorder.addLines("#undef " + Name.getIdentifierInfo()->getName(), Name.getLocation());
  }

  void consult(const clang::Token &Name, const MacroDefinition &Definition) {
    if (Name.getIdentifierInfo() == Arch)
      Work.Result.TestsArch = true;
    // A stand-in for `__has_feature` must not replace the parser's own.
    else if (inKeptHeader() && isUsers(Definition.getMacroInfo()) &&
             !Name.getIdentifierInfo()->getName().starts_with("__has_"))
      Consulted.insert({Name.getIdentifierInfo(), Definition.getMacroInfo()});
  }

  void MacroExpands(const clang::Token &Name, const MacroDefinition &Definition, clang::SourceRange,
                    const clang::MacroArgs *Arguments) override {
    Features.prepare(Name, *Definition.getMacroInfo(), Arguments);
    if (!inShieldedHeader() || PP.isParsingIfOrElifDirective() ||
        Name.getIdentifierInfo() == Arch ||
        (!Open.back().OfRuntime && Name.getIdentifierInfo()->getName().starts_with("_")))
      consult(Name, Definition);
    const MacroInfo *Macro = Definition.getMacroInfo();
    if (const StringRef Word = Name.getIdentifierInfo()->getName();
        inShieldedHeader() && looksLikeVariable(Word) && !isUsers(Macro) &&
        !Work.Around.isRuntimeHeader(Sources.getFilename(Macro->getDefinitionLoc())))
      Intruders.insert(Word);
    if (inKeptHeader())
      return;
    const SourceLocation At = Name.getLocation();
    if (isUsers(Macro) || Macro->isBuiltinMacro())
      Recorder.requireExpansion(Sources.getExpansionLoc(At));
    else if (At.isFileID() && Macro->isObjectLike() &&
             !Sources.isWrittenInBuiltinFile(Macro->getDefinitionLoc()))
      Recorder.preferName(At);
  }

  void Defined(const clang::Token &Name, const MacroDefinition &Definition,
               clang::SourceRange) override {
    consult(Name, Definition);
  }
  void Ifdef(SourceLocation, const clang::Token &Name, const MacroDefinition &Macro) override {
    consult(Name, Macro);
  }
  void Ifndef(SourceLocation, const clang::Token &Name, const MacroDefinition &Macro) override {
    consult(Name, Macro);
  }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;
  void Elifdef(SourceLocation, const clang::Token &Name, const MacroDefinition &Macro) override {
    consult(Name, Macro);
  }
  void Elifndef(SourceLocation, const clang::Token &Name, const MacroDefinition &Macro) override {
    consult(Name, Macro);
  }

  /// Reads ahead in the text, since Clang's own handlers drop what they do not understand.
  void PragmaDirective(SourceLocation At, clang::PragmaIntroducerKind) override {
    const auto *Reader = static_cast<const clang::Lexer *>(PP.getCurrentLexer());
    if (inKeptHeader() || !Reader)
      return;
    const char *Start = Reader->getBufferLocation();
    std::string Text;
    for (StringRef Line : split(StringRef(Start, Reader->getBuffer().end() - Start), '\n')) {
      Line = Line.rtrim('\r');
      const bool Continues = Line.consume_back("\\");
      Text += Line;
      if (!Continues)
        break;
    }
    const StringRef Pragma = StringRef(Text).split("//").first.split("/*").first.trim();
    if (const std::optional<Audience> For = audienceOfPragma(Pragma))
      Recorder.addLines("#pragma " + Pragma, At, *For);
  }

  clang::Preprocessor &PP;
  const clang::SourceManager &Sources;
  Job &Work;
  TokenRecorder Recorder;
  FeatureTests Features;
  IdentifierInfo *Arch;
  std::vector<OpenFile> Open;
  StringSet<> Read;
  /// The files whose text is among the tokens.
  FileSet Flattened;
  bool NextIsKept = false;
  size_t IncludeLine = 0;
  /// The macros that the host compiler or a kept header will define in the output too.
  DenseSet<const MacroInfo *> InOutput;
  /// The user's macros, apart from those with reserved names.
  std::vector<std::pair<StringRef, MacroInfo *>> OwnMacros;
  /// The system's macros that the current kept header must not see.
  SetVector<StringRef> Intruders;
  MapVector<const IdentifierInfo *, const MacroInfo *> Consulted;
};

/// OpenMP's are the only pragmas in which macros expand.
class OpenMPPragma : public clang::PragmaHandler {
public:
  explicit OpenMPPragma(Flattener &Owner) : PragmaHandler("omp"), Owner(Owner) {}
  void HandlePragma(clang::Preprocessor &, clang::PragmaIntroducer Introducer,
                    clang::Token &) override {
    Owner.addOpenMPPragma(Introducer.Loc);
  }

private:
  Flattener &Owner;
};

class FlattenAction : public clang::PreprocessorFrontendAction {
public:
  explicit FlattenAction(Job &Work) : Work(Work) {}

private:
  void ExecuteAction() override {
    clang::Preprocessor &PP = getCompilerInstance().getPreprocessor();
    const clang::SourceManager &Sources = PP.getSourceManager();
    if (Sources.getBufferData(Sources.getMainFileID()).contains('\0')) {
      Work.Report.error({}, "'" + Work.Request.Input + "' is a binary file, or text in UTF-16");
      return;
    }
    std::string Macros = "# 1 \"<built-in>\" 3\n" + Work.Around.HostMacros;
    if (!StringRef(Macros).contains("#define __clang__ "))
      Macros += "#undef __has_feature\n#undef __has_extension\n#undef __has_warning\n"
                "#undef __is_identifier\n";
    PP.setPredefines(Macros + join(Work.Request.Identity, "\n") + "\n" + PP.getPredefines());

    auto Owned = std::make_unique<Flattener>(PP, Work);
    Flattener &Callbacks = *Owned;
    PP.addPPCallbacks(std::move(Owned));
    PP.AddPragmaHandler(new OpenMPPragma(Callbacks));
    Callbacks.run();
  }

  Job &Work;
};

/// After a header of their own library, they find the macros that configure it.
void includeImplied(const PreprocessRequest &Request, clang::PreprocessorOptions &Options) {
  if (Request.Implied.empty())
    return;
  const auto Original = MemoryBuffer::getFile(Request.ImpliedAfter);
  if (!Original)
    return append_range(Options.Includes, Request.Implied);
  std::string Text = (*Original)->getBuffer().str() + "\n#pragma once\n";
  for (const std::string &Header : Request.Implied)
    Text += "#include <" + Header + ">\n";
  Options.addRemappedFile(Request.ImpliedAfter, MemoryBuffer::getMemBufferCopy(Text).release());
}

bool runOnce(Job &Work, bool ShowWarnings) {
  std::vector<std::string> Arguments{"-undef"};
  for (const std::string &Folder : Work.Around.HostDirs)
    Arguments.insert(Arguments.end(), {"-isystem", Folder});
  if (ShowWarnings)
    Arguments.insert(Arguments.end(), {"-W#warnings", "-W#pragma-messages"});
  std::shared_ptr<clang::CompilerInvocation> Invocation = makeInvocation(Work.Around, Arguments);
  if (!Invocation)
    return false;
  Invocation->getFrontendOpts().Inputs.emplace_back(Work.Request.Input, clang::Language::CXX);
  clang::PreprocessorOptions &Options = Invocation->getPreprocessorOpts();
  Options.Includes.insert(Options.Includes.begin(), {"cuda_runtime.h", "unwarp/kernel.h"});
  includeImplied(Work.Request, Options);

  clang::CompilerInstance Compiler(std::move(Invocation));
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics();
  Compiler.setVerboseOutputStream(nulls());
  FlattenAction Action(Work);
  return Compiler.ExecuteAction(Action) && !Work.Report.failed();
}

} // namespace

std::optional<Preprocessed> preprocess(const PreprocessRequest &Request, const Environment &Around,
                                       UniqueStringSaver &Strings, Diagnostics &Report) {
  // That a system header needs translating shows only once it has been read.
  FileSet Inlined;
  for (;;) {
    const size_t Known = Inlined.size();
    Job Work{Request, Around, Strings, Report, Inlined, {}};
    if (!runOnce(Work, Report.showsWarnings() && Around.Arch && Known == 0))
      return std::nullopt;
    if (Inlined.size() == Known)
      return std::move(Work.Result);
  }
}

} // namespace unwarp
