#include "Host/HostUnit.h"

#include "Frontend/Print.h"
#include "Host/Keys.h"
#include "Host/Passes.h"

namespace unwarp {

std::string printHostUnit(const HostRequest &Request, llvm::UniqueStringSaver &Strings,
                          Diagnostics &Report) {
  Edits Out(Request.Host.File.tokens(), Strings);
  writeStubs(Request.Host, Out);
  removeDeviceBodies(Request.Host, Out);
  silenceDeviceCode(Request.Host, Out);
  if (!Request.Relocatable)
    localizeDeviceCode(Request.Host, Out);
  offerAddresses(Request, Out);
  writeBindings(Request, Out, Report);
  if (Request.Checked)
    addHostChecks(Request, Out);
  // Without line markers, nothing silences the parameters of the functions that were emptied.
  return std::string(Request.Checked ? "#include <unwarp/checked_file.h>\n" : "") +
         (Request.Pedantic ? "#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n" : "") +
         declareShapes(Request.Host.Declared) + printForOutput(Out.apply(), Request.Pedantic);
}

} // namespace unwarp
