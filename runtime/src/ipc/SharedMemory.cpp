// Exports a block by moving its pages into the shared file, so that no other block pays for this.

#include "exec/Fault.h"
#include "host/Allocations.h"
#include "host/Heap.h"
#include "host/Streams.h"
#include "ipc/Ipc.h"
#include "ipc/SharedFile.h"
#include "support/Arithmetic.h"
#include "support/PageMove.h"
#include "support/ProcessWide.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <fcntl.h>
#include <map>
#include <sys/syscall.h>
#include <unistd.h>

namespace unwarp::ipc {

struct Pages {
  uint64_t First, End;

  char *start() const { return reinterpret_cast<char *>(First); }
  size_t bytes() const { return End - First; }
};

struct SharedBlocks {
  struct Import {
    std::shared_ptr<char> Memory;
    unsigned Opened = 0;
  };

  std::mutex Mutex;
  /// By address.
  std::map<uint64_t, Export> Exported;
  std::map<Export, Import> Imported;

  /// The pages of a block that is not in the table, less those of its neighbours there.
  Pages ownPages(const Export &Block) const {
    const auto PagesOf = [Page = uint64_t(getpagesize())](const Export &Of) {
      return Pages{Of.Offset / Page * Page, roundUp(Of.Offset + Of.Bytes, Page)};
    };
    Pages Own = PagesOf(Block);
    const auto Next = Exported.upper_bound(Block.Offset);
    if (Next != Exported.begin())
      Own.First = std::max(Own.First, PagesOf(std::prev(Next)->second).End);
    if (Next != Exported.end())
      Own.End = std::min(Own.End, PagesOf(Next->second).First);
    return {Own.First, std::max(Own.First, Own.End)};
  }
};

/// Spares the programs that export nothing a lock at each free.
constinit std::atomic<bool> HasExported = false;

namespace {

/// Reads or writes the file directly, since a sanitizer would object to the bytes between blocks.
bool transfer(long Call, int File, char *Memory, Pages Range) {
  for (size_t Done = 0; Done < Range.bytes();) {
    const long Count = syscall(Call, File, Memory + Done, Range.bytes() - Done, Range.First + Done);
    if (Count <= 0)
      return false;
    Done += Count;
  }
  return true;
}

void discard(int File, Pages Range) {
  fallocate(File, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, Range.First, Range.bytes());
}

bool moveIntoFile(int File, Pages Range) {
  return !Range.bytes() || movePages(Range.start(), Range.bytes(), [&] {
    return transfer(SYS_pwrite64, File, Range.start(), Range) &&
           mmap(Range.start(), Range.bytes(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, File,
                Range.First) != MAP_FAILED;
  });
}

/// Keeps only the first and the last page, where other blocks may live.
bool moveOutOfFile(int File, Pages Range) {
  void *Private =
      mmap(nullptr, Range.bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Private == MAP_FAILED)
    return false;
  const bool Moved = movePages(Range.start(), Range.bytes(), [&] {
    const uint64_t Page = getpagesize();
    for (uint64_t Kept : {Range.First, Range.End - Page})
      if (!transfer(SYS_pread64, File, static_cast<char *>(Private) + (Kept - Range.First),
                    {Kept, Kept + Page}))
        return false;
    return mremap(Private, Range.bytes(), Range.bytes(), MREMAP_MAYMOVE | MREMAP_FIXED,
                  Range.start()) != MAP_FAILED;
  });
  if (Moved)
    preferHugePages(Range.start(), Range.bytes());
  else
    munmap(Private, Range.bytes());
  return Moved;
}

/// A write during a move faults, and the runtime's handler has it wait. A sanitizer keeps that
/// handler out, so then kernels have to be done first.
void prepareForMove() {
  catchBadAccesses();
  if (sanitizer::active())
    waitForAll(nullptr);
}

} // namespace

bool hasExported() { return HasExported; }

void withdraw(char *Block) {
  if (!HasExported)
    return;
  const check::OpenMemory Open;
  SharedBlocks &All = processWide<SharedBlocks>();
  std::lock_guard Lock(All.Mutex);
  const auto Removed = All.Exported.extract(uint64_t(Block));
  if (!Removed)
    return;
  const Pages Own = All.ownPages(Removed.mapped());
  if (Own.bytes() && moveOutOfFile(Removed.mapped().File, Own))
    discard(Removed.mapped().File, Own);
}

} // namespace unwarp::ipc

using namespace unwarp;
using namespace unwarp::ipc;

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *Handle, void *Pointer) {
  UNWARP_TRY(enter());
  const std::optional<Allocation> Found = findAllocation(Pointer);
  UNWARP_TRY(require(Handle && Found && Found->Kind == MemoryKind::Device));
  prepareForMove();
  const check::OpenMemory Open;
  SharedBlocks &All = processWide<SharedBlocks>();
  std::lock_guard Lock(All.Mutex);
  const auto Address = uint64_t(Found->Base);
  if (!All.Exported.contains(Address)) {
    const Export Block = describeExport(Export::Memory, Address, Found->Size);
    UNWARP_TRY(require(Block.File >= 0, cudaErrorOperatingSystem));
    if (const Pages Own = All.ownPages(Block); !moveIntoFile(Block.File, Own)) {
      discard(Block.File, Own);
      return fail(cudaErrorMemoryAllocation);
    }
    All.Exported.emplace(Address, Block);
    HasExported = true;
  }
  *Handle = toHandle<cudaIpcMemHandle_t>(All.Exported.at(Address));
  return cudaSuccess;
}

cudaError_t cudaIpcOpenMemHandle(void **Pointer, cudaIpcMemHandle_t Handle, unsigned Flags) {
  UNWARP_TRY(enter());
  const Export Wanted = fromHandle(Handle);
  UNWARP_TRY(
      require(Pointer && Flags <= cudaIpcMemLazyEnablePeerAccess && Wanted.Kind == Export::Memory));
  UNWARP_TRY(require(!Wanted.isOwn(), cudaErrorDeviceUninitialized));
  SharedBlocks &All = processWide<SharedBlocks>();
  std::lock_guard Lock(All.Mutex);
  if (!All.Imported.contains(Wanted)) {
    const std::shared_ptr<char> Memory = mapExport(Wanted);
    UNWARP_TRY(require(Memory != nullptr, cudaErrorInvalidResourceHandle));
    addAllocation({Memory.get(), Wanted.Bytes, MemoryKind::Mapped, 0, &currentContext()});
    addForeignBlock(Wanted.Bytes);
    All.Imported[Wanted].Memory = Memory;
  }
  SharedBlocks::Import &Block = All.Imported[Wanted];
  ++Block.Opened;
  return answer(Pointer, Block.Memory.get());
}

cudaError_t cudaIpcCloseMemHandle(void *Pointer) {
  UNWARP_TRY(enter());
  UNWARP_TRY(checkMayWait());
  waitForAll(nullptr);
  SharedBlocks &All = processWide<SharedBlocks>();
  std::lock_guard Lock(All.Mutex);
  const auto Found = std::ranges::find(
      All.Imported, Pointer, [](const auto &Entry) -> void * { return Entry.second.Memory.get(); });
  UNWARP_TRY(require(Found != All.Imported.end()));
  if (--Found->second.Opened == 0) {
    removeAllocation(Pointer, MemoryKind::Mapped);
    removeForeignBlock(Found->first.Bytes);
    All.Imported.erase(Found);
  }
  return cudaSuccess;
}
