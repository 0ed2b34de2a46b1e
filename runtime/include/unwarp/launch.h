// What translated code tells the runtime about its kernels and variables, and asks of it.
#ifndef UNWARP_LAUNCH_H
#define UNWARP_LAUNCH_H

#include <unwarp/attributes.h>
#include <unwarp/blocks.h>

namespace unwarp {

struct Parameter {
  size_t Size, Alignment;
  // Null where copying the bytes will do, and where there is nothing to destroy.
  void (*Copy)(void *To, const void *From);
  void (*Destroy)(void *Value);
};

enum class Execution : unsigned char { LaneLoops, ThreadLoop, Fibers };

// One instantiated kernel. It has static storage, and should be constant-initialized so that
// static constructors can launch it.
struct Kernel {
  // As the verdict gives it, and as cuModuleGetFunction is asked for it (null if the same).
  const char *Name = nullptr, *LinkName = nullptr;
  const char *File = nullptr;
  unsigned Line = 0;
  Execution How = Execution::Fibers;
  bool Optimized = false;
  // It may wait for another block, another stream or the host.
  bool MayWait = false;
  // It calls host functions under -deviceemu, and gets an OS thread for each CUDA thread.
  bool CallsHost = false;
  // It was instrumented by --check.
  bool Checked = false;
  // It has __cluster_dims__ of several blocks, and so cannot be launched.
  bool NeedsClusters = false;
  size_t StaticSharedSize = 0;
  // From __launch_bounds__.
  unsigned MaxThreadsPerBlock = 1024;
  // Its __CUDA_ARCH__, by which libraries choose the block size that it was compiled for.
  unsigned Architecture = 800;
  const Parameter *Parameters = nullptr;
  unsigned ParameterCount = 0;
  SelectBlocks Select = nullptr;
  // Runs the fallback as one thread, on its own copy of the arguments.
  void (*RunThread)(const void *const *Arguments) = nullptr;
  // What its code needs of the CPU: see kernelFeatures().
  uint64_t Features = 0;
  // The runtime's own: what a thread cost in earlier launches.
  mutable float NanosecondsPerThread = 0;
};

enum class VariableSpace : unsigned char { Device, Constant, Managed, Texture, Surface };

struct Variable {
  // Qualified, and as cuModuleGetGlobal is asked for it (null if the same).
  const char *Name = nullptr, *LinkName = nullptr;
  void *Address = nullptr;
  size_t Size = 0;
  VariableSpace Space = VariableSpace::Device;
};

// A static object of this type makes a kernel or variable known by address and by name, until its
// library is unloaded. Launches with <<<>>> do not depend on it.
class Registration {
public:
  // Function is the address that the program knows the kernel by.
  Registration(const Kernel &Described, const void *Function);
  explicit Registration(const Variable &Described);
  Registration(const Registration &) = delete;
  Registration &operator=(const Registration &) = delete;
  ~Registration();

private:
  const void *Address;
  const Kernel *Registered = nullptr;
};

struct LaunchConfiguration {
  Extent GridDim, BlockDim;
  size_t DynamicSharedSize;
  void *Stream;
};

// `k<<<g, b>>>(x)` becomes `(PendingLaunch({g, b, 0, 0}), k(x))`. The temporaries form a stack, so
// that `x` may launch kernels of its own, or throw.
class PendingLaunch {
public:
  explicit PendingLaunch(const LaunchConfiguration &Configuration);
  PendingLaunch(const PendingLaunch &) = delete;
  PendingLaunch &operator=(const PendingLaunch &) = delete;
  ~PendingLaunch();

  // Pops the innermost configuration. Null if the kernel was called without one.
  static const LaunchConfiguration *take();

private:
  LaunchConfiguration Configuration;
  PendingLaunch *Outer;
};

// Validates a launch and puts it on its stream, copying the arguments if it runs later. A failure
// becomes the last error; a null Configuration is cudaErrorMissingConfiguration.
void launchKernel(const Kernel &Launched, const LaunchConfiguration *Configuration,
                  const void *const *Arguments);

// Whether this machine has all of these. The second also says, once, which it lacks.
bool cpuHas(uint64_t Features) noexcept;
bool cpuCanRun(uint64_t Features) noexcept;

// For a kernel or a task that only the host's view of its file has. The first sets the last error.
void launchMissingKernel();
[[noreturn]] void runMissingTask(const char *Task);

// The body that the host has of a function for the device alone.
[[noreturn]] void calledOnHost(const char *Function) noexcept;

// Gives a variable, also a const one, the bytes at From, or zeros if that is null.
void setVariable(void *Address, const void *From, size_t Size) noexcept;

// Whether the caller is device code, whichever way its block runs.
bool insideKernel() noexcept;

// Above zero while the thread runs a library's algorithm, whose functors are device code too.
extern __thread int LibraryWorkDepth;
inline bool insideDeviceCode() noexcept { return LibraryWorkDepth > 0 || insideKernel(); }

// Lets a library's functors see the piece of work from First as a block of one thread.
void enterPiece(uint64_t First, uint64_t Count) noexcept;

// One `__shared__` variable, of static storage: `static SharedVariable V{sizeof(T), alignof(T)}`.
struct SharedVariable {
  size_t Size, Alignment;
  const char *Name = nullptr;
};

// Where the variable lives in the running block. primitive::dynamicShared() has `extern` arrays.
// The result is the same throughout a thread.
__attribute__((const, returns_nonnull)) void *staticShared(const SharedVariable &Variable) noexcept;

// Keeps a warp in lock-step: waits until no lane is at a lower Site. Sites rise in source order.
// It belongs before each volatile load, between a statement's loads and its volatile store, and at
// the end of each iteration of a loop around those. Does nothing outside a kernel.
void lockStep(unsigned Site) noexcept;

// Lives as long as a call that may ask which lanes are active, so that lanes that came by different
// calls count as diverged. Sites are numbered along with those of lockStep().
class CallSite {
public:
  explicit CallSite(unsigned Site) noexcept;
  CallSite(const CallSite &) = delete;
  CallSite &operator=(const CallSite &) = delete;
  ~CallSite();

private:
  uint64_t Caller;
};

// Takes the place of `__assert_fail` in device code, and calls that on the host.
[[noreturn]] void assertFailedHere(const char *Condition, const char *File, unsigned Line,
                                   const char *Function) noexcept;

// The same for `clock`, which counts cycles on a GPU.
long deviceClock() noexcept;

// Belongs in each iteration of a loop that may wait for another thread, and lets the others run
// every so often. lockStep() and polled() imply it. Does nothing outside a kernel.
void spin() noexcept;

// Follows an atomic that left the Size bytes at Address as it had Seen them. A thread that keeps
// finding them so gives way until they change, or nothing else can run.
void polled(const void *Address, unsigned Size, uint64_t Seen) noexcept;

} // namespace unwarp

#endif
