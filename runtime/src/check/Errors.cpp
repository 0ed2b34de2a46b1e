// The errors that calls and launches have had, and whether the program has looked at them.
#include "check/Findings.h"
#include "check/Timelines.h"
#include "host/Context.h"
#include "support/Format.h"
#include "support/ProcessWide.h"

#include <unwarp/check_host.h>
#include <unwarp/launch.h>

#include <cuda_runtime_api.h>

#include <mutex>
#include <thread>

namespace unwarp::check {

struct Errors {
  struct Failure {
    cudaError_t Error = cudaSuccess;
    const CallStack *From = nullptr;
    std::string Cause = {};
    /// The thread whose last error it is. None for a kernel's, which is every thread's.
    std::thread::id Owner = {};

    std::string describe() const {
      return cudaGetErrorName(Error) + (Cause.empty() ? "" : " (" + Cause + ")");
    }
  };

  void addUnread(Failure Added) {
    if (std::ranges::none_of(Unread, [&](const Failure &Each) {
          return Each.Owner == Added.Owner && Each.From == Added.From;
        }))
      Unread.push_back(std::move(Added));
  }

  std::mutex Lock;
  std::vector<Failure> Unread;
  /// A kernel's, which count as unread again if the call that returns them is ignored.
  std::vector<Failure> Returned;
  Failure Last;
  std::string NextCause;
};

/// Unlike `currentContext`, this makes none current.
static cudaError_t stickyError() {
  return (ThisThread.Current ? *ThisThread.Current : primaryContext(0)).Fault;
}

void explainError(std::string Cause) {
  Errors &All = processWide<Errors>();
  std::scoped_lock Guard(All.Lock);
  All.NextCause = std::move(Cause);
}

void noteError(cudaError_t Error) {
  if (insideKernel() || ThisThread.InStreamWork)
    return;
  const CallStack *From = currentStack();
  Errors &All = processWide<Errors>();
  std::scoped_lock Guard(All.Lock);
  All.Last = {Error, From, std::exchange(All.NextCause, {}), std::this_thread::get_id()};
  if (Error != stickyError())
    return;
  std::erase_if(All.Unread, [&](const Errors::Failure &Each) {
    if (Each.Error == Error)
      All.Returned.assign(1, Each);
    return Each.Error == Error;
  });
}

void noteLastErrorRead() {
  Errors &All = processWide<Errors>();
  std::scoped_lock Guard(All.Lock);
  std::erase_if(All.Unread, [](const Errors::Failure &Each) {
    return Each.Owner == std::this_thread::get_id() ||
           (Each.Owner == std::thread::id() && Each.Error == ThisThread.LastError);
  });
}

void noteTrap(cudaError_t Error, const Ticket *Launch) {
  Errors &All = processWide<Errors>();
  std::scoped_lock Guard(All.Lock);
  All.addUnread({Error, Launch ? Launch->From : nullptr, "the kernel has stopped"});
}

void ignoreError(int Code) {
  const auto Error = cudaError_t(Code);
  if (!isOn() || Error == cudaErrorNotReady || insideKernel() || ThisThread.InStreamWork)
    return;
  const CallStack *From = currentStack();
  Errors &All = processWide<Errors>();
  std::scoped_lock Guard(All.Lock);
  if (!All.Returned.empty() && All.Returned.front().Error == Error)
    All.addUnread(All.Returned.front());
  // Any other fault of a kernel's has been reported.
  else if (Error != stickyError() || !hasFindings())
    All.addUnread(
        {Error, From, All.Last.Error == Error ? All.Last.Cause : "", std::this_thread::get_id()});
}

void ignoreStatus(const char *Call, int Status) {
  if (Status != cudaErrorNotReady)
    report({.What = Kind::UnreadError,
            .At = {},
            .Text = format("%s fails with status %d, which the program ignores", Call, Status),
            .From = currentStack()});
}

void reportUnreadErrors() {
  Errors &All = processWide<Errors>();
  std::scoped_lock Guard(All.Lock);
  for (const Errors::Failure &Each : All.Unread)
    report({.What = Kind::UnreadError,
            .At = {},
            .Text = "this fails with " + Each.describe() + ", which the program never reads",
            .From = Each.From});
}

void explainFailure(int Status) {
  Errors &All = processWide<Errors>();
  std::scoped_lock Guard(All.Lock);
  if (All.Last.Error)
    report({.What = Kind::FailedCall,
            .At = {},
            .Text = format("the program exits with status %d, and its last error was this one: %s",
                           Status, All.Last.describe().c_str()),
            .From = All.Last.From});
}

} // namespace unwarp::check
