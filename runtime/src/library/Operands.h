// Tells --check of the device memory that a routine's work is about to use.
#pragma once

#include <unwarp/operands.h>

#include <cstdint>
#include <cstdlib>
#include <type_traits>

namespace unwarp {

template <class T>
constexpr Operand::Use UseOf = std::is_const_v<T> ? Operand::Read : Operand::Written;

/// Runs of `Length` elements that start `Step` elements apart. Where the data may be null, or the
/// sizes are invalid, the routine has its own answer.
inline void useRuns(const char *Name, Operand::Use Is, const void *Data, size_t ElementSize,
                    int64_t Length, int64_t Runs = 1, int64_t Step = 0) {
  if (Data && Length > 0 && Runs > 0)
    declareOperand({Name, Is, Data, Length * ElementSize, size_t(Step ? Runs : 1),
                    std::abs(Step) * ElementSize});
}

template <class T> void useVector(const char *Name, T *Data, int64_t Length, int64_t Step = 1) {
  useRuns(Name, UseOf<T>, Data, sizeof(T), 1, Length, Step);
}

/// By columns.
template <class T>
void useMatrix(const char *Name, T *Data, int64_t Rows, int64_t Columns, int64_t Ld) {
  useRuns(Name, UseOf<T>, Data, sizeof(T), Rows, Columns, Ld);
}

/// An array of pointers to the members of a batch.
template <class T> void useList(const char *Name, T *const *Members, int64_t Count) {
  useRuns(Name, Operand::Read, static_cast<const void *>(Members), sizeof(T *), Count);
}

} // namespace unwarp
