// Atomic additions that a worker collects by address, to add the totals when its blocks are done.
#ifndef UNWARP_SUMS_H
#define UNWARP_SUMS_H

#include <unwarp/attributes.h>
#include <unwarp/blocks.h>

namespace unwarp {

enum class SumType : uintptr_t { Int32 = 1, Int64, Float, Double };

struct PendingSum {
  static constexpr unsigned TypeShift = 60;
  // The address, with its SumType in the top bits; 0 if the slot is free.
  uintptr_t Key;
  alignas(8) char Total[8];
};

struct PendingSums {
  static constexpr unsigned Count = 1 << 14;
  // Otherwise no slot is ever claimed, and each addition goes to memory at once.
  bool Allowed;
  alignas(64) PendingSum Slots[Count];
};

// The calling thread's, between the next two calls.
extern __thread PendingSums *workerSums __attribute__((tls_model("initial-exec")));
void startSums();
void finishSums();
// Adds what the slot holds to memory, and starts it at zero for `Key`.
void claimSum(PendingSum &Slot, uintptr_t Key);

namespace lanes {

template <RunBlocks Run> void withSums(const Grid &Launch, uint64_t First, uint64_t Last) {
  startSums();
  Run(Launch, First, Last);
  finishSums();
}

UNWARP_INLINE void deferSumsIf(bool Allowed) { workerSums->Allowed = Allowed; }

// Returns false if the addition may not wait.
template <class T> UNWARP_INLINE bool addLater(T *Address, T Value) {
  constexpr SumType Type = T(0.5) == T(0) ? (sizeof(T) == 4 ? SumType::Int32 : SumType::Int64)
                                          : (sizeof(T) == 4 ? SumType::Float : SumType::Double);
  const auto Place = reinterpret_cast<uintptr_t>(Address);
  const uintptr_t Key = Place | static_cast<uintptr_t>(Type) << PendingSum::TypeShift;
  PendingSums &Sums = *workerSums;
  // Neighbours keep apart, and so, mostly, do arrays that are aligned alike.
  PendingSum &Slot = Sums.Slots[(Place / sizeof(T) + (Place >> 20) * 2531) % PendingSums::Count];
  if (__builtin_expect(Slot.Key != Key, 0)) {
    if (!Sums.Allowed)
      return false;
    claimSum(Slot, Key);
  }
  *reinterpret_cast<T *>(Slot.Total) += Value;
  return true;
}

} // namespace lanes
} // namespace unwarp

#endif
