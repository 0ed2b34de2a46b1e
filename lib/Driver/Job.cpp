#include "Driver/Job.h"

#include "Driver/HostFlags.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unwarp {

Error Job::produceWithHost(StringRef Output, function_ref<Error(const std::string &)> Make) const {
  return writesSideFiles(Opts.HostFlags) ? Make(Output.str()) : Work.produce(Output, Make);
}

Error Job::runHost(const Arguments &Flags, const std::string &Path,
                   std::string *Diagnostics) const {
  Arguments Command = {Opts.HostCompiler};
  append_range(Command, Flags);
  append_values(Command, "-o", Path);
  return Work.run(Command, Diagnostics);
}

Error Job::makeWithHost(const Arguments &Flags, StringRef Output) const {
  return produceWithHost(Output, [&](const std::string &Path) { return runHost(Flags, Path); });
}

} // namespace unwarp
