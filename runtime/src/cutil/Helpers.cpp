// cutil's timers, command lines, comparisons and checks.

#include "host/Process.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cutil.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <optional>
#include <string_view>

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

CUTBoolean truth(bool Holds) { return Holds ? CUTTrue : CUTFalse; }

template <class User> CUTBoolean withStopwatch(unsigned Timer, User Use) {
  std::shared_ptr<Stopwatch> Found = StopwatchTable::find(Timer);
  if (Found)
    Use(*Found);
  return truth(Found != nullptr);
}

/// What follows the `=` of the last word with that name, empty if nothing does, or null.
const char *findArgument(int Count, const char *const *Words, std::string_view Name) {
  for (int I = Count - 1; I > 0; --I) {
    std::string_view Word = Words[I];
    Word.remove_prefix(std::min(Word.find_first_not_of('-'), Word.size()));
    if (Word.substr(0, Word.find('=')) == Name)
      return Word.data() + std::min(Name.size() + 1, Word.size());
  }
  return nullptr;
}

template <class T, class Parser>
CUTBoolean parseArgument(const char *Text, T *Value, Parser Parse) {
  if (!Text || !*Text)
    return CUTFalse;
  *Value = static_cast<T>(Parse(Text));
  return CUTTrue;
}

/// `Share` of the values may differ by more than `Epsilon`.
template <class T>
CUTBoolean compareValues(const T *Expected, const T *Actual, unsigned Count, double Epsilon = 0,
                         double Share = 0) {
  unsigned Wrong = 0;
  for (unsigned I = 0; I < Count; ++I)
    Wrong += Expected[I] != Actual[I] && !(std::abs(double(Expected[I]) - Actual[I]) <= Epsilon);
  return truth(!Wrong || Wrong < Share * Count);
}

[[noreturn]] void stopProgram(const char *File, int Line, const char *What, const char *Cause) {
  std::fprintf(stderr, "%s:%d: %s: %s\n", File, Line, What, Cause);
  std::exit(EXIT_FAILURE);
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

CUTBoolean cutCheckCmdLineFlag(int Count, const char *const *Words, const char *Name) {
  return truth(findArgument(Count, Words, Name));
}

CUTBoolean cutGetCmdLineArgumenti(int Count, const char *const *Words, const char *Name,
                                  int *Value) {
  return parseArgument(findArgument(Count, Words, Name), Value,
                       [](const char *Text) { return std::strtol(Text, nullptr, 10); });
}

CUTBoolean cutGetCmdLineArgumentf(int Count, const char *const *Words, const char *Name,
                                  float *Value) {
  return parseArgument(findArgument(Count, Words, Name), Value,
                       [](const char *Text) { return std::strtof(Text, nullptr); });
}

CUTBoolean cutGetCmdLineArgumentstr(int Count, const char *const *Words, const char *Name,
                                    char **Value) {
  *Value = nullptr;
  return parseArgument(findArgument(Count, Words, Name), Value, strdup);
}

CUTBoolean cutCheckCondition(int Holds, const char *File, int Line) {
  if (!Holds)
    std::fprintf(stderr, "%s:%d: a condition does not hold\n", File, Line);
  return truth(Holds);
}

CUTBoolean cutComparef(const float *Expected, const float *Actual, unsigned Count) {
  return compareValues(Expected, Actual, Count);
}

CUTBoolean cutComparei(const int *Expected, const int *Actual, unsigned Count) {
  return compareValues(Expected, Actual, Count);
}

CUTBoolean cutCompareub(const unsigned char *Expected, const unsigned char *Actual,
                        unsigned Count) {
  return compareValues(Expected, Actual, Count);
}

CUTBoolean cutComparefe(const float *Expected, const float *Actual, unsigned Count, float Epsilon) {
  return compareValues(Expected, Actual, Count, Epsilon);
}

CUTBoolean cutCompareube(const unsigned char *Expected, const unsigned char *Actual, unsigned Count,
                         float Epsilon) {
  return compareValues(Expected, Actual, Count, Epsilon);
}

CUTBoolean cutComparefet(const float *Expected, const float *Actual, unsigned Count, float Epsilon,
                         float Share) {
  return compareValues(Expected, Actual, Count, Epsilon, Share);
}

CUTBoolean cutCompareuit(const unsigned *Expected, const unsigned *Actual, unsigned Count,
                         float Epsilon, float Share) {
  return compareValues(Expected, Actual, Count, Epsilon, Share);
}

CUTBoolean cutCompareubt(const unsigned char *Expected, const unsigned char *Actual, unsigned Count,
                         float Epsilon, float Share) {
  return compareValues(Expected, Actual, Count, Epsilon, Share);
}

CUTBoolean cutCompareL2fe(const float *Expected, const float *Actual, unsigned Count,
                          float Epsilon) {
  double Error = 0, Norm = 0;
  for (unsigned I = 0; I < Count; ++I) {
    double Difference = double(Expected[I]) - Actual[I];
    Error += Difference * Difference;
    Norm += double(Expected[I]) * Expected[I];
  }
  return truth(std::sqrt(Error) < Epsilon * std::sqrt(Norm));
}

void unwarpCheckRuntime(int Status, const char *What, const char *File, int Line) {
  if (Status)
    stopProgram(File, Line, What, cudaGetErrorString(static_cast<cudaError_t>(Status)));
}

void unwarpCheckDriver(int Status, const char *What, const char *File, int Line) {
  const char *Cause = nullptr;
  cuGetErrorString(static_cast<CUresult>(Status), &Cause);
  if (Status)
    stopProgram(File, Line, What, Cause ? Cause : "failed");
}

void unwarpCheckTrue(int Holds, const char *What, const char *File, int Line) {
  if (!Holds)
    stopProgram(File, Line, What, "failed");
}

int unwarpChooseDevice(int Count, const char *const *Words) {
  int Ordinal = 0, Devices = 1;
  cutGetCmdLineArgumenti(Count, Words, "device", &Ordinal);
  cudaGetDeviceCount(&Devices);
  return std::clamp(Ordinal, 0, Devices - 1);
}

void unwarpExit(int Count, const char *const *Words) {
  if (!cutCheckCmdLineFlag(Count, Words, "noprompt")) {
    std::puts("\nPress ENTER to exit...");
    std::fflush(stdout);
    std::getchar();
  }
  std::exit(EXIT_SUCCESS);
}
