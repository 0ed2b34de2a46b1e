#include "host/Variables.h"

#include "check/Hooks.h"
#include "exec/Registry.h"
#include "host/Context.h"
#include "support/ProcessWide.h"
#include "texture/References.h"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <link.h>
#include <map>
#include <mutex>
#include <unordered_map>

using namespace unwarp;

namespace {

/// Whether the loader fills the variable with zeros, which spares us reading a large one.
bool startsAsZeros(const Variable &Asked) {
  auto Search = [](dl_phdr_info *Library, size_t, void *Wanted) {
    for (int I = 0; I < Library->dlpi_phnum; ++I) {
      const ElfW(Phdr) &Segment = Library->dlpi_phdr[I];
      uintptr_t Offset =
          reinterpret_cast<uintptr_t>(Wanted) - (Library->dlpi_addr + Segment.p_vaddr);
      if (Segment.p_type == PT_LOAD && Offset >= Segment.p_filesz && Offset < Segment.p_memsz)
        return 1;
    }
    return 0;
  };
  return Asked.Size > 4096 && dl_iterate_phdr(Search, Asked.Address);
}

bool isPerDevice(VariableSpace Space) {
  return Space == VariableSpace::Device || Space == VariableSpace::Constant;
}

} // namespace

namespace unwarp {

struct VariableValues {
  /// Empty stands for zeros.
  using Bytes = std::vector<char>;

  struct Values {
    char *Address;
    size_t Size;
    bool PerDevice;
    Bytes Initial;
    /// The values of the devices that are not resident and have run something.
    std::map<int, Bytes> Saved = {};

    /// Compares first, since a const variable lies in memory that cannot be written.
    void load(const Bytes &From) const {
      if (!From.empty()) {
        if (std::memcmp(Address, From.data(), Size) != 0)
          std::memcpy(Address, From.data(), Size);
      } else if (Address[0] || std::memcmp(Address, Address + 1, Size - 1) != 0) {
        std::memset(Address, 0, Size);
      }
    }
  };

  void makeResident(int Device) {
    for (auto &[Address, Known] : ByAddress) {
      if (!Known.PerDevice)
        continue;
      Known.Saved[Resident].assign(Known.Address, Known.Address + Known.Size);
      auto Saved = Known.Saved.find(Device);
      Known.load(Saved == Known.Saved.end() ? Known.Initial : Saved->second);
    }
    Resident = Device;
  }

  std::mutex Mutex;
  std::condition_variable Released;
  std::unordered_map<const void *, Values> ByAddress;
  int Resident = 0;
  unsigned Users = 0;
};

void variableAdded(const Variable &Added) {
  if (!Added.Size || (!isPerDevice(Added.Space) && Added.Space != VariableSpace::Managed))
    return;
  auto *Address = static_cast<char *>(Added.Address);
  VariableValues::Values Known = {Address, Added.Size, isPerDevice(Added.Space), {}};
  if (!startsAsZeros(Added))
    Known.Initial.assign(Address, Address + Added.Size);
  VariableValues &All = processWide<VariableValues>();
  std::lock_guard Lock(All.Mutex);
  All.ByAddress.emplace(Address, std::move(Known));
}

void variableRemoved(const void *Address) {
  texel::forgetReference(Address);
  VariableValues &All = processWide<VariableValues>();
  std::lock_guard Lock(All.Mutex);
  All.ByAddress.erase(Address);
}

void resetVariables(int Device) {
  const check::OpenMemory Open;
  VariableValues &All = processWide<VariableValues>();
  std::lock_guard Lock(All.Mutex);
  for (auto &[Address, Known] : All.ByAddress) {
    Known.Saved.erase(Device);
    if (Known.PerDevice ? All.Resident == Device : deviceCount() == 1)
      Known.load(Known.Initial);
  }
}

bool isPerDeviceVariable(const void *Address) {
  if (deviceCount() == 1)
    return false;
  std::optional<Variable> Found = findVariable(Address);
  return Found && isPerDevice(Found->Space);
}

ResidentVariables::ResidentVariables(int Device, bool Needed) {
  if (!Needed || deviceCount() == 1)
    return;
  VariableValues &All = processWide<VariableValues>();
  std::unique_lock Lock(All.Mutex);
  if (std::ranges::none_of(All.ByAddress, [](const auto &Entry) { return Entry.second.PerDevice; }))
    return;
  All.Released.wait(Lock, [&] { return All.Resident == Device || !All.Users; });
  if (All.Resident != Device)
    All.makeResident(Device);
  ++All.Users;
  Holds = true;
}

ResidentVariables::~ResidentVariables() {
  if (!Holds)
    return;
  VariableValues &All = processWide<VariableValues>();
  std::lock_guard Lock(All.Mutex);
  if (!--All.Users)
    All.Released.notify_all();
}

} // namespace unwarp
