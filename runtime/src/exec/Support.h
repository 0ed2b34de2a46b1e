// Small tools that the parts of the executor share.
#pragma once

#include <sys/mman.h>

#include <chrono>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <utility>

namespace unwarp {

inline uint64_t nanosecondsNow() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

constexpr uint64_t divideCeil(uint64_t Value, uint64_t By) { return (Value + By - 1) / By; }
constexpr uint64_t alignUp(uint64_t Value, uint64_t To) { return divideCeil(Value, To) * To; }

[[gnu::format(printf, 1, 2)]] inline std::string format(const char *Format, ...) {
  std::va_list Values, Again;
  va_start(Values, Format);
  va_copy(Again, Values);
  std::string Text(size_t(std::vsnprintf(nullptr, 0, Format, Values)), '\0');
  std::vsnprintf(Text.data(), Text.size() + 1, Format, Again);
  va_end(Again);
  va_end(Values);
  return Text;
}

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
