// Where the host's and the device's sides of a translated file meet.

#include "host/Status.h"

#include <device_launch_parameters.h>
#include <unwarp/launch.h>

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

namespace unwarp {
namespace {

/// Some linkers put constants beside code, whose pages must stay executable.
bool isBesideCode(const void *Address) {
  auto Search = [](dl_phdr_info *Image, size_t, void *Wanted) -> int {
    return std::ranges::any_of(std::span(Image->dlpi_phdr, Image->dlpi_phnum), [&](auto &Segment) {
      return Segment.p_type == PT_LOAD && (Segment.p_flags & PF_X) &&
             uintptr_t(Wanted) - (Image->dlpi_addr + Segment.p_vaddr) < Segment.p_memsz;
    });
  };
  return dl_iterate_phdr(Search, const_cast<void *>(Address));
}

} // namespace

__thread int LibraryWorkDepth = 0;

void enterPiece(uint64_t First, uint64_t Count) noexcept {
  if (insideKernel())
    return;
  threadIdx = {0, 0, 0};
  blockIdx = {static_cast<unsigned>(First), 0, 0};
  blockDim = dim3(1);
  gridDim = dim3(static_cast<unsigned>(Count));
}

void setVariable(void *Address, const void *From, size_t Size) noexcept {
  const std::span Bytes(static_cast<char *>(Address), Size);
  if (From ? std::memcmp(Address, From, Size) == 0 : std::ranges::all_of(Bytes, std::logical_not()))
    return;
  const size_t Ahead = uintptr_t(Address) % getpagesize();
  mprotect(Bytes.data() - Ahead, Ahead + Size,
           PROT_READ | PROT_WRITE | (isBesideCode(Address) ? PROT_EXEC : 0));
  From ? std::memcpy(Address, From, Size) : std::memset(Address, 0, Size);
}

void launchMissingKernel() {
  fail(PendingLaunch::take() ? cudaErrorInvalidDeviceFunction : cudaErrorMissingConfiguration);
}

void runMissingTask(const char *Task) {
  std::fprintf(stderr, "unwarp: the device's view of the file does not make this call: %s\n", Task);
  std::abort();
}

void calledOnHost(const char *Function) noexcept {
  std::fprintf(stderr, "unwarp: host code called the __device__ function '%s'\n", Function);
  std::abort();
}

} // namespace unwarp
