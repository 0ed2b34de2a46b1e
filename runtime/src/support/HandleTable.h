// The objects behind the handles that programs hold.
#pragma once

#include "support/ProcessWide.h"

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace unwarp {

/// Gives objects handles that are never reused, so that a stale one is an error and not a crash.
template <class Handle, class T> class HandleTable {
public:
  static Handle add(std::shared_ptr<T> Object) {
    HandleTable &Table = processWide<HandleTable>();
    std::lock_guard Lock(Table.Mutex);
    Table.Last += 16;
    Table.Objects.emplace(Table.Last, std::move(Object));
    return Handle(Table.Last);
  }

  static std::shared_ptr<T> find(Handle Key) {
    HandleTable &Table = processWide<HandleTable>();
    std::lock_guard Lock(Table.Mutex);
    auto Found = Table.Objects.find(uintptr_t(Key));
    return Found == Table.Objects.end() ? nullptr : Found->second;
  }

  static std::shared_ptr<T> remove(Handle Key) {
    HandleTable &Table = processWide<HandleTable>();
    std::lock_guard Lock(Table.Mutex);
    auto Node = Table.Objects.extract(uintptr_t(Key));
    return Node ? std::move(Node.mapped()) : nullptr;
  }

  /// Searches all the objects, and gives a null handle for one that is not among them.
  static Handle handleOf(const T &Object) {
    HandleTable &Table = processWide<HandleTable>();
    std::lock_guard Lock(Table.Mutex);
    for (const auto &[Key, Each] : Table.Objects)
      if (Each.get() == &Object)
        return Handle(Key);
    return Handle();
  }

  static std::vector<std::shared_ptr<T>> all() {
    HandleTable &Table = processWide<HandleTable>();
    std::vector<std::shared_ptr<T>> Live;
    std::lock_guard Lock(Table.Mutex);
    for (const auto &Entry : Table.Objects)
      Live.push_back(Entry.second);
    return Live;
  }

  template <class Predicate> static std::vector<std::shared_ptr<T>> removeIf(Predicate Matches) {
    HandleTable &Table = processWide<HandleTable>();
    std::vector<std::shared_ptr<T>> Removed;
    std::lock_guard Lock(Table.Mutex);
    std::erase_if(Table.Objects, [&](const auto &Entry) {
      if (!Matches(*Entry.second))
        return false;
      Removed.push_back(Entry.second);
      return true;
    });
    return Removed;
  }

private:
  std::mutex Mutex;
  std::unordered_map<uintptr_t, std::shared_ptr<T>> Objects;
  uintptr_t Last = 0x10000;
};

} // namespace unwarp
