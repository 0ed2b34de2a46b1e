// The heap of device code. Only its size is ours; the blocks come from other allocators.
#pragma once

#include "host/Context.h"

#include <unwarp/device_library.h>

namespace unwarp {

void clearDeviceHeap(Context &Owner);

} // namespace unwarp
