#include "SharedArena.h"

#include "support/Arithmetic.h"
#include "support/Mapping.h"
#include "support/Sanitizers.h"

#include <algorithm>

namespace unwarp {
namespace {

// Real kernels read a little beyond their arrays, which a GPU lets pass.
constexpr size_t Margin = size_t{64} * 1024;
constexpr size_t WideGap = 4096;

} // namespace

SharedArena::~SharedArena() { sanitizer::unpoison(Memory.data(), Memory.size()); }

void SharedArena::reset(size_t DynamicSize, bool Spaced) {
  if (!Memory.data())
    Memory = Mapping(Capacity);
  sanitizer::poison(Memory.data(), Memory.size());
  Layout.clear();
  Used = Margin;
  Gap = Spaced || sanitizer::checksAddresses() ? WideGap : 0;
  place(nullptr, DynamicSize, 1024);
}

void *SharedArena::place(const SharedVariable *Variable, size_t Size, size_t Alignment) {
  // Kernels cast their arrays to vector types without asking for the alignment.
  size_t Offset = roundUp(Used, std::max<size_t>(Alignment, 16));
  if (Offset + Size + Margin > Memory.size())
    return nullptr;
  Used = Offset + Size + Gap;
  char *Address = Memory.data() + Offset;
  sanitizer::unpoison(Address, Size);
  Layout.push_back({Variable, Address, Size});
  return Address;
}

} // namespace unwarp
