// Lets other work use the cores that run kernels.
#ifndef UNWARP_WORKERS_H
#define UNWARP_WORKERS_H

#include <stdint.h>

namespace unwarp {

// How many cores a launch from this thread may use.
unsigned workerCount();

// Calls Body(Context, First, Last) over pieces of [0, Count) on the calling thread and idle
// workers: for large copies and the like. Each piece but the last is a multiple of Grain.
void parallelFor(uint64_t Count, uint64_t Grain, void (*Body)(void *, uint64_t, uint64_t),
                 void *Context);

} // namespace unwarp

#endif
