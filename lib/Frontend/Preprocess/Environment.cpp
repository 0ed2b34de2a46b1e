#include "Frontend/Preprocess/Environment.h"

#include "Support/Sources.h"

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace llvm;

namespace unwarp {

static bool isInside(StringRef Path, StringRef Folder) {
  return withoutDots(Path).starts_with(withoutDots(Folder) + '/');
}

bool Environment::isRuntimeHeader(StringRef Path) const {
  return isInside(Path, RuntimeDir) && !isBundledHeader(Path);
}

bool Environment::isBundledHeader(StringRef Path) const {
  const std::string Whole = withoutDots(Path);
  StringRef Name = Whole;
  return Name.consume_front(withoutDots(RuntimeDir) + '/') && isBundledName(Name);
}

bool isBundledName(StringRef Name) {
  return is_contained({"cccl", "cub", "cuda", "nv", "thrust"}, Name.split('/').first);
}

bool Environment::isHostHeader(StringRef Path) const {
  return any_of(HostDirs, [&](StringRef Folder) { return isInside(Path, Folder); });
}

std::shared_ptr<clang::CompilerInvocation> makeInvocation(const Environment &Around,
                                                          ArrayRef<std::string> More) {
  // -Wno-everything also lifts the errors that are only warnings to nvcc, such as narrowing.
  std::vector<const char *> Command{"clang++",         "-fsyntax-only", "-nostdinc",
                                    "-Wno-everything", "-isystem",      Around.RuntimeDir.c_str()};
  for (const std::string &Argument : concat<const std::string>(Around.Arguments, More))
    Command.push_back(Argument.c_str());
  Command.insert(Command.end(), {"-x", "c++", "-"});
  std::shared_ptr<clang::CompilerInvocation> Invocation = clang::createInvocation(Command);
  if (Invocation) {
    Invocation->getFrontendOpts().Inputs.clear();
    Invocation->getFrontendOpts().DisableFree = false;
    if (Around.Arch)
      Invocation->getPreprocessorOpts().addMacroDef("__CUDA_ARCH__=" +
                                                    std::to_string(*Around.Arch));
    Invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;
  }
  return Invocation;
}

} // namespace unwarp
