#include "Driver/Parallel.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Jobserver.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

#include <future>

using namespace llvm;

namespace unwarp {
namespace {

/// Make names its job server to every recipe, but before version 4.4 it leaves the pipe open only
/// for those that it knows to be recursive.
bool canReachJobServer(StringRef MakeFlags) {
  StringRef Address = MakeFlags.rsplit("--jobserver-auth=").second.split(' ').first;
  sys::fs::file_status Status;
  int Descriptor = 0;
  const bool Exists = Address.consume_front("fifo:") ? !sys::fs::status(Address, Status)
                                                     : !Address.consumeInteger(10, Descriptor) &&
                                                           !sys::fs::status(Descriptor, Status);
  return Exists && Status.type() == sys::fs::file_type::fifo_file;
}

Error runInTurn(Step First, Step Second) {
  if (Error E = First())
    return E;
  return Second();
}

Error runAtOnce(Step First, Step Second) {
  std::future<Error> Other = std::async(std::launch::async, Second);
  Error Failure = First();
  Error Later = Other.get();
  if (!Failure)
    return Later;
  consumeError(std::move(Later));
  return Failure;
}

} // namespace

Error runSideBySide(const Options &Opts, Step First, Step Second) {
  // Tools read the steps that `-v` prints, and count on their order.
  if (Opts.Verbose || Opts.DryRun || hardware_concurrency(Opts.Threads).compute_thread_count() < 2)
    return runInTurn(First, Second);
  const std::optional<std::string> MakeFlags = sys::Process::GetEnv("MAKEFLAGS");
  if (!MakeFlags)
    return runAtOnce(First, Second);
  JobserverClient *Server =
      canReachJobServer(*MakeFlags) ? JobserverClient::getInstance() : nullptr;
  if (!Server)
    return runInTurn(First, Second);
  JobSlot Own = Server->tryAcquire(), Spare = Server->tryAcquire();
  const scope_exit Release([&] {
    Server->release(std::move(Spare));
    Server->release(std::move(Own));
  });
  return Spare.isValid() ? runAtOnce(First, Second) : runInTurn(First, Second);
}

} // namespace unwarp
