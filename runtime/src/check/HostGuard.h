// Catches the host's accesses to device memory, and to pinned or managed memory that unfinished
// work uses, by protecting the pages while no work runs. So host code needs no instrumenting.
#pragma once

#include "check/Regions.h"

namespace unwarp::check {

/// Whether it lies in one of the `guardedRange`s.
bool isGuarded(const void *Address);

/// Work has used this memory of the host's, and the host has yet to wait for it.
void protectWhilePending(const std::shared_ptr<Region> &Used);
/// The host has learned of work that is complete.
void refreshProtection();

} // namespace unwarp::check
