/* An NVML whose GPU is hot, and tells that only through the newer getters. */
#include <nvml.h>

const char *nvmlErrorString(nvmlReturn_t status) { return "Deprecated"; }
nvmlReturn_t nvmlInit(void) { return NVML_SUCCESS; }
nvmlReturn_t nvmlShutdown(void) { return NVML_SUCCESS; }
nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *id, nvmlDevice_t *device) { return NVML_SUCCESS; }

#define REFUSE(function, ...) \
	nvmlReturn_t function(nvmlDevice_t device, __VA_ARGS__) { return NVML_ERROR_DEPRECATED; }

REFUSE(nvmlDeviceGetCpuAffinity, unsigned words, unsigned long *mask)
REFUSE(nvmlDeviceGetClockInfo, nvmlClockType_t type, unsigned *megahertz)
REFUSE(nvmlDeviceGetPowerUsage, unsigned *milliwatts)
REFUSE(nvmlDeviceGetEnforcedPowerLimit, unsigned *milliwatts)
REFUSE(nvmlDeviceGetTemperature, nvmlTemperatureSensors_t sensor, unsigned *celsius)
REFUSE(nvmlDeviceGetCurrentClocksThrottleReasons, unsigned long long *reasons)

nvmlReturn_t nvmlDeviceGetTemperatureV(nvmlDevice_t device, nvmlTemperature_t *reading)
{
	if (reading->version != nvmlTemperature_v1 || reading->sensorType != NVML_TEMPERATURE_GPU)
		return NVML_ERROR_INVALID_ARGUMENT;
	reading->temperature = 91;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCurrentClocksEventReasons(nvmlDevice_t device, unsigned long long *reasons)
{
	*reasons = nvmlClocksThrottleReasonHwThermalSlowdown;
	return NVML_SUCCESS;
}
