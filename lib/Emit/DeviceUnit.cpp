#include "Emit/DeviceUnit.h"

#include "Support/Sources.h"
#include "Support/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace unwarp {

static std::string describe(const DescribedKernel &Kernel, const Verdict &Decided, size_t Number,
                            const DeviceUnit &Unit) {
  const std::string Symbol = symbolOf(Part::Description, Number);
  const std::string Thread = symbolOf(Part::Thread, Number);
  const bool IsLowered = Decided.How == Way::LaneLoops;
  std::string Text = IsLowered ? Decided.Code : "";
  Text += llvm::formatv("UNWARP_DECLARE_TASK({0})\n"
                        "static const ::unwarp::Parameter {1}_parameters[] = {{",
                        Thread, Symbol);
  for (const auto [Size, Alignment] : Kernel.Parameters)
    Text += llvm::formatv("{{{0}, {1}, nullptr, nullptr}, ", Size, Alignment);

  std::vector<std::string> Fields;
  const auto Set = [&](bool IsSet, llvm::StringRef Field, const llvm::Twine &Value) {
    if (IsSet)
      Fields.push_back(("." + Field + " = " + Value).str());
  };
  Set(true, "Name", stringLiteral(Decided.Name));
  Set(true, "LinkName", stringLiteral(Kernel.LinkName));
  Set(true, "File", stringLiteral(Decided.Position.File));
  Set(true, "Line", llvm::Twine(Decided.Position.Line));
  Set(Decided.How != Way::Fibers, "How",
      IsLowered ? "::unwarp::Execution::LaneLoops" : "::unwarp::Execution::ThreadLoop");
  Set(Decided.Optimized, "Optimized", "true");
  Set(Kernel.MayWait, "MayWait", "true");
  Set(Kernel.CallsHost, "CallsHost", "true");
  Set(Unit.Checked, "Checked", "true");
  Set(Kernel.NeedsClusters, "NeedsClusters", "true");
  Set(Kernel.StaticSharedSize > 0, "StaticSharedSize", llvm::Twine(Kernel.StaticSharedSize));
  if (Kernel.MaxThreadsPerBlock)
    Set(true, "MaxThreadsPerBlock", llvm::Twine(*Kernel.MaxThreadsPerBlock));
  Set(true, "Architecture", llvm::Twine(Unit.Architecture));
  Set(true, "Parameters", Symbol + "_parameters");
  Set(true, "ParameterCount", llvm::Twine(Kernel.Parameters.size()));
  Set(IsLowered, "Select", "::" + Kernel.Namespace + "::select");
  Set(true, "RunThread", Thread);
  Text += llvm::formatv("{{}};\nUNWARP_DESCRIBE({0}, {1})\n", Symbol, llvm::join(Fields, ", "));
  if (Kernel.HasLauncher)
    Text += llvm::formatv("UNWARP_DECLARE_ADDRESS({0})\nUNWARP_REGISTER({0}, {1}, {0})\n",
                          symbolOf(Part::Launcher, Number), Symbol);
  return Text;
}

static std::string printHeading(const DeviceUnit &Unit, llvm::ArrayRef<Verdict> Verdicts) {
  std::string Text = "#line 1 \"<unwarp>\"\n" + llvm::join(Unit.Identity, "\n") + "\n";
  if (Unit.Machine != Target::Portable && Unit.Machine != Target::NEON)
    Text += "#undef UNWARP_FEATURES\n#define UNWARP_FEATURES " + Unit.Features + "\n";
  Text += "#include <unwarp/device_library.h>\n#include <unwarp/target.h>\n#include "
          "<unwarp/units.h>\n";
  if (llvm::is_contained(llvm::map_range(Verdicts, std::mem_fn(&Verdict::How)), Way::LaneLoops)) {
    for (const std::string &Header : Unit.Headers)
      Text += "#include <" + Header + ">\n";
    Text += "#include <unwarp/lanes.h>\n";
    if (const Target &Machine = targetOf(Unit.Machine); Machine.hasVectors())
      Text += llvm::formatv("UNWARP_BEGIN_LOOPS\n#include <unwarp/simd/{0}>\nUNWARP_END_LOOPS\n",
                            Machine.Header);
    for (const std::string &Symbol : Unit.Addresses)
      Text += "UNWARP_DECLARE_ADDRESS(" + Symbol + ")\n";
  }
  return Text;
}

std::string printUpgradeUnit(DeviceUnit Unit, const Upgrade &Newer) {
  Unit.Machine = Newer.Machine;
  Unit.Features = Newer.Features;
  std::string Text = printHeading(Unit, Newer.Verdicts);
  for (const auto [Number, Kernel, Decided] : llvm::enumerate(Unit.Kernels, Newer.Verdicts))
    if (Decided.How == Way::LaneLoops)
      Text += Decided.Code + llvm::formatv("UNWARP_UPGRADE({0}, ::{1}::select)\n",
                                           symbolOf(Part::Description, Number), Kernel.Namespace)
                                 .str();
  return Text;
}

std::string printDeviceUnit(const DeviceUnit &Unit, llvm::ArrayRef<Verdict> Verdicts) {
  std::string Text = printHeading(Unit, Verdicts) + "UNWARP_DESCRIBE_UNIT\n";
  if (Unit.Initializes)
    Text += ("UNWARP_INITIALIZE(" + InitializerSymbol + ")\n").str();
  for (const DescribedVariable &Variable : Unit.Variables)
    Text +=
        llvm::formatv("UNWARP_DECLARE_ADDRESS({0})\nUNWARP_REGISTER({0}, ::unwarp::Variable{{{1}, "
                      "{2}, {0}, {3}, ::unwarp::VariableSpace::{4}})\n",
                      Variable.AddressSymbol, stringLiteral(Variable.Name),
                      stringLiteral(Variable.LinkName), Variable.Size, Variable.Space);
  for (const auto [Number, Kernel, Decided] : llvm::enumerate(Unit.Kernels, Verdicts))
    Text += describe(Kernel, Decided, Number, Unit);
  return Text;
}

} // namespace unwarp
