// The end of the host's unit specializes the templates of <unwarp/binding.h>.
#include "Frontend/Sema/Closures.h"
#include "Frontend/Sema/Kernels.h"
#include "Host/Keys.h"
#include "Host/Passes.h"
#include "Support/Symbols.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unwarp {
namespace {

/// The instantiations of one family by their keys. Those that have none are under the empty one.
using Instances =
    llvm::MapVector<std::string, SmallVector<const FunctionDecl *, 1>, llvm::StringMap<unsigned>>;
using Families = llvm::MapVector<std::string, Instances, llvm::StringMap<unsigned>>;

Families familiesOf(const Inventory &Declared, Keys &Maker) {
  Families Found;
  for (const FunctionDecl *Entry : entriesOf(Declared))
    Found[familyOf(*Entry)][Maker.keyOf(*Entry).value_or("")].push_back(Entry);
  return Found;
}

/// What the host compiler must make of the parameters, if the device is to read them.
uint64_t parameterBytes(const FunctionDecl &Kernel) {
  uint64_t Bytes = 0;
  for (const ParmVarDecl *Parameter : Kernel.parameters())
    Bytes += Kernel.getASTContext().getTypeSizeInChars(Parameter->getType()).getQuantity();
  return Bytes;
}

/// A pack has been written out already, and leaves no trace where it is empty.
std::vector<std::string> fixedCapturesOf(const CXXRecordDecl &Closure) {
  std::vector<std::string> Names = capturesOf(Closure);
  llvm::erase_if(Names, [](StringRef Name) { return Name.ends_with("..."); });
  return Names;
}

class Binder {
public:
  Binder(const HostRequest &Request, Edits &Out, Diagnostics &Report)
      : Host(Request.Host), Device(Request.Device), HostKeys(Host, &Out),
        DeviceKeys(Device, nullptr), Out(Out), Report(Report) {
    for (const auto [Number, Kernel] : llvm::enumerate(Request.Kernels))
      Symbols[Kernel] = symbolOf(Part::Description, Number);
    for (const auto [Number, Task] : llvm::enumerate(Request.Tasks))
      Symbols[Task] = symbolOf(Part::Task, Number);
  }

  void bindAll() {
    const Families OnHost = familiesOf(Host.Declared, HostKeys);
    const Families OnDevice = familiesOf(Device.Declared, DeviceKeys);
    for (const auto &[Family, Own] : OnHost)
      bindFamily(Family, Own, OnDevice.lookup(Family));
  }

  /// Has the host compiler lay out each closure as the device's side does.
  void writeOutCaptures() {
    llvm::DenseMap<uint64_t, std::vector<std::string>> Wanted;
    for (const CXXRecordDecl *Closure : passedClosures(Device.Declared))
      Wanted[DeviceKeys.placeOf(*Closure)] = fixedCapturesOf(*Closure);
    for (const CXXRecordDecl *Closure : passedClosures(Host.Declared)) {
      const auto Twin = Wanted.find(HostKeys.placeOf(*Closure));
      if (Twin == Wanted.end() || !Host.File.isUserText(Closure->getLocation()))
        continue;
      const std::vector<std::string> Own = fixedCapturesOf(*Closure);
      const std::optional<CaptureDefault> Default = captureDefaultOf(*Closure, Host.File);
      const auto IsWanted = [&](const auto &Name) {
        return llvm::is_contained(Twin->second, Name);
      };
      if (Default ? !llvm::all_of(Own, IsWanted) : Own != Twin->second) {
        Report.error(Host.File.position(Closure->getLocation()),
                     "what this lambda captures depends on __CUDA_ARCH__");
      } else if (Default) {
        Out.remove(Default->Removed);
        Out.insertBefore(Default->Close, Default->addition(Twin->second));
      }
    }
  }

private:
  /// The base of a binding, which leads to the twin if there is one.
  std::string bound(const FunctionDecl *Twin, const SourcePosition &At) {
    if (!Twin)
      return "::unwarp::Unbound";
    const std::string Symbol = Symbols.lookup(Twin);
    const bool IsTask = hasAnnotation(*Twin, "unwarp.task");
    Out.append(At, llvm::formatv("UNWARP_DECLARE_{0}({1})", IsTask ? "TASK" : "KERNEL", Symbol));
    return llvm::formatv("::unwarp::Bound<&{0}, {1}>", Symbol, IsTask ? 0 : parameterBytes(*Twin));
  }

  const FunctionDecl *twinOf(ArrayRef<const FunctionDecl *> Own,
                             ArrayRef<const FunctionDecl *> Twins) {
    const FunctionDecl &First = *Own.front();
    const SourcePosition At = Host.File.position(First.getLocation());
    if (Own.size() > 1 || Twins.size() > 1) {
      const ArrayRef<const FunctionDecl *> Alike = Own.size() > 1 ? Own : Twins;
      Report.error(At, "the host cannot tell '" + kernelName(*Alike[0]) + "' from '" +
                           kernelName(*Alike[1]) +
                           "', since their template arguments have no names outside their scopes");
      return nullptr;
    }
    if (Twins.empty() && !hasAnnotation(First, "unwarp.task"))
      Report.warning(At, "the device's view of the file has no kernel '" + kernelName(First) +
                             "' with these parameters, so a launch of it will fail");
    return Twins.empty() ? nullptr : Twins.front();
  }

  void bindFamily(StringRef Family, const Instances &Own, const Instances &Twins) {
    std::string Candidates, Otherwise;
    SourcePosition At;
    for (const auto &[Key, Entries] : Own) {
      At = Host.File.position(Entries.front()->getLocation());
      const std::string Base = bound(twinOf(Entries, Twins.lookup(Key)), At);
      if (Key.empty())
        Otherwise = Base;
      else if (isLate(Key))
        Candidates += llvm::formatv("  UNWARP_CANDIDATE(({0}), {1})\n", Key, Base);
      else
        Out.append(At, llvm::formatv("template <> struct unwarp::Binding<{0}, {1}> : {2} {{};",
                                     Family, Key, Base));
    }
    if (!Candidates.empty() || !Otherwise.empty())
      Out.append(At, llvm::formatv("template <> struct unwarp::Candidates<{0}> {{\n{1}"
                                   "  static {2} find(...);\n};",
                                   Family, Candidates,
                                   Otherwise.empty() ? "::unwarp::Unbound" : Otherwise));
  }

  View Host, Device;
  Keys HostKeys, DeviceKeys;
  llvm::DenseMap<const FunctionDecl *, std::string> Symbols;
  Edits &Out;
  Diagnostics &Report;
};

} // namespace

void writeBindings(const HostRequest &Request, Edits &Out, Diagnostics &Report) {
  Binder Bindings(Request, Out, Report);
  Bindings.bindAll();
  Bindings.writeOutCaptures();
}

} // namespace unwarp
