// Lane loops that wait. They run on a fiber for each block or for each warp, which takes the place
// of one thread in the barriers of unwarp/primitives.h.
#ifndef UNWARP_WAITING_H
#define UNWARP_WAITING_H

#include <unwarp/blocks.h>

namespace unwarp {
namespace lanes {

// For `select` to return. With a fiber for each warp, `Run` is called once for each.
inline RunBlocks onFibers(const Grid &Launch, FiberUnit Unit, RunBlocks Run) {
  Launch.Fibers = Unit;
  return Run;
}

// Lets the block's other warps run, and other blocks too unless it waits within its own.
void giveWay(bool WithinBlock);

// Barriers that return the sum of the warps' votes.
unsigned barrier(unsigned Votes);
unsigned namedBarrier(unsigned Id, unsigned Count, unsigned Votes);

} // namespace lanes
} // namespace unwarp

#endif
