#include "ipc/SharedFile.h"

#include "support/Arithmetic.h"
#include "support/ProcessWide.h"

#include <cstdio>
#include <fcntl.h>
#include <mutex>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace unwarp::ipc {

struct OwnFile {
  std::mutex Mutex;
  int File = -1;
  struct stat Identity{};
  uint64_t Exports = 0;

  void create() {
    File = memfd_create("unwarp-ipc", MFD_CLOEXEC);
    if (File >= 0 && (ftruncate(File, 2 * FirstEventOffset) || fstat(File, &Identity))) {
      close(File);
      File = -1;
    }
  }
};

bool Export::isOwn() const {
  OwnFile &Own = processWide<OwnFile>();
  std::lock_guard Lock(Own.Mutex);
  return Own.File >= 0 && Device == Own.Identity.st_dev && Inode == Own.Identity.st_ino;
}

Export describeExport(Export::Sort Kind, uint64_t Offset, uint64_t Bytes) {
  OwnFile &Own = processWide<OwnFile>();
  std::lock_guard Lock(Own.Mutex);
  if (Own.File < 0)
    Own.create();
  return {Kind,   getpid(), Own.File,     Own.Identity.st_dev, Own.Identity.st_ino,
          Offset, Bytes,    ++Own.Exports};
}

std::shared_ptr<char> mapExport(const Export &Wanted) {
  char Path[64];
  std::snprintf(Path, sizeof Path, "/proc/%d/fd/%d", int(Wanted.Process), int(Wanted.File));
  // A stale handle may name any file at all, which must not even be opened.
  struct stat Found;
  if (stat(Path, &Found) || Found.st_dev != Wanted.Device || Found.st_ino != Wanted.Inode ||
      uint64_t(Found.st_size) != 2 * FirstEventOffset || Wanted.Bytes > FirstEventOffset ||
      Wanted.Offset > 2 * FirstEventOffset - Wanted.Bytes)
    return nullptr;
  const int File = open(Path, O_RDWR | O_CLOEXEC);
  if (File < 0)
    return nullptr;
  const uint64_t Page = getpagesize(), Before = Wanted.Offset % Page + Page;
  const uint64_t Length = roundUp(Before + Wanted.Bytes, Page) + 16 * Page;
  void *Mapped =
      mmap(nullptr, Length, PROT_READ | PROT_WRITE, MAP_SHARED, File, Wanted.Offset - Before);
  close(File);
  if (Mapped == MAP_FAILED)
    return nullptr;
  return {static_cast<char *>(Mapped) + Before, [=](char *) { munmap(Mapped, Length); }};
}

} // namespace unwarp::ipc
