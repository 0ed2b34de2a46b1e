// Memory for stacks and arenas.
#pragma once

#include <cstddef>
#include <sys/mman.h>
#include <utility>

namespace unwarp {

/// Address space that costs memory only where it is touched. Empty if there is none to be had.
class Mapping {
public:
  Mapping() = default;
  explicit Mapping(size_t Bytes) {
    // MAP_STACK also keeps huge pages away, which would commit the gaps.
    void *Address = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (Address == MAP_FAILED)
      return;
    madvise(Address, Bytes, MADV_NOHUGEPAGE);
    Start = static_cast<char *>(Address);
    Size = Bytes;
  }
  Mapping(Mapping &&Other) noexcept
      : Start(std::exchange(Other.Start, nullptr)), Size(std::exchange(Other.Size, 0)) {}
  Mapping &operator=(Mapping &&Other) noexcept {
    std::swap(Start, Other.Start);
    std::swap(Size, Other.Size);
    return *this;
  }
  ~Mapping() {
    if (Start)
      munmap(Start, Size);
  }

  char *data() const { return Start; }
  size_t size() const { return Size; }

private:
  char *Start = nullptr;
  size_t Size = 0;
};

} // namespace unwarp
