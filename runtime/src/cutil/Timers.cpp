// cutil's timers.

#include "cutil/Truth.h"
#include "support/HandleTable.h"

#include <chrono>
#include <optional>

using namespace unwarp;

namespace unwarp {

struct Stopwatch {
  using Clock = std::chrono::steady_clock;

  float milliseconds() const {
    Clock::duration Running = Started ? Clock::now() - *Started : Clock::duration();
    return std::chrono::duration<float, std::milli>(Total + Running).count();
  }

  std::optional<Clock::time_point> Started;
  Clock::duration Total = {};
  unsigned Sessions = 0;
};

} // namespace unwarp

namespace {

using StopwatchTable = HandleTable<unsigned, Stopwatch>;

template <class User> CUTBoolean withStopwatch(unsigned Timer, User Use) {
  std::shared_ptr<Stopwatch> Found = StopwatchTable::find(Timer);
  if (Found)
    Use(*Found);
  return truth(Found != nullptr);
}

} // namespace

CUTBoolean cutCreateTimer(unsigned *Timer) {
  *Timer = StopwatchTable::add(std::make_shared<Stopwatch>());
  return CUTTrue;
}

CUTBoolean cutDeleteTimer(unsigned Timer) {
  return truth(StopwatchTable::remove(Timer) != nullptr);
}

CUTBoolean cutStartTimer(unsigned Timer) {
  return withStopwatch(Timer, [](Stopwatch &Found) { Found.Started = Stopwatch::Clock::now(); });
}

CUTBoolean cutStopTimer(unsigned Timer) {
  return withStopwatch(Timer, [](Stopwatch &Found) {
    if (!Found.Started)
      return;
    Found.Total += Stopwatch::Clock::now() - *Found.Started;
    Found.Started.reset();
    ++Found.Sessions;
  });
}

CUTBoolean cutResetTimer(unsigned Timer) {
  return withStopwatch(Timer, [](Stopwatch &Found) {
    Found = {Found.Started ? std::optional(Stopwatch::Clock::now()) : std::nullopt};
  });
}

float cutGetTimerValue(unsigned Timer) {
  std::shared_ptr<Stopwatch> Found = StopwatchTable::find(Timer);
  return Found ? Found->milliseconds() : 0;
}

float cutGetAverageTimerValue(unsigned Timer) {
  std::shared_ptr<Stopwatch> Found = StopwatchTable::find(Timer);
  if (!Found || !Found->Sessions)
    return 0;
  return std::chrono::duration<float, std::milli>(Found->Total / Found->Sessions).count();
}
