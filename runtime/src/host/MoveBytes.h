// Carries out validated copies and fills, large ones on all cores.
#pragma once

#include "host/Work.h"

namespace unwarp {

void copyBytes(const CopyWork &Copy, uint64_t StreamId);
void fillBytes(const FillWork &Fill, uint64_t StreamId);

/// The bytes from the first to the last that `Size` covers in `Memory`, or SIZE_MAX on overflow.
size_t spanOf(const Pitched &Memory, const Box &Size);

} // namespace unwarp
