#include "check/CallStacks.h"

#include "support/ProcessWide.h"

#include <unwarp/launch.h>

#include <backtrace.h>
#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>

namespace unwarp::check {

struct CallStacks {
  std::mutex Lock;
  std::set<CallStack> Known;
  std::set<std::string, std::less<>> Texts;
};

struct Symbolizer {
  std::mutex Lock;
  backtrace_state *State = nullptr;
  /// The state knows only the libraries that were loaded when it was made.
  unsigned long long LibrariesSeen = 0;
  std::map<const CallStack *, std::vector<Site>> Lines;
  std::set<std::string> LibraryDirectories{"/usr/include/", "/usr/lib/", "/usr/local/include/"};
};

namespace {

constexpr size_t MaxFrames = 64;

struct Frame {
  std::string File, Function;
  unsigned Line = 0;
};

void ignoreFailure(void *, const char *, int) {}

unsigned long long librariesLoaded() {
  unsigned long long Count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *Image, size_t, void *Out) {
        *static_cast<unsigned long long *>(Out) = Image->dlpi_adds;
        return 1;
      },
      &Count);
  return Count;
}

bool isInSystemLibrary(uintptr_t Address) {
  Dl_info Found;
  const std::string_view Path =
      dladdr(reinterpret_cast<void *>(Address), &Found) ? Found.dli_fname : "";
  return Path.starts_with("/lib") || Path.starts_with("/usr/lib");
}

std::vector<Frame> framesOf(const CallStack &Stack, backtrace_state *State) {
  std::vector<Frame> Frames;
  const auto AddLine = [](void *Out, uintptr_t, const char *File, int Line, const char *Function) {
    static_cast<std::vector<Frame> *>(Out)->push_back(
        {File ? std::filesystem::path(File).lexically_normal().string() : "",
         Function ? Function : "", unsigned(Line)});
    return 0;
  };
  const auto AddName = [](void *Out, uintptr_t, const char *Name, uintptr_t, uintptr_t) {
    static_cast<Frame *>(Out)->Function = Name ? Name : "";
  };
  for (uintptr_t Address : Stack) {
    if (isInSystemLibrary(Address))
      continue;
    backtrace_pcinfo(State, Address, AddLine, ignoreFailure, &Frames);
    if (!Frames.empty() && Frames.back().File.empty())
      backtrace_syminfo(State, Address, AddName, ignoreFailure, &Frames.back());
  }
  return Frames;
}

/// The toolkit's headers, and the runtime's own files if it has debugging information.
bool isRuntimeSource(std::string_view File) {
  constexpr std::string_view Own = __FILE__;
  return File.starts_with(Own.substr(0, Own.rfind("src/check/"))) ||
         File.find("/lib/unwarp/include/") != File.npos;
}

bool isRuntimeFunction(std::string_view Name) {
  return Name.empty() || Name.starts_with("cu") || Name.starts_with("__") ||
         Name.find("unwarp") != Name.npos;
}

std::string demangled(const std::string &Name) {
  char *Readable = abi::__cxa_demangle(Name.c_str(), nullptr, nullptr, nullptr);
  std::string Result = Readable ? Readable : Name;
  std::free(Readable);
  return Result;
}

} // namespace

const CallStack *currentStack() {
  if (insideKernel())
    return nullptr;
  CallStack Frames;
  Frames.reserve(MaxFrames);
  _Unwind_Backtrace(
      [](_Unwind_Context *Context, void *Out) {
        auto &All = *static_cast<CallStack *>(Out);
        int IsExact = 0;
        const uintptr_t Address = _Unwind_GetIPInfo(Context, &IsExact);
        // What lies above an interrupted frame is the signal's handler.
        if (IsExact)
          All.clear();
        if (Address)
          All.push_back(Address - !IsExact);
        return All.size() < MaxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &Frames);
  CallStacks &All = processWide<CallStacks>();
  std::scoped_lock Guard(All.Lock);
  return &*All.Known.insert(Frames).first;
}

std::vector<Site> userLines(const CallStack *Stack) {
  if (!Stack)
    return {};
  Symbolizer &All = processWide<Symbolizer>();
  std::scoped_lock Guard(All.Lock);
  auto [Known, IsNew] = All.Lines.try_emplace(Stack);
  std::vector<Site> &Lines = Known->second;
  if (!IsNew)
    return Lines;
  if (const auto Loaded = librariesLoaded(); std::exchange(All.LibrariesSeen, Loaded) != Loaded)
    All.State = backtrace_create_state(nullptr, /*threaded=*/0, ignoreFailure, nullptr);
  if (!All.State)
    return Lines;

  const std::vector<Frame> Frames = framesOf(*Stack, All.State);
  bool IsStub = false;
  for (const Frame &Each : Frames) {
    const auto Holds = [&](const std::string &Folder) { return Each.File.starts_with(Folder); };
    // The caller of this header's code is the kernel's stub, and that of the stub is the launch.
    if (Each.File.ends_with("/unwarp/kernel.h"))
      IsStub = true;
    else if (Each.Line && !isRuntimeSource(Each.File) &&
             std::ranges::none_of(All.LibraryDirectories, Holds) && !std::exchange(IsStub, false))
      Lines.push_back({intern(Each.File), Each.Line});
  }
  if (Lines.empty())
    for (const Frame &Each : Frames)
      if (Each.File.empty() && !isRuntimeFunction(Each.Function) && Each.Function != "_start")
        Lines.push_back({intern(demangled(Each.Function)), 0});
  return Lines;
}

void addLibraryDirectory(std::string_view Directory) {
  Symbolizer &All = processWide<Symbolizer>();
  std::scoped_lock Guard(All.Lock);
  All.LibraryDirectories.insert((std::filesystem::path(Directory) / "").lexically_normal());
}

const char *intern(std::string_view Text) {
  CallStacks &All = processWide<CallStacks>();
  std::scoped_lock Guard(All.Lock);
  auto Found = All.Texts.find(Text);
  return (Found != All.Texts.end() ? Found : All.Texts.emplace(Text).first)->c_str();
}

} // namespace unwarp::check
