/* The stand-in's NVML. It finds a device only by its address on the bus. */
#include <nvml.h>
#include <stdio.h>
#include <string.h>

#include "standin.h"

struct nvmlDevice_st { int ordinal; };

static struct nvmlDevice_st devices[16];
static int users;

#define USE() \
	do { \
		if (standin_injected(__func__)) \
			return standin_injected(__func__); \
		if (!users) \
			return NVML_ERROR_UNINITIALIZED; \
	} while (0)

static bool is_hot(nvmlDevice_t device) { return device->ordinal == standin_setting("STANDIN_SLOW", -1); }

const char *nvmlErrorString(nvmlReturn_t status) { return status == NVML_ERROR_NOT_SUPPORTED ? "Not Supported" : "Unknown Error"; }

nvmlReturn_t nvmlInit(void)
{
	users++;
	USE();
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown(void)
{
	USE();
	users--;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *id, nvmlDevice_t *device)
{
	USE();
	unsigned bus;
	if (sscanf(id, "0000:%x:00.0", &bus) != 1 || bus - FIRST_BUS >= sizeof devices / sizeof *devices)
		return NVML_ERROR_NOT_FOUND;
	*device = &devices[bus - FIRST_BUS];
	(*device)->ordinal = bus - FIRST_BUS;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCpuAffinity(nvmlDevice_t device, unsigned words, unsigned long *mask)
{
	USE();
	long long near = standin_setting("STANDIN_NEAR", -1);
	if (!device || near / 64 >= words)
		return NVML_ERROR_INVALID_ARGUMENT;
	memset(mask, near < 0 ? 0xff : 0, words * sizeof *mask);
	if (near >= 0)
		mask[near / 64] = 1ul << near % 64;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *megahertz)
{
	USE();
	*megahertz = type == NVML_CLOCK_MEM ? 2500 : is_hot(device) ? 750 : 1500;
	return type == NVML_CLOCK_SM || type == NVML_CLOCK_MEM ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *milliwatts)
{
	USE();
	*milliwatts = 300000 + 1000 * device->ordinal;
	return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t device, unsigned *milliwatts)
{
	USE();
	*milliwatts = 400000;
	return device ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned *celsius)
{
	USE();
	*celsius = is_hot(device) ? 91 : 60;
	return sensor == NVML_TEMPERATURE_GPU ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device, unsigned long long *reasons)
{
	USE();
	/* The reasons of a cool device are no throttling. */
	*reasons = nvmlClocksThrottleReasonGpuIdle | nvmlClocksThrottleReasonApplicationsClocksSetting;
	if (is_hot(device))
		*reasons = nvmlClocksThrottleReasonHwSlowdown | nvmlClocksThrottleReasonHwThermalSlowdown;
	return NVML_SUCCESS;
}
