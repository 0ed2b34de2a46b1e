#include "Rewrite/Bindings.h"

#include "Frontend/Sema/Kernels.h"
#include "Rewrite/Keys.h"
#include "Rewrite/Names.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unwarp {
namespace {

/// What the host compiler must make of the parameters, if the lane loops are to read them.
uint64_t parameterBytes(const FunctionDecl &Kernel) {
  uint64_t Bytes = 0;
  for (const ParmVarDecl *Parameter : Kernel.parameters())
    Bytes += Kernel.getASTContext().getTypeSizeInChars(Parameter->getType()).getQuantity();
  return Bytes;
}

class Binder {
public:
  Binder(const ParsedFile &File, const Inventory &Declared, DecideKernel Decide,
         BindingOptions Options, Edits &Out)
      : KeyMaker(File, Declared, Out), Decide(Decide), Options(Options), Out(Out) {}

  std::vector<Verdict> Verdicts;

  void bind(const KernelText &Text) {
    const bool IsTemplate = Text.Written->isTemplated();
    std::vector<std::optional<InstanceKey>> Found;
    llvm::StringMap<unsigned> Uses;
    for (const KernelFacts *Instance : Text.Instances) {
      Found.push_back(IsTemplate ? KeyMaker.keyOf(*Instance->Kernel) : InstanceKey{"void"});
      if (Found.back())
        ++Uses[Found.back()->Type];
    }

    // What serves the instantiations that get no binding of their own.
    KernelFacts Unbound{Text.Written, 0, std::nullopt, true};
    for (const auto &[Instance, Key] : llvm::zip(Text.Instances, Found)) {
      const FunctionDecl &Kernel = *Instance->Kernel;
      const std::string Namespace =
          llvm::formatv("unwarp_{0}_{1}", Kernel.getName(), Verdicts.size());
      const bool IsBound = Key && Uses[Key->Type] == 1;
      Verdicts.push_back(decide(*Instance, Key.has_value(), IsBound, Namespace));
      if (IsBound) {
        describe(Text.Number, *Key, *Instance, Verdicts.back(), Namespace);
        continue;
      }
      Unbound.StaticSharedSize = std::max(Unbound.StaticSharedSize, Instance->StaticSharedSize);
      Unbound.CallsHost |= Instance->CallsHost;
    }
    if (IsTemplate)
      describe(Text.Number, {"void"}, Unbound,
               runOnFibers(*Text.Written, RemarkKind::Unsupported, ""), "");
  }

private:
  Verdict decide(const KernelFacts &Facts, bool HasKey, bool IsBound, StringRef Namespace) {
    const FunctionDecl &Kernel = *Facts.Kernel;
    if (HasKey && !IsBound)
      return runOnFibers(Kernel, RemarkKind::Unsupported,
                         "it differs from another instantiation only in an argument that the "
                         "generated code cannot tell apart, such as a reference");
    if (!IsBound)
      return runOnFibers(Kernel, RemarkKind::Unsupported,
                         "generated code cannot name one of its template arguments: a local, "
                         "private or unnamed type, a lambda that depends on one, or an object");
    if (Options.Emulation && Facts.CallsHost)
      return runOnFibers(Kernel, RemarkKind::UndefinedCallee,
                         "it calls host functions, which may block, so each of its threads is an "
                         "operating-system thread");
    if (!llvm::all_of(Kernel.parameters(), [&](const ParmVarDecl *Parameter) {
          return KeyMaker.fixLayout(Parameter->getType());
        }))
      return runOnFibers(Kernel, RemarkKind::Unsupported,
                         "a lambda's implicit captures depend on its template's arguments");
    return Decide(Kernel, Namespace);
  }

  void describe(unsigned Number, const InstanceKey &Key, const KernelFacts &Facts,
                const Verdict &Decided, StringRef Namespace) {
    const bool IsLowered = Decided.How == Way::LaneLoops;
    if (IsLowered && !std::exchange(HasLanes, true))
      Out.append({"<unwarp>", 1}, "#include <unwarp/lanes.h>", /*Quiet=*/false);
    if (IsLowered)
      Out.append({"<unwarp>", 1}, Decided.Code, /*Quiet=*/false);

    std::vector<std::string> Fields{".Name = " + stringLiteral(Decided.Name)};
    const auto Set = [&](bool IsSet, StringRef Field, const Twine &Value) {
      if (IsSet)
        Fields.push_back(("." + Field + " = " + Value).str());
    };
    if (!Facts.Kernel->isTemplated())
      Set(true, "LinkName", stringLiteral(linkName(*Facts.Kernel)));
    Set(true, "File", stringLiteral(Decided.Position.File));
    Set(true, "Line", Twine(Decided.Position.Line));
    Set(Decided.How != Way::Fibers, "How",
        IsLowered ? "Execution::LaneLoops" : "Execution::ThreadLoop");
    Set(Decided.Optimized, "Optimized", "true");
    Set(Facts.MayWait, "MayWait", "true");
    Set(Facts.CallsHost && Options.Emulation, "CallsHost", "true");
    Set(Options.Checked, "Checked", "true");
    Set(Facts.StaticSharedSize > 0, "StaticSharedSize", Twine(Facts.StaticSharedSize));
    if (Facts.MaxThreadsPerBlock)
      Set(true, "MaxThreadsPerBlock", Twine(*Facts.MaxThreadsPerBlock));
    Set(IsLowered, "Select", "::" + Namespace + "::select");

    std::vector<std::string> Wildcards;
    for (unsigned Index = 0; Index < Key.Closures; ++Index)
      Wildcards.push_back("class Closure" + std::to_string(Index));
    Out.append(
        Decided.Position,
        llvm::formatv("template <{0}> struct unwarp::Binding<unwarp::KernelNumber<{1}>, {2}> {{\n"
                      "  static constexpr size_t ParameterBytes = {3};\n"
                      "  static constexpr Kernel describe() {{\n"
                      "    return __extension__ Kernel{{{4}};\n"
                      "  }\n"
                      "};",
                      llvm::join(Wildcards, ", "), Number, Key.Type,
                      IsLowered ? parameterBytes(*Facts.Kernel) : 0, llvm::join(Fields, ", ")));
  }

  Keys KeyMaker;
  DecideKernel Decide;
  BindingOptions Options;
  Edits &Out;
  bool HasLanes = false;
};

} // namespace

Verdict runOnFibers(const FunctionDecl &Kernel, RemarkKind Kind, StringRef Reason) {
  Verdict Decided;
  Decided.Name = kernelName(Kernel);
  Decided.Position = positionOf(Kernel.getLocation(), Kernel.getASTContext().getSourceManager());
  Decided.Reasons.push_back({Kind, Decided.Position, Reason.str(), {}});
  return Decided;
}

std::vector<Verdict> writeBindings(const ParsedFile &File, const Inventory &Declared,
                                   ArrayRef<KernelText> Kernels, DecideKernel Decide,
                                   BindingOptions Options, Edits &Out) {
  Binder Bindings(File, Declared, Decide, Options, Out);
  for (const KernelText &Text : Kernels)
    Bindings.bind(Text);
  return std::move(Bindings.Verdicts);
}

} // namespace unwarp
