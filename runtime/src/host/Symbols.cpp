// Calls that name a device variable, by its address or, as before CUDA 5, by a string.

#include "host/Symbols.h"

#include "exec/Registry.h"
#include "host/Status.h"

#include <cuda_runtime.h>

#include <sys/mman.h>
#include <unistd.h>

using namespace unwarp;

namespace {

bool isMapped(uintptr_t Page) {
  unsigned char Resident = 0;
  return !mincore(reinterpret_cast<void *>(Page), 1, &Resident);
}

/// Reads a name from what may be a wild pointer, or a host variable that is no string.
__attribute__((no_sanitize("address"))) std::optional<Variable> findByString(const char *Text) {
  constexpr size_t LongestName = 512;
  const auto PageSize = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  for (size_t Length = 0; Length < LongestName; ++Length) {
    uintptr_t Address = reinterpret_cast<uintptr_t>(Text) + Length;
    if ((!Length || Address % PageSize == 0) && !isMapped(Address - Address % PageSize))
      break;
    if (!Text[Length])
      return findVariableByName({Text, Length});
  }
  return std::nullopt;
}

cudaError_t findSymbol(const void *Symbol, Variable &Found) {
  UNWARP_TRY(enter());
  std::optional<Variable> Known = findVariable(Symbol);
  if (!Known)
    Known = findByString(static_cast<const char *>(Symbol));
  else if (Known->Address != Symbol)
    Known.reset();
  UNWARP_TRY(require(Known.has_value(), cudaErrorInvalidSymbol));
  return answer(&Found, *Known);
}

} // namespace

cudaError_t unwarp::findSymbolBytes(const void *Symbol, size_t Bytes, size_t Offset,
                                    cudaMemcpyKind Kind, cudaMemcpyKind Direction, void *&Address) {
  Variable Found;
  UNWARP_TRY(findSymbol(Symbol, Found));
  UNWARP_TRY(require(Offset <= Found.Size && Bytes <= Found.Size - Offset));
  Address = static_cast<char *>(Found.Address) + Offset;
  return require(Kind == Direction || Kind == cudaMemcpyDeviceToDevice || Kind == cudaMemcpyDefault,
                 cudaErrorInvalidMemcpyDirection);
}

const void *unwarp::symbolOrName(const void *Variable, const char *Name) {
  return findVariable(Variable) ? Variable : Name;
}

cudaError_t cudaGetSymbolAddress(void **Pointer, const void *Symbol) {
  Variable Found;
  UNWARP_TRY(findSymbol(Symbol, Found));
  return answer(Pointer, Found.Address);
}

cudaError_t cudaGetSymbolSize(size_t *Bytes, const void *Symbol) {
  Variable Found;
  UNWARP_TRY(findSymbol(Symbol, Found));
  return answer(Bytes, Found.Size);
}

cudaError_t cudaMemcpyToSymbol(const void *Symbol, const void *From, size_t Bytes, size_t Offset,
                               cudaMemcpyKind Kind) {
  void *To = nullptr;
  UNWARP_TRY(findSymbolBytes(Symbol, Bytes, Offset, Kind, cudaMemcpyHostToDevice, To));
  return cudaMemcpy(To, From, Bytes, Kind);
}

cudaError_t cudaMemcpyFromSymbol(void *To, const void *Symbol, size_t Bytes, size_t Offset,
                                 cudaMemcpyKind Kind) {
  void *From = nullptr;
  UNWARP_TRY(findSymbolBytes(Symbol, Bytes, Offset, Kind, cudaMemcpyDeviceToHost, From));
  return cudaMemcpy(To, From, Bytes, Kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *Symbol, const void *From, size_t Bytes,
                                    size_t Offset, cudaMemcpyKind Kind, cudaStream_t Stream) {
  void *To = nullptr;
  UNWARP_TRY(findSymbolBytes(Symbol, Bytes, Offset, Kind, cudaMemcpyHostToDevice, To));
  return cudaMemcpyAsync(To, From, Bytes, Kind, Stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *To, const void *Symbol, size_t Bytes, size_t Offset,
                                      cudaMemcpyKind Kind, cudaStream_t Stream) {
  void *From = nullptr;
  UNWARP_TRY(findSymbolBytes(Symbol, Bytes, Offset, Kind, cudaMemcpyDeviceToHost, From));
  return cudaMemcpyAsync(To, From, Bytes, Kind, Stream);
}
