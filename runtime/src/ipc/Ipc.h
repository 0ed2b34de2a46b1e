// What the rest of the runtime has to know of memory and events that other processes share.
#pragma once

#include "host/Work.h"

#include <memory>

namespace unwarp::ipc {

/// Whether this process has ever exported memory.
bool hasExported();
/// Makes a block private again, if it was exported, before it is freed.
void withdraw(char *Block);

/// An interprocess event's progress. Recordings are numbered across all processes.
class SharedEvent;

/// Null if the system has no room for one.
std::shared_ptr<SharedEvent> createSharedEvent();
/// Begins a recording, and returns the work that completes it.
Task beginRecording(const std::shared_ptr<SharedEvent> &Recorded);
/// The work that waits for the latest recording so far.
Task awaitRecording(const std::shared_ptr<SharedEvent> &Awaited);
bool isComplete(const SharedEvent &Asked);
void synchronize(const SharedEvent &Awaited);

} // namespace unwarp::ipc
