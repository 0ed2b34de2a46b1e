// What the caller of a load or a link is told about it.
#pragma once

#include "driver/Call.h"
#include "driver/ModuleImage.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <vector>

namespace unwarp {

/// The options of a load or a link. Those that are not about its logs steer a GPU's compiler.
class JitOptions {
public:
  JitOptions(unsigned Count, const CUjit_option *Options, void **Values)
      : Options(Options, Options && Values ? Options + Count : Options), Values(Values) {}

  /// Tells the caller's logs how it went, and the user too, since programs seldom print those.
  cudaError_t report(const ImageError &Error) const {
    if (Error)
      std::fprintf(stderr, "unwarp: %s\n", Error.Message.c_str());
    log(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, Error.Message);
    log(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
    return Error.Status;
  }

  /// The last report of an operation, which also turns the sizes of the logs into their lengths.
  cudaError_t finish(const ImageError &Error) const {
    report(Error);
    for (auto [Buffer, Size] :
         {std::pair(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES),
          std::pair(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES)})
      if (const char *Text = logBuffer(Buffer, Size))
        *find(Size) = toPointer(std::strlen(Text));
    if (void **Place = find(CU_JIT_WALL_TIME)) {
      float Milliseconds = std::chrono::duration<float, std::milli>(Clock::now() - Start).count();
      std::memcpy(static_cast<void *>(Place), &Milliseconds, sizeof Milliseconds);
    }
    return Error.Status;
  }

private:
  using Clock = std::chrono::steady_clock;

  void **find(CUjit_option Wanted) const {
    auto Found = std::ranges::find(Options, Wanted);
    return Found == Options.end() ? nullptr : Values + (Found - Options.begin());
  }

  unsigned logSize(CUjit_option Size) const {
    return find(Size) ? static_cast<unsigned>(toAddress(*find(Size))) : 0;
  }

  char *logBuffer(CUjit_option Buffer, CUjit_option Size) const {
    return find(Buffer) && logSize(Size) ? static_cast<char *>(*find(Buffer)) : nullptr;
  }

  void log(CUjit_option Buffer, CUjit_option Size, const std::string &Text) const {
    if (char *Place = logBuffer(Buffer, Size))
      std::snprintf(Place, logSize(Size), "%s", Text.c_str());
  }

  std::vector<CUjit_option> Options;
  void **Values;
  Clock::time_point Start = Clock::now();
};

} // namespace unwarp
