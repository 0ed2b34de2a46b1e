// The one happens-before relation between the host, streams, events and graphs, by vector clocks.
//
// A timeline is a chain of work in which each piece follows the last. Work extends any timeline
// whose end it follows, so there are only as many as there have been unordered pieces at once. The
// host is one observer, since we cannot see how its threads synchronize.
#pragma once

#include "check/CallStacks.h"
#include "check/Hooks.h"

#include <unwarp/blocks.h>

#include <optional>

namespace unwarp::check {

/// For each timeline, how many of its pieces are known to be complete.
using Clock = std::vector<uint32_t>;

struct Ticket {
  /// It includes the work itself, so that the parts of one piece are in order.
  Clock Known;
  uint32_t Timeline = 0, Count = 0;
  const CallStack *From = nullptr;
  /// 0 for the default stream.
  uint64_t StreamId = 0;
};

/// Each block that runs has a number, and so has each copy and each library call. They rise in the
/// order in which work starts, and start again when they run out.
using Serial = uint32_t;
constexpr unsigned SerialBits = 24;
/// Comes before everything. 0 is "never".
constexpr Serial LongAgo = 1;

/// A kernel, a copy or a library's work that has started.
struct Activity {
  enum class Form : unsigned char { Kernel, Loop, Call };

  Form Is = Form::Call;
  /// Interned.
  const char *Name = nullptr;
  Extent Grid{1, 1, 1}, Block{1, 1, 1};
  bool MayWait = false;
  /// Some thread has published its writes with a fence or a lock.
  bool Released = false;

  Serial First = 0, End = 0;
  uint32_t Timeline = 0, Count = 0;
  const CallStack *From = nullptr;
  uint64_t StreamId = 0;

  bool holds(Serial Number) const { return Number - First < End - First; }
};

/// Fills in the rest of the activity. Returns the serial below which all work comes before it.
Serial beginActivity(Activity &Starting, const Ticket *Turn);
void endActivity();
void noteReleased(Serial Number);

/// The activity with this serial, if it does not come before the ticket's work; or, without a
/// ticket, if the host does not know it to be complete.
std::optional<Activity> findUnordered(Serial Number, const Ticket *Turn);
/// The first serial of the activity that has this one, and its end.
std::pair<Serial, Serial> serialsAround(Serial Number);
/// The host knows all work below this serial to be complete.
Serial seenByHost();

} // namespace unwarp::check
