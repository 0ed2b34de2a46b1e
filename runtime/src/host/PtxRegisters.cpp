// The registers of inline PTX that need the runtime.

#include "host/Devices.h"

#include <unwarp/ptx/registers.h>

// Threads only take turns where they wait for one another, which no carry chain does.
unsigned &unwarp::primitive::carryFlag() {
  static thread_local unsigned Flag;
  return Flag;
}

unsigned unwarp::ptx::multiprocessors() { return multiprocessorCount(); }
