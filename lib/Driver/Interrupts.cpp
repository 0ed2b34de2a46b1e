#include "Driver/Interrupts.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <atomic>
#include <csignal>
#include <mutex>
#include <semaphore.h>
#include <set>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace unwarp {
namespace {

/// A signal handler may do next to nothing, so it only wakes a thread that cleans up.
struct Leftovers {
  std::mutex Lock;
  std::set<std::string> Paths;
  std::set<int> Children;
  std::atomic<int> Signal = 0;
  sem_t Interrupted = {};
};

/// Never destroyed, since the cleaning thread may outlive `main`.
Leftovers &leftovers() {
  static auto *State = new Leftovers;
  return *State;
}

void removeAll(const std::string &Path) {
  if (sys::fs::is_directory(Path))
    std::ignore = sys::fs::remove_directories(Path);
  else
    std::ignore = sys::fs::remove(Path);
}

void removeLeftovers(void * /*Cookie*/) {
  for (const std::string &Path : leftovers().Paths)
    removeAll(Path);
}

void noteSignal(int Signal) {
  leftovers().Signal = Signal;
  sem_post(&leftovers().Interrupted);
}

/// Whoever read our output has left, as `head` does. This arrives in a write, where much is safe.
void leaveQuietly(int Signal) {
  removeLeftovers(nullptr);
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
}

void cleanUpAfterSignal() {
  Leftovers &State = leftovers();
  while (sem_wait(&State.Interrupted) != 0) {
  }
  std::scoped_lock Guard(State.Lock);
  for (const int Child : State.Children)
    kill(Child, State.Signal);
  for (const int Child : State.Children)
    waitpid(Child, nullptr, 0);
  removeLeftovers(nullptr);
  errs() << "unwarp: interrupted\n";
  std::signal(State.Signal, SIG_DFL);
  std::raise(State.Signal);
}

} // namespace

void handleInterrupts() {
  sem_init(&leftovers().Interrupted, 0, 0);
  std::pair<int, void (*)(int)> Handlers[] = {{SIGINT, {}}, {SIGTERM, {}}, {SIGHUP, {}}};
  for (auto &[Signal, Inherited] : Handlers)
    Inherited = std::signal(Signal, SIG_IGN);

  // LLVM claims every signal here, so ours are installed afterwards.
  sys::PrintStackTraceOnErrorSignal("unwarp");
  sys::AddSignalHandler(removeLeftovers, nullptr);
  for (auto [Signal, Inherited] : Handlers)
    std::signal(Signal, Inherited == SIG_IGN ? SIG_IGN : noteSignal);
  std::signal(SIGPIPE, leaveQuietly);
  // A write past the limit on file size then fails like a write to a full disk.
  std::signal(SIGXFSZ, [](int) {});
  std::thread(cleanUpAfterSignal).detach();
}

Disposable::Disposable(std::string Path) : Path(std::move(Path)) {
  std::scoped_lock Guard(leftovers().Lock);
  leftovers().Paths.insert(this->Path);
}

Disposable::~Disposable() {
  std::scoped_lock Guard(leftovers().Lock);
  removeAll(Path);
  leftovers().Paths.erase(Path);
}

void superviseChild(function_ref<int()> Start, function_ref<void()> Wait) {
  Leftovers &State = leftovers();
  int Child = 0;
  {
    std::scoped_lock Guard(State.Lock);
    Child = Start();
    if (Child > 0)
      State.Children.insert(Child);
  }
  Wait();
  {
    std::scoped_lock Guard(State.Lock);
    State.Children.erase(Child);
  }
  // Ctrl-C reaches the child too, whose death must not be reported as an error of its own.
  while (State.Signal != 0)
    pause();
}

} // namespace unwarp
