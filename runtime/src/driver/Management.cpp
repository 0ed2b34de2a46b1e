// NVML, over the runtime's account of its devices.

#include "driver/Call.h"
#include "host/Heap.h"
#include "support/DefineCall.h"
#include "support/Format.h"

#include <nvml.h>

#include <cstring>

using namespace unwarp;

namespace {

constinit std::atomic<unsigned> ManagementUsers = 0;

template <class T, class U> nvmlReturn_t tell(T *Result, U Value) {
  if (!ManagementUsers)
    return NVML_ERROR_UNINITIALIZED;
  if (!Result)
    return NVML_ERROR_INVALID_ARGUMENT;
  *Result = static_cast<T>(Value);
  return NVML_SUCCESS;
}

nvmlReturn_t tellText(char *Text, unsigned Length, const std::string &Value) {
  if (Text && Length <= Value.size())
    return NVML_ERROR_INSUFFICIENT_SIZE;
  UNWARP_TRY(tell(Text, 0));
  std::memcpy(Text, Value.c_str(), Value.size() + 1);
  return NVML_SUCCESS;
}

/// A handle is one more than the device's number.
int ordinalOf(nvmlDevice_t Device) { return static_cast<int>(toAddress(Device)) - 1; }

template <class User> nvmlReturn_t withManaged(nvmlDevice_t Device, User Use) {
  if (!ManagementUsers)
    return NVML_ERROR_UNINITIALIZED;
  KeepLastError Quietly;
  cudaDeviceProp Properties;
  return cudaGetDeviceProperties(&Properties, ordinalOf(Device)) ? NVML_ERROR_INVALID_ARGUMENT
                                                                 : Use(Properties);
}

} // namespace

nvmlReturn_t nvmlInit_v2() {
  ++ManagementUsers;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown() {
  if (!ManagementUsers)
    return NVML_ERROR_UNINITIALIZED;
  --ManagementUsers;
  return NVML_SUCCESS;
}

const char *nvmlErrorString(nvmlReturn_t Error) {
  constexpr std::array Texts = {"Success",
                                "Uninitialized",
                                "Invalid Argument",
                                "Not Supported",
                                "Insufficient Permissions",
                                "Already Initialized",
                                "Not Found",
                                "Insufficient Size"};
  return static_cast<unsigned>(Error) < Texts.size() ? Texts[Error] : "Unknown Error";
}

// The first series of drivers that has CUDA 13.
nvmlReturn_t nvmlSystemGetDriverVersion(char *Text, unsigned Length) {
  return tellText(Text, Length, "580.0.0");
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *Version) { return tell(Version, CUDA_VERSION); }
nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *Count) { return tell(Count, deviceCount()); }

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned Index, nvmlDevice_t *Device) {
  auto *Handle = static_cast<nvmlDevice_t>(toPointer(Index + 1));
  return withManaged(Handle, [&](const cudaDeviceProp &) { return tell(Device, Handle); });
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char *Text, nvmlDevice_t *Device) {
  KeepLastError Quietly;
  int Ordinal = 0;
  return cudaDeviceGetByPCIBusId(&Ordinal, Text) ? NVML_ERROR_NOT_FOUND
                                                 : nvmlDeviceGetHandleByIndex_v2(Ordinal, Device);
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char *Text, nvmlDevice_t *Device) {
  for (int Ordinal = 0; Text && Ordinal < deviceCount(); ++Ordinal) {
    char Uuid[NVML_DEVICE_UUID_BUFFER_SIZE];
    UNWARP_TRY(nvmlDeviceGetHandleByIndex_v2(Ordinal, Device));
    UNWARP_TRY(nvmlDeviceGetUUID(*Device, Uuid, sizeof Uuid));
    if (std::strcmp(Uuid, Text) == 0)
      return NVML_SUCCESS;
  }
  return NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t Device, unsigned *Index) {
  return withManaged(Device,
                     [&](const cudaDeviceProp &) { return tell(Index, ordinalOf(Device)); });
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t Device, char *Text, unsigned Length) {
  return withManaged(Device,
                     [&](const cudaDeviceProp &P) { return tellText(Text, Length, P.name); });
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t Device, char *Text, unsigned Length) {
  return withManaged(Device, [&](const cudaDeviceProp &P) {
    std::string Uuid = "GPU";
    for (int I = 0; I < 16; ++I)
      Uuid += format(I == 0 || (I >= 4 && I <= 10 && I % 2 == 0) ? "-%02hhx" : "%02hhx",
                     P.uuid.bytes[I]);
    return tellText(Text, Length, Uuid);
  });
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t Device, nvmlPciInfo_t *Pci) {
  return withManaged(Device, [&](const cudaDeviceProp &P) {
    UNWARP_TRY(tell(Pci, nvmlPciInfo_t()));
    Pci->bus = P.pciBusID;
    UNWARP_TRY(
        tellText(Pci->busIdLegacy, sizeof Pci->busIdLegacy, format("0000:%02X:00.0", Pci->bus)));
    return tellText(Pci->busId, sizeof Pci->busId, format("00000000:%02X:00.0", Pci->bus));
  });
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t Device, int *Major, int *Minor) {
  return withManaged(Device, [&](const cudaDeviceProp &P) {
    UNWARP_TRY(tell(Major, P.major));
    return tell(Minor, P.minor);
  });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t Device, nvmlMemory_t *Memory) {
  return withManaged(Device, [&](const cudaDeviceProp &) {
    auto [Free, Total] = heapInfo();
    return tell(Memory, nvmlMemory_t{Total, Free, Total - Free});
  });
}

UNWARP_DEFINE_CALL(nvmlDeviceGetUtilizationRates, NVML_ERROR_NOT_SUPPORTED)
UNWARP_DEFINE_CALL(nvmlDeviceGetClockInfo, NVML_ERROR_NOT_SUPPORTED)
UNWARP_DEFINE_CALL(nvmlDeviceGetMaxClockInfo, NVML_ERROR_NOT_SUPPORTED)
UNWARP_DEFINE_CALL(nvmlDeviceGetCurrentClocksThrottleReasons, NVML_ERROR_NOT_SUPPORTED)
UNWARP_DEFINE_CALL(nvmlDeviceGetPowerUsage, NVML_ERROR_NOT_SUPPORTED)
UNWARP_DEFINE_CALL(nvmlDeviceGetPowerManagementLimit, NVML_ERROR_NOT_SUPPORTED)
UNWARP_DEFINE_CALL(nvmlDeviceGetTotalEnergyConsumption, NVML_ERROR_NOT_SUPPORTED)
UNWARP_DEFINE_CALL(nvmlDeviceGetFanSpeed, NVML_ERROR_NOT_SUPPORTED)
UNWARP_DEFINE_CALL(nvmlDeviceGetTemperature, NVML_ERROR_NOT_SUPPORTED)
UNWARP_DEFINE_CALL(nvmlDeviceGetTemperatureThreshold, NVML_ERROR_NOT_SUPPORTED)
UNWARP_DEFINE_CALL(nvmlDeviceGetSamples, NVML_ERROR_NOT_SUPPORTED)
