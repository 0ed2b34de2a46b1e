#include "host/Output.h"

#include "host/Work.h"
#include "support/Fork.h"
#include "support/Format.h"
#include "support/ProcessWide.h"

#include <unwarp/device_library.h>

#include <cstring>
#include <mutex>

using namespace unwarp;

namespace unwarp {
struct DeviceOutput {
  std::mutex Mutex;
  std::string Text;
};
} // namespace unwarp

namespace {

/// Where a GPU would overwrite the oldest text, we write it out early.
constexpr size_t MostBufferedOutput = 64 << 20;

constinit std::atomic<bool> HasOutput = false;

int countConversions(const char *Format) {
  int Count = 0;
  for (; (Format = std::strchr(Format, '%')) && Format[1]; Format += 2)
    Count += Format[1] != '%';
  return Count;
}

[[gnu::format(printf, 1, 0)]] int print(const char *Format, std::va_list Values, bool AtOnce) {
  if (!insideDeviceCode())
    return std::vprintf(Format, Values);
  if (!Format)
    return -1;
  // Outside the lock, since a bad argument ends the grid without unwinding.
  std::string Line = formatList(Format, Values);
  Context *Running = contextOfKernel();
  if (Running)
    Running->HasPrinted = true;
  {
    DeviceOutput &Output = processWide<DeviceOutput>();
    std::lock_guard Lock(Output.Mutex);
    Output.Text += Line;
    HasOutput = true;
    AtOnce |= Output.Text.size() > MostBufferedOutput;
  }
  // A sanitizer ends the process at a fault, and Thrust's algorithms end with a wait.
  if (AtOnce || sanitizer::active() || !Running)
    flushDeviceOutput();
  return countConversions(Format);
}

[[gnu::destructor]] void flushOutputAtExit() { flushDeviceOutput(); }

} // namespace

void unwarp::flushDeviceOutput() {
  if (!HasOutput || isForkedChild())
    return;
  DeviceOutput &Output = processWide<DeviceOutput>();
  std::lock_guard Lock(Output.Mutex);
  std::fwrite(Output.Text.data(), 1, Output.Text.size(), stdout);
  std::fflush(stdout);
  Output.Text.clear();
  HasOutput = false;
}

int unwarp::buffered::devicePrintf(const char *Format, ...) {
  std::va_list Values;
  va_start(Values, Format);
  int Result = print(Format, Values, /*AtOnce=*/false);
  va_end(Values);
  return Result;
}

int unwarp::at_once::devicePrintf(const char *Format, ...) {
  std::va_list Values;
  va_start(Values, Format);
  int Result = print(Format, Values, /*AtOnce=*/true);
  va_end(Values);
  return Result;
}
