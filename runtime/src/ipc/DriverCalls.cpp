// The driver API's handles have the same contents as the runtime's.

#include "driver/Call.h"

#include <bit>

using namespace unwarp;

CUresult cuIpcGetMemHandle(CUipcMemHandle *Handle, CUdeviceptr Pointer) {
  return inContext([&] {
    return cudaIpcGetMemHandle(reinterpret_cast<cudaIpcMemHandle_t *>(Handle), toPointer(Pointer));
  });
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *Pointer, CUipcMemHandle Handle, unsigned Flags) {
  return inContext([&] {
    void *Opened = nullptr;
    UNWARP_TRY(require(Pointer));
    UNWARP_TRY(cudaIpcOpenMemHandle(&Opened, std::bit_cast<cudaIpcMemHandle_t>(Handle), Flags));
    return answer(Pointer, toAddress(Opened));
  });
}

CUresult cuIpcCloseMemHandle(CUdeviceptr Pointer) {
  return inContext([&] { return cudaIpcCloseMemHandle(toPointer(Pointer)); });
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *Handle, CUevent Event) {
  return inContext([&] {
    return cudaIpcGetEventHandle(reinterpret_cast<cudaIpcEventHandle_t *>(Handle), Event);
  });
}

CUresult cuIpcOpenEventHandle(CUevent *Event, CUipcEventHandle Handle) {
  return inContext(
      [&] { return cudaIpcOpenEventHandle(Event, std::bit_cast<cudaIpcEventHandle_t>(Handle)); });
}
