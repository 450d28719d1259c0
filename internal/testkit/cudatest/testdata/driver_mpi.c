/* The part of the driver that only Open MPI's CUDA component calls. With it the
 * real library moves the stand-in's device memory, by way of the host. */
#include <string.h>

#include "driver.h"

static _Thread_local CUcontext pushed_over;

CUresult cuCtxGetCurrent(CUcontext *context)
{
	STARTED();
	*context = current;
	return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context)
{
	pushed_over = current;
	current = context;
	return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
	*context = current;
	current = pushed_over;
	return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
	CURRENT();
	*device = FIRST_DEVICE + standin_device();
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
	REQUIRE(device >= FIRST_DEVICE, CUDA_ERROR_INVALID_DEVICE);
	*flags = 0;
	*active = contexts[device - FIRST_DEVICE].retained > 0;
	return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values, CUdeviceptr p)
{
	STARTED();
	struct region *r = region_of((void *)p, 0, false);
	for (unsigned i = 0; i < count; i++)
		switch (attributes[i]) {
		case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: *(CUmemorytype *)values[i] = r ? CU_MEMORYTYPE_DEVICE : 0; break;
		case CU_POINTER_ATTRIBUTE_CONTEXT: *(CUcontext *)values[i] = r ? r->context : NULL; break;
		case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(unsigned *)values[i] = 0; break;
		default: return CUDA_ERROR_INVALID_VALUE;
		}
	return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr p)
{
	REQUIRE(region_of((void *)p, 0, false), CUDA_ERROR_INVALID_VALUE);
	return cuPointerGetAttributes(1, &attribute, &value, p);
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *size, CUdeviceptr p)
{
	struct region *r = region_of((void *)p, 0, false);
	REQUIRE(r, CUDA_ERROR_NOT_FOUND);
	*base = (CUdeviceptr)r->address;
	*size = r->size;
	return CUDA_SUCCESS;
}

/* Returns the storage of memory on either side. */
static void *unified(CUdeviceptr p, size_t size)
{
	return region_of((void *)p, 0, false) ? standin_storage((void *)p, size) : (void *)p;
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
	CURRENT();
	CUresult status = copy(unified(to, size), unified(from, size), size, NULL, stream);
	if (!status && size)
		status = drain(stream);
	if (!status && standin_fault("mpi", size) && region_of((void *)to, size, false))
		((char *)unified(to, size))[size - 1] ^= 0x40;
	return status;
}

CUresult cuEventQuery(CUevent event) { return event->stream ? drain(event->stream) : CUDA_SUCCESS; }

#pragma GCC diagnostic ignored "-Wunused-parameter"

CUresult cuMemHostRegister(void *p, size_t size, unsigned flags) { return standin_context(); }
CUresult cuMemHostUnregister(void *p) { return standin_context(); }
CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute, CUdeviceptr p) { return CUDA_SUCCESS; }

/* No memory of the stand-in comes from a pool, or from the virtual memory interface. */
CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *p) { return CUDA_ERROR_INVALID_VALUE; }
CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties, CUmemGenericAllocationHandle handle) { return CUDA_ERROR_INVALID_VALUE; }
CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location, CUdeviceptr p) { return CUDA_ERROR_INVALID_VALUE; }
CUresult cuMemRelease(CUmemGenericAllocationHandle handle) { return CUDA_ERROR_INVALID_VALUE; }
CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location) { return CUDA_ERROR_INVALID_VALUE; }
