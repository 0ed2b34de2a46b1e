// What the runtime API tells --check. Callers ask `isOn` first, unless a function says otherwise.
#pragma once

#include <driver_types.h>

#include <atomic>
#include <memory>
#include <span>
#include <string>

namespace unwarp {
struct Allocation;
struct Context;
struct Stream;
} // namespace unwarp

namespace unwarp::check {

inline constinit std::atomic<bool> IsOn = false;
/// Whether some file of the program was built with --check.
inline bool isOn() { return IsOn.load(std::memory_order_relaxed); }

// The order of work.

/// The place of a piece of work in the order that CUDA guarantees, whenever it really runs.
struct Ticket;
using SharedTicket = std::shared_ptr<const Ticket>;

/// Puts work next in a stream, and behind `After` unless that is null. Work that only waits for
/// other work does not `Act`.
SharedTicket issueTicket(Stream &Target, const Ticket *After, bool Acts);
/// Stands for all the work given so far to a context's streams.
SharedTicket ticketOf(const Context &Owner);
void holdContext(const Context &Held, const Ticket &Until);

/// The host has learned that this is complete. A null ticket stands for nothing, and needs no
/// `isOn`. A null context stands for all.
void hostSees(const Ticket *Done);
void hostSees(const Stream &Idle);
void hostSees(const Context *Idle);
/// A callback has returned, which may have waited for the host.
void deviceSeesHost();
/// Something has synchronized in a way that we cannot follow, so nothing that has run so far counts
/// as racing with what comes.
void assumeOrdered();

// Memory.

/// The addresses from which to take blocks, a page apart at least, so that they can be protected.
/// Empty if there are none.
std::span<char> guardedRange(bool HostMayUse);

/// While one exists, protected memory can be used. It may be made without asking `isOn`.
class OpenMemory {
public:
  explicit OpenMemory(bool Needed = true) : Holds(Needed && isOn()) {
    if (Holds)
      open();
  }
  OpenMemory(const OpenMemory &) = delete;
  OpenMemory &operator=(const OpenMemory &) = delete;
  ~OpenMemory() {
    if (Holds)
      close();
  }

private:
  static void open();
  static void close();
  bool Holds;
};

void noteAllocation(const Allocation &Added);
/// The allocation has left the table. Work that is queued may still use memory of our own.
void noteRemoval(const Allocation &Removed);
/// Marks what lies in the range as freed, and calls `Release` some time later.
void releaseLater(char *Start, size_t Size, void (*Release)(char *, size_t));

/// Has the memory's life begin or end when the stream gets there, or now if there is no stream.
void allocateInOrder(Stream &Target, const Allocation &Made);
void freeInOrder(Stream *Target, char *Base, size_t Size);

// Errors.

void noteError(cudaError_t Error);
void noteLastErrorRead();
/// Says why the launch that is about to fail does.
void explainError(std::string Cause);
/// A kernel has stopped on purpose, which is a finding only if the program never hears of it.
void noteTrap(cudaError_t Error, const Ticket *Launch);

} // namespace unwarp::check
