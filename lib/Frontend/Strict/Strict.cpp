#include "Frontend/Strict/Strict.h"

#include "Frontend/Sema/Kernels.h"
#include "Frontend/Strict/Rules.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace unwarp::strict {

/// What nvcc compiles for when it is given no architecture.
constexpr unsigned NvccDefaultArch = 750;
/// The host has every name, whatever the device is.
constexpr unsigned AnyArch = -1;

Review::Review(const Views::Parsed &Side, const ViewRequest &Request, unsigned Arch,
               Diagnostics &Report)
    : File(*Side.File), Declared(Side.Declared), Written(Side.Written), Request(Request),
      Options(*Request.Strict), Report(Report), Arch(Arch) {
  for (const auto [Index, Word] : llvm::enumerate(Written))
    Origins.try_emplace(Word.Origin, Index);
}

bool Review::isUsers(SourceLocation At) const {
  const std::optional<unsigned> Index = File.tokenAt(At);
  return Index && !File.environment().isBundledHeader(File.tokens()[*Index].File);
}

std::optional<unsigned> Review::originOf(SourceLocation At) const {
  const std::optional<unsigned> Index = File.tokenAt(At);
  const auto Found = Index ? Origins.find(File.tokens()[*Index].Origin) : Origins.end();
  return Found == Origins.end() ? std::nullopt : std::optional(Found->second);
}

void Review::error(SourceLocation At, const Twine &Message) const {
  if (isUsers(At))
    Report.error(File.position(At), Message + " [--strict]");
}

void Review::requireArch(SourceLocation At, const Twine &Feature, unsigned Needed) const {
  const std::string Message = (Feature + " needs -arch=sm_" + Twine(Needed / 10)).str();
  if (Needed > Arch)
    error(At, Message + " or later, and this is compiled for sm_" + Twine(Arch / 10));
  else if (Needed > NvccDefaultArch && Arch != AnyArch && !Options.OldestArch && isUsers(At))
    Report.warning(File.position(At),
                   Message + ", which is unwarp's default but not nvcc's [--strict]");
}

void UserCodeVisitor::run() { TraverseDecl(R.File.context().getTranslationUnitDecl()); }

bool UserCodeVisitor::TraverseDecl(const Decl *Declared) {
  const bool IsElsewhere =
      Declared && !isa<TranslationUnitDecl>(Declared) && !R.isUsers(Declared->getLocation());
  return IsElsewhere || ConstDynamicRecursiveASTVisitor::TraverseDecl(Declared);
}

NameSet::NameSet(const char *List) {
  for (const StringRef Pattern : llvm::split(List, ' '))
    Patterns.push_back(llvm::cantFail(llvm::GlobPattern::create(Pattern, /*MaxSubPatterns=*/256)));
}

bool NameSet::contains(StringRef Name) const {
  return llvm::any_of(Patterns, [&](const llvm::GlobPattern &Each) { return Each.match(Name); });
}

StringRef identifierOf(const NamedDecl &Declared) {
  return Declared.getIdentifier() ? Declared.getName() : "";
}

std::string quoted(const NamedDecl &Declared) {
  const auto *Function = dyn_cast<FunctionDecl>(&Declared);
  return "'" + (Function ? kernelName(*Function) : Declared.getNameAsString()) + "'";
}

static void checkEitherSide(const Review &R, bool IsHostsView) {
  checkToolkitNames(R);
  checkFunctionDeclarations(R);
  checkVariableDeclarations(R, IsHostsView);
  checkLambdas(R);
  if (IsHostsView)
    checkHostCalls(R);
}

} // namespace unwarp::strict

void unwarp::checkStrictly(const ViewRequest &Request, const Views &Read,
                           llvm::UniqueStringSaver &Strings, Diagnostics &Report) {
  using namespace strict;
  const unsigned Built = *Request.Around.Arch;
  const unsigned Oldest = Request.Strict->OldestArch.value_or(Built);
  const Review Device(Read.Device, Request, Read.TestsArch ? Built : Oldest, Report);
  checkEitherSide(Device, Request.HasHost && !Read.Host.File);
  const Functions Compiled = compiledForDevice(Branches::All, Device);
  checkDeviceLanguage(Device);
  checkDeviceCalls(Device, Compiled);
  checkHostVariableUses(Device, Compiled);
  checkAssembly(Device);
  if (Read.Host.File) {
    const Review Host(Read.Host, Request, AnyArch, Report);
    checkEitherSide(Host, /*IsHostsView=*/true);
    checkIncludes(Host, &Device);
  } else if (Request.HasHost) {
    checkIncludes(Device, nullptr);
  }

  // nvcc compiles for each architecture, and the oldest lacks the most.
  if (Read.TestsArch && Oldest != Built && !Report.failed()) {
    ViewRequest ForOldest = Request;
    ForOldest.Around.Arch = Oldest;
    readViews(ForOldest, Strings, Report);
  }
}
