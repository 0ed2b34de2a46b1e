// The driver API's start, and its questions about devices.

#include "driver/Call.h"

#include <cstdio>

using namespace unwarp;

namespace {

template <class User> CUresult withProperties(CUdevice Device, User Use) {
  return afterInit([&] {
    cudaDeviceProp Properties;
    UNWARP_TRY(cudaGetDeviceProperties(&Properties, Device));
    return Use(Properties);
  });
}

} // namespace

CUresult cuInit(unsigned Flags) {
  if (Flags)
    return CUDA_ERROR_INVALID_VALUE;
  return deviceCount() ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int *Version) {
  KeepLastError Quietly;
  return toResult(cudaDriverGetVersion(Version));
}

CUresult cuDeviceGet(CUdevice *Device, int Ordinal) {
  return afterInit([&] {
    UNWARP_TRY(checkDevice(Ordinal));
    return answer(Device, Ordinal);
  });
}

CUresult cuDeviceGetName(char *Name, int Length, CUdevice Device) {
  return withProperties(Device, [&](const cudaDeviceProp &P) {
    return require(Name && Length > 0 && std::snprintf(Name, Length, "%s", P.name) > 0);
  });
}

CUresult cuDeviceGetUuid(CUuuid *Uuid, CUdevice Device) {
  return withProperties(Device, [&](const cudaDeviceProp &P) { return answer(Uuid, P.uuid); });
}

CUresult cuDeviceTotalMem_v2(size_t *Bytes, CUdevice Device) {
  return withProperties(Device,
                        [&](const cudaDeviceProp &P) { return answer(Bytes, P.totalGlobalMem); });
}

CUresult cuDeviceTotalMem(size_t *Bytes, CUdevice Device) {
  return cuDeviceTotalMem_v2(Bytes, Device);
}

CUresult cuDeviceGetExecAffinitySupport(int *Supported, CUexecAffinityType Type, CUdevice Device) {
  return withProperties(Device, [&](const cudaDeviceProp &) {
    UNWARP_TRY(require(Type == CU_EXEC_AFFINITY_TYPE_SM_COUNT));
    return answer(Supported, 0);
  });
}

CUresult cuDeviceComputeCapability(int *Major, int *Minor, CUdevice Device) {
  return withProperties(Device, [&](const cudaDeviceProp &P) {
    UNWARP_TRY(answer(Major, P.major));
    return answer(Minor, P.minor);
  });
}

CUresult cuDeviceGetProperties(CUdevprop *Properties, CUdevice Device) {
  return withProperties(Device, [&](const cudaDeviceProp &P) {
    return answer(Properties,
                  CUdevprop{P.maxThreadsPerBlock,
                            {P.maxThreadsDim[0], P.maxThreadsDim[1], P.maxThreadsDim[2]},
                            {P.maxGridSize[0], P.maxGridSize[1], P.maxGridSize[2]},
                            static_cast<int>(P.sharedMemPerBlock),
                            static_cast<int>(P.totalConstMem),
                            P.warpSize,
                            static_cast<int>(P.memPitch),
                            P.regsPerBlock,
                            P.clockRate,
                            static_cast<int>(P.textureAlignment)});
  });
}
