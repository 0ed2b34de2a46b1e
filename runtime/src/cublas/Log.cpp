// cuBLAS's log, which has the name of each routine that is called.
#include "Call.h"

#include <atomic>
#include <mutex>
#include <string>

namespace {

constinit std::atomic<bool> IsLogging = false;
constinit std::atomic<cublasLogCallback> LogListener = nullptr;
constinit std::mutex LogMutex;
/// Null where the log does not go.
constinit FILE *LogOutput = nullptr, *LogErrors = nullptr, *LogFile = nullptr;

} // namespace

void unwarp::blas::logCall(const char *Name) {
  if (!IsLogging.load(std::memory_order_relaxed))
    return;
  const std::string Line = std::string(Name) + " called\n";
  if (const cublasLogCallback Listener = LogListener)
    Listener(Line.c_str());
  const std::lock_guard Lock(LogMutex);
  for (FILE *Stream : {LogOutput, LogErrors, LogFile})
    if (Stream)
      std::fputs(Line.c_str(), Stream), std::fflush(Stream);
}

cublasStatus_t cublasLoggerConfigure(int IsOn, int ToOutput, int ToErrors, const char *Path) {
  FILE *Opened = IsOn && Path ? std::fopen(Path, "w") : nullptr;
  if (IsOn && Path && !Opened)
    return CUBLAS_STATUS_INVALID_VALUE;
  const std::lock_guard Lock(LogMutex);
  if (FILE *Earlier = std::exchange(LogFile, Opened))
    std::fclose(Earlier);
  LogOutput = ToOutput ? stdout : nullptr;
  LogErrors = ToErrors ? stderr : nullptr;
  IsLogging = IsOn;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetLoggerCallback(cublasLogCallback Listener) {
  LogListener = Listener;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetLoggerCallback(cublasLogCallback *Listener) {
  if (!Listener)
    return CUBLAS_STATUS_INVALID_VALUE;
  *Listener = LogListener;
  return CUBLAS_STATUS_SUCCESS;
}

void cublasXerbla(const char *Routine, int Place) {
  std::printf(" ** On entry to %6s parameter number %d had an illegal value\n", Routine, Place);
}
