// unwarp-opt: runs passes on printed IR, for tests.
#include "IR/Verifier.h"
#include "Pipeline/PassRunner.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace unwarp;

static Error runPasses(ArrayRef<std::string> Names, Lowering &L) {
  if (Error Fault = verify(L.Tree, L.At, L.K))
    return Fault;
  PassRunner Runner({.DumpAfter = {}, .Disabled = {}, .Verify = true});
  for (const std::string &Name : Names) {
    Expected<const unwarp::Pass &> Step = findPass(Name);
    if (!Step)
      return Step.takeError();
    if (!includes(Step->Takes, L.At))
      return createStringError("'" + Name + "' does not take the phase of '" + L.Name + "'");
    if (!L.Refusal)
      Runner.runOne(*Step, L);
  }
  return Error::success();
}

int main(int Argc, char **Argv) {
  const InitLLVM Init(Argc, Argv);
  cl::OptionCategory Ours("Options");
  cl::opt<std::string> Input(cl::Positional, cl::desc("<file.uir>"), cl::init("-"), cl::cat(Ours));
  cl::list<std::string> Names("passes", cl::CommaSeparated, cl::desc("The passes to run, in order"),
                              cl::cat(Ours));
  cl::HideUnrelatedOptions(Ours);
  cl::ParseCommandLineOptions(Argc, Argv, "Runs unwarp's passes on printed IR\n");

  const ExitOnError Check("unwarp-opt: ");
  auto File = MemoryBuffer::getFileOrSTDIN(Input);
  if (!File)
    Check(createFileError(Input, File.getError()));
  for (auto &[Owner, Listed] : Check(parseListings(**File))) {
    Lowering L = Check(Lowering::fromListing(std::move(Listed), *Owner));
    Check(runPasses(Names, L));
    printListing(L.toListing(), *Owner, outs());
    for (const Remark &Note : L.Notes)
      outs() << "// remark: " << Note.Message << '\n';
    if (L.Refusal)
      outs() << "// refused: " << L.Refusal->Message << '\n';
  }
  return 0;
}
