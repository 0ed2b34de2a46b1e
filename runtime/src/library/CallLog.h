// The log of a library's calls, which a program may turn on. It has each call's name.
#pragma once

#include <atomic>
#include <cstdio>

namespace unwarp {

class CallLog {
public:
  using Callback = void (*)(int Level, const char *Function, const char *Message);

  void record(const char *Function) const {
    if (!IsOn.load(std::memory_order_relaxed) || IsBarred)
      return;
    if (const Callback Custom = Listener)
      Custom(CallLevel, Function, "called");
    else if (FILE *Stream = File ? File.load() : stdout)
      std::fprintf(Stream, "%s called\n", Function), std::fflush(Stream);
  }

  bool setLevel(int Level) { return Level >= 0 && setMask(Level >= CallLevel ? CallBit : 0); }
  bool setMask(int Mask) { return IsOn = Mask & CallBit, true; }
  bool setCallback(Callback Custom) { return Listener = Custom, true; }
  bool setFile(FILE *Stream) { return File = Stream, true; }
  bool disable() { return IsBarred = true; }

  bool openFile(const char *Path) {
    FILE *Stream = Path ? std::fopen(Path, "w") : nullptr;
    return Stream && setFile(Stream);
  }

private:
  static constexpr int CallLevel = 5, CallBit = 1 << (CallLevel - 1);

  std::atomic<bool> IsOn = false, IsBarred = false;
  std::atomic<Callback> Listener = nullptr;
  std::atomic<FILE *> File = nullptr;
};

} // namespace unwarp

/// Defines the calls with which a library's program steers `Log`.
#define UNWARP_LOGGER_CALLS(Prefix, Log, Status, Invalid)                                          \
  Status Prefix##SetCallback(unwarp::CallLog::Callback Custom) {                                   \
    return Log.setCallback(Custom) ? Status() : Invalid;                                           \
  }                                                                                                \
  Status Prefix##SetFile(FILE *File) { return Log.setFile(File) ? Status() : Invalid; }            \
  Status Prefix##OpenFile(const char *Path) { return Log.openFile(Path) ? Status() : Invalid; }    \
  Status Prefix##SetLevel(int Level) { return Log.setLevel(Level) ? Status() : Invalid; }          \
  Status Prefix##SetMask(int Mask) { return Log.setMask(Mask) ? Status() : Invalid; }              \
  Status Prefix##ForceDisable() { return Log.disable() ? Status() : Invalid; }
