// The one anonymous file that holds all that a process exports, and that others open through /proc.
//
// It is sparse. An exported page lies at the offset that equals its address, so blocks that share a
// page share it in the file too. Events lie above all addresses.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <sys/types.h>

namespace unwarp::ipc {

inline constexpr uint64_t FirstEventOffset = uint64_t(1) << 57;

/// The contents of a handle: a range of some process's file.
struct Export {
  enum Sort : uint32_t { Memory = 0x6d707775, Event = 0x65707775 };

  Sort Kind;
  pid_t Process;
  int64_t File;
  /// Tells the file from a later one with the same numbers.
  uint64_t Device, Inode;
  uint64_t Offset, Bytes;
  /// Tells the block from a later one at the same address.
  uint64_t Serial;

  auto operator<=>(const Export &) const = default;
  bool isOwn() const;
};

template <class Handle> Handle toHandle(const Export &Described) {
  static_assert(sizeof Described <= sizeof(Handle));
  Handle Made = {};
  std::memcpy(&Made, &Described, sizeof Described);
  return Made;
}

template <class Handle> Export fromHandle(const Handle &Given) {
  Export Described;
  std::memcpy(&Described, &Given, sizeof Described);
  return Described;
}

/// Describes a range of this process's file. `File` is negative if that could not be made.
Export describeExport(Export::Sort Kind, uint64_t Offset, uint64_t Bytes);

/// Maps the range, with a margin for the slight overruns that a GPU forgives. Null if its process
/// is gone or out of reach.
std::shared_ptr<char> mapExport(const Export &Wanted);

} // namespace unwarp::ipc
