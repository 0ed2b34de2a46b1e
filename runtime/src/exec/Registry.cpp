#include "Registry.h"

#include "Checker.h"
#include "support/Fork.h"
#include "support/ProcessWide.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

namespace unwarp {
namespace {

/// An inline kernel or variable is registered by each file that has it.
template <class T> struct Counted {
  T Value;
  unsigned Registrations = 0;
};

struct Registry {
  std::shared_mutex Lock;
  std::unordered_multimap<const void *, const Kernel *> Kernels;
  std::map<const void *, Counted<Variable>> Variables;
};

Registry &registry() { return processWide<Registry>(); }

constinit std::atomic<size_t> LargestVariable = 0;

bool isIn(void *Library, const void *Address) {
  if (!Library)
    return true;
  link_map *Wanted = nullptr;
  void *Holder = nullptr;
  Dl_info Symbol;
  return dlinfo(Library, RTLD_DI_LINKMAP, static_cast<void *>(&Wanted)) == 0 &&
         dladdr1(Address, &Symbol, &Holder, RTLD_DL_LINKMAP) != 0 && Holder == Wanted;
}

template <class T> bool isNamed(const T &Described, std::string_view Name) {
  return (Described.LinkName && Name == Described.LinkName) ||
         (Described.Name && Name == Described.Name);
}

} // namespace

Registration::Registration(const Kernel &Described, const void *Function)
    : Address(Function), Registered(&Described) {
  std::unique_lock Guard(registry().Lock);
  registry().Kernels.emplace(Function, &Described);
  if (Described.Checked)
    startChecking();
}

Registration::Registration(const Variable &Described) : Address(Described.Address) {
  variableAdded(Described);
  std::unique_lock Guard(registry().Lock);
  ++registry().Variables.try_emplace(Address, Described).first->second.Registrations;
  LargestVariable = std::max<size_t>(LargestVariable, Described.Size);
}

Registration::~Registration() {
  if (isForkedChild())
    return;
  Registry &All = registry();
  std::unique_lock Guard(All.Lock);
  if (Registered) {
    auto [First, Last] = All.Kernels.equal_range(Address);
    All.Kernels.erase(
        std::find_if(First, Last, [&](const auto &Each) { return Each.second == Registered; }));
  } else if (auto Found = All.Variables.find(Address); --Found->second.Registrations == 0) {
    All.Variables.erase(Found);
    variableRemoved(Address);
  }
}

const Kernel *findKernel(const void *Function) {
  std::shared_lock Guard(registry().Lock);
  auto Found = registry().Kernels.find(Function);
  return Found == registry().Kernels.end() ? nullptr : Found->second;
}

const void *kernelFunction(const Kernel &Described) {
  std::shared_lock Guard(registry().Lock);
  for (auto [Function, Each] : registry().Kernels)
    if (Each == &Described)
      return Function;
  return nullptr;
}

std::optional<Variable> findVariable(const void *Address) {
  std::shared_lock Guard(registry().Lock);
  auto After = registry().Variables.upper_bound(Address);
  if (After == registry().Variables.begin())
    return std::nullopt;
  const Variable &Before = std::prev(After)->second.Value;
  if (uintptr_t(Address) - uintptr_t(Before.Address) >= std::max<size_t>(Before.Size, 1))
    return std::nullopt;
  return Before;
}

const Kernel *findKernelByName(std::string_view Name, void *Library) {
  std::shared_lock Guard(registry().Lock);
  for (auto [Function, Each] : registry().Kernels)
    if (isNamed(*Each, Name) && isIn(Library, Each))
      return Each;
  return nullptr;
}

std::optional<Variable> findVariableByName(std::string_view Name, void *Library) {
  std::shared_lock Guard(registry().Lock);
  for (const auto &[Address, Each] : registry().Variables)
    if (isNamed(Each.Value, Name) && isIn(Library, Address))
      return Each.Value;
  return std::nullopt;
}

std::vector<const Kernel *> kernelsIn(void *Library) {
  std::shared_lock Guard(registry().Lock);
  std::vector<const Kernel *> Found;
  for (auto [Function, Each] : registry().Kernels)
    if (isIn(Library, Each))
      Found.push_back(Each);
  std::ranges::sort(Found);
  return Found;
}

size_t largestVariable() { return LargestVariable.load(std::memory_order_relaxed); }

} // namespace unwarp
