// One spelling for what CUDA C++ and OpenCL C spell differently. The source goes to either compiler untranslated.
#ifndef PRELUDE_CL
#define PRELUDE_CL

#ifdef __CUDACC__

#define KERNEL extern "C" __global__
#define DEVICE __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define ALIGNED(bytes) __align__(bytes)
#define GROUP_ID blockIdx.x
#define LOCAL_ID threadIdx.x
#define BARRIER() __syncthreads()

// A LocalBuffer sizes the dynamic shared memory, and its parameter only holds the place.
extern __shared__ __align__(16) unsigned char dynamic_shared[];
#define LOCAL_BUFFER(type, parameter) ((type*)dynamic_shared)

#else

#define KERNEL __kernel
#define DEVICE
#define GLOBAL __global
#define LOCAL __local
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define GROUP_ID get_group_id(0)
#define LOCAL_ID get_local_id(0)
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define LOCAL_BUFFER(type, parameter) (parameter)

#endif

typedef unsigned int u32;

#endif
