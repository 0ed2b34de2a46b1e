#include "target/Processor.h"

#include <unwarp/math.h>

void unwarp::math::setProcessorFlushing(bool Flushes) {
  // Reading the register is much cheaper than writing it.
  const unsigned Now = processor::floatControl();
  const unsigned Wanted = Flushes ? Now | processor::FlushBits : Now & ~processor::FlushBits;
  if (Wanted != Now)
    processor::setFloatControl(Wanted);
}
