#include "host/MoveBytes.h"

#include "exec/Profile.h"
#include "support/SystemMemory.h"

#include <algorithm>
#include <cstring>

using namespace unwarp;

namespace {

/// Below this, waking other cores costs more than they save.
constexpr size_t ParallelBytes = 1 << 20;
constexpr size_t PieceBytes = 256 << 10;

bool isDense(const Pitched &Memory, const Box &Size) {
  return (Size.Rows == 1 || Memory.Pitch == Size.RowBytes) &&
         (Size.Slices == 1 || Memory.SlicePitch == Size.RowBytes * Size.Rows);
}

char *rowOf(const Pitched &Memory, const Box &Size, size_t Row) {
  return Memory.Base + Row / Size.Rows * Memory.SlicePitch + Row % Size.Rows * Memory.Pitch;
}

/// Calls `Visit(Row, Offset, Bytes)` for runs that together cover the box once.
template <class Visitor> void forEachRun(const Box &Size, bool MayShare, Visitor Visit) {
  auto VisitRange = [&](size_t First, size_t Last) {
    size_t Row = First / Size.RowBytes, Offset = First % Size.RowBytes;
    for (; First < Last; ++Row, Offset = 0) {
      size_t Bytes = std::min(Size.RowBytes - Offset, Last - First);
      Visit(Row, Offset, Bytes);
      First += Bytes;
    }
  };
  if (!MayShare || Size.bytes() < ParallelBytes)
    return VisitRange(0, Size.bytes());
  parallelFor(
      Size.bytes(), PieceBytes,
      [](void *Body, uint64_t First, uint64_t Last) {
        (*static_cast<decltype(VisitRange) *>(Body))(First, Last);
      },
      &VisitRange);
}

bool overlaps(const CopyWork &Copy) {
  auto To = reinterpret_cast<uintptr_t>(Copy.To.Base);
  auto From = reinterpret_cast<uintptr_t>(Copy.From.Base);
  return To < From + spanOf(Copy.From, Copy.Size) && From < To + spanOf(Copy.To, Copy.Size);
}

const char *nameOf(cudaMemcpyKind Direction) {
  switch (Direction) {
  case cudaMemcpyHostToDevice:
    return "copy to device";
  case cudaMemcpyDeviceToHost:
    return "copy to host";
  case cudaMemcpyDeviceToDevice:
    return "copy within device";
  default:
    return "copy within host";
  }
}

template <class Element> void fillElements(char *To, size_t Bytes, uint32_t Value) {
  auto *Elements = reinterpret_cast<Element *>(To);
  size_t Count = Bytes / sizeof(Element);
#pragma omp simd
  for (size_t I = 0; I < Count; ++I)
    Elements[I] = static_cast<Element>(Value);
}

} // namespace

size_t unwarp::spanOf(const Pitched &Memory, const Box &Size) {
  size_t Slices = 0, Rows = 0, Span = 0;
  if (__builtin_mul_overflow(Size.Slices - 1, Memory.SlicePitch, &Slices) ||
      __builtin_mul_overflow(Size.Rows - 1, Memory.Pitch, &Rows) ||
      __builtin_add_overflow(Slices, Rows, &Span) ||
      __builtin_add_overflow(Span, Size.RowBytes, &Span))
    return SIZE_MAX;
  return Span;
}

void unwarp::copyBytes(const CopyWork &Copy, uint64_t StreamId) {
  if (Copy.Size.empty())
    return;
  ProfiledWork Profiled(nameOf(Copy.Direction), Copy.Size.bytes(), StreamId);
  bool Dense = isDense(Copy.To, Copy.Size) && isDense(Copy.From, Copy.Size);
  Box Size = Dense ? Box{Copy.Size.bytes()} : Copy.Size;
  // Results often go to memory fresh from malloc, whose page faults would outlast the copy.
  if (Dense && Copy.Direction == cudaMemcpyDeviceToHost)
    preferHugePages(Copy.To.Base, Size.bytes());
  forEachRun(Size, !overlaps(Copy), [&](size_t Row, size_t Offset, size_t Bytes) {
    std::memmove(rowOf(Copy.To, Size, Row) + Offset, rowOf(Copy.From, Size, Row) + Offset, Bytes);
  });
}

void unwarp::fillBytes(const FillWork &Fill, uint64_t StreamId) {
  if (Fill.Size.empty())
    return;
  ProfiledWork Profiled("memset", Fill.Size.bytes(), StreamId);
  Box Size = isDense(Fill.To, Fill.Size) ? Box{Fill.Size.bytes()} : Fill.Size;
  forEachRun(Size, true, [&](size_t Row, size_t Offset, size_t Bytes) {
    char *To = rowOf(Fill.To, Size, Row) + Offset;
    if (Fill.ElementSize == 1 || Fill.Value == 0)
      std::memset(To, static_cast<int>(Fill.Value), Bytes);
    else if (Fill.ElementSize == 2)
      fillElements<uint16_t>(To, Bytes, Fill.Value);
    else
      fillElements<uint32_t>(To, Bytes, Fill.Value);
  });
}
