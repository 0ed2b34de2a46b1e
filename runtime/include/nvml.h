/* Enough of the management library to find and name the devices. They have no sensors. */
#ifndef __nvml_nvml_h__
#define __nvml_nvml_h__

#include <unwarp/api/enter.h>

#include <unwarp/api/base.h>

#define NVML_API_VERSION 13
#define NVML_DEVICE_NAME_BUFFER_SIZE 64
#define NVML_DEVICE_NAME_V2_BUFFER_SIZE 96
#define NVML_DEVICE_UUID_BUFFER_SIZE 80
#define NVML_DEVICE_UUID_V2_BUFFER_SIZE 96
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE 32
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE 16
#define NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE 80
#define NVML_CUDA_DRIVER_VERSION_MAJOR(version) ((version) / 1000)
#define NVML_CUDA_DRIVER_VERSION_MINOR(version) ((version) % 1000 / 10)

#define nvmlClocksThrottleReasonNone 0x00LL
#define nvmlClocksThrottleReasonGpuIdle 0x01LL
#define nvmlClocksThrottleReasonSwPowerCap 0x04LL
#define nvmlClocksThrottleReasonHwSlowdown 0x08LL
#define nvmlClocksThrottleReasonSwThermalSlowdown 0x20LL
#define nvmlClocksThrottleReasonHwThermalSlowdown 0x40LL
#define nvmlClocksThrottleReasonHwPowerBrakeSlowdown 0x80LL

typedef struct nvmlDevice_st *nvmlDevice_t;

typedef enum nvmlReturn_enum {
  NVML_SUCCESS,
  NVML_ERROR_UNINITIALIZED,
  NVML_ERROR_INVALID_ARGUMENT,
  NVML_ERROR_NOT_SUPPORTED,
  NVML_ERROR_NO_PERMISSION,
  NVML_ERROR_ALREADY_INITIALIZED,
  NVML_ERROR_NOT_FOUND,
  NVML_ERROR_INSUFFICIENT_SIZE,
  NVML_ERROR_INSUFFICIENT_POWER,
  NVML_ERROR_DRIVER_NOT_LOADED,
  NVML_ERROR_TIMEOUT,
  NVML_ERROR_IRQ_ISSUE,
  NVML_ERROR_LIBRARY_NOT_FOUND,
  NVML_ERROR_FUNCTION_NOT_FOUND,
  NVML_ERROR_CORRUPTED_INFOROM,
  NVML_ERROR_GPU_IS_LOST,
  NVML_ERROR_UNKNOWN = 999
} nvmlReturn_t;

typedef struct nvmlMemory_st {
  unsigned long long total, free, used;
} nvmlMemory_t;

typedef struct nvmlPciInfo_st {
  char busIdLegacy[NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE];
  unsigned domain, bus, device, pciDeviceId, pciSubSystemId;
  char busId[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE];
} nvmlPciInfo_t;

typedef struct nvmlUtilization_st {
  unsigned gpu, memory;
} nvmlUtilization_t;

typedef enum nvmlClockType_enum {
  NVML_CLOCK_GRAPHICS,
  NVML_CLOCK_SM,
  NVML_CLOCK_MEM,
  NVML_CLOCK_VIDEO
} nvmlClockType_t;
typedef enum nvmlTemperatureSensors_enum { NVML_TEMPERATURE_GPU } nvmlTemperatureSensors_t;
typedef enum nvmlTemperatureThresholds_enum {
  NVML_TEMPERATURE_THRESHOLD_SHUTDOWN,
  NVML_TEMPERATURE_THRESHOLD_SLOWDOWN
} nvmlTemperatureThresholds_t;
typedef enum nvmlSamplingType_enum {
  NVML_TOTAL_POWER_SAMPLES,
  NVML_GPU_UTILIZATION_SAMPLES,
  NVML_MEMORY_UTILIZATION_SAMPLES
} nvmlSamplingType_t;
typedef enum nvmlValueType_enum {
  NVML_VALUE_TYPE_DOUBLE,
  NVML_VALUE_TYPE_UNSIGNED_INT,
  NVML_VALUE_TYPE_UNSIGNED_LONG,
  NVML_VALUE_TYPE_UNSIGNED_LONG_LONG
} nvmlValueType_t;

typedef union nvmlValue_st {
  double dVal;
  unsigned uiVal;
  unsigned long ulVal;
  unsigned long long ullVal;
} nvmlValue_t;

typedef struct nvmlSample_st {
  unsigned long long timeStamp;
  nvmlValue_t sampleValue;
} nvmlSample_t;

#define nvmlInit nvmlInit_v2
#define nvmlDeviceGetCount nvmlDeviceGetCount_v2
#define nvmlDeviceGetHandleByIndex nvmlDeviceGetHandleByIndex_v2
#define nvmlDeviceGetHandleByPciBusId nvmlDeviceGetHandleByPciBusId_v2
#define nvmlDeviceGetPciInfo nvmlDeviceGetPciInfo_v3

UNWARP_BEGIN_C

/* NVML */
nvmlReturn_t nvmlInit_v2(void);
nvmlReturn_t nvmlShutdown(void);
const char *nvmlErrorString(nvmlReturn_t Error);
nvmlReturn_t nvmlSystemGetDriverVersion(char *Text, unsigned Length);
nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *Version);
nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *Count);
nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned Index, nvmlDevice_t *Device);
nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char *Text, nvmlDevice_t *Device);
nvmlReturn_t nvmlDeviceGetHandleByUUID(const char *Text, nvmlDevice_t *Device);
nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t Device, unsigned *Index);
nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t Device, char *Text, unsigned Length);
nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t Device, char *Text, unsigned Length);
nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t Device, nvmlPciInfo_t *Pci);
nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t Device, int *Major, int *Minor);
nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t Device, nvmlMemory_t *Memory);

/* NVML's sensors */
nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t Device, nvmlUtilization_t *Rates);
nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t Device, nvmlClockType_t Type, unsigned *Rate);
nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t Device, nvmlClockType_t Type, unsigned *Rate);
nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t Device,
                                                       unsigned long long *Reasons);
nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t Device, unsigned *Milliwatts);
nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t Device, unsigned *Milliwatts);
nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t Device,
                                                 unsigned long long *Millijoules);
nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t Device, unsigned *Percent);
nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t Device, nvmlTemperatureSensors_t Sensor,
                                      unsigned *Degrees);
nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t Device,
                                               nvmlTemperatureThresholds_t Type, unsigned *Degrees);
nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t Device, nvmlSamplingType_t Kind,
                                  unsigned long long Since, nvmlValueType_t *Type, unsigned *Count,
                                  nvmlSample_t *Samples);

UNWARP_END_C

#include <unwarp/api/leave.h>

#endif
