/* What the headers do for code that links the static runtime. */
#ifndef KERNELBIND_DETAIL_STATIC_RUNTIME_H
#define KERNELBIND_DETAIL_STATIC_RUNTIME_H

#include <CL/cl.h>
#include <kernelbind/detail/compiler.h>

#ifdef _MSC_VER
#error "MSVC cannot link the static runtime, which is built with MinGW: use the DLL"
#endif

/* Each library has a runtime of its own, so it must not get another's copy of an inline function or
 * a template. Types are hidden too, as that hides the templates that are instantiated with them. */
#define KB_API KB_VISIBILITY("hidden")
#ifdef _WIN32 /* where no library takes another's symbols unasked */
#define KB_BEGIN_NAMES
#define KB_END_NAMES
#else
#define KB_BEGIN_NAMES _Pragma("GCC visibility push(hidden)")
#define KB_END_NAMES _Pragma("GCC visibility pop")
#endif

/* GCC would warn of each class of the user's that has a member of such a type. */
#if defined(__cplusplus) && defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wattributes"
#endif

/* The OpenCL functions that the C++ headers call, and with which C releases what the runtime made.
 * They go through the runtime, which opens the loader at first use. */
#ifdef __cplusplus
#define KB_FORWARDED(name) extern "C" KB_API decltype(name) kb_##name
#else
#define KB_FORWARDED(name) KB_API __typeof__(name) kb_##name
#endif
KB_FORWARDED(clRetainDevice);
KB_FORWARDED(clReleaseDevice);
KB_FORWARDED(clRetainContext);
KB_FORWARDED(clReleaseContext);
KB_FORWARDED(clRetainCommandQueue);
KB_FORWARDED(clReleaseCommandQueue);
KB_FORWARDED(clRetainMemObject);
KB_FORWARDED(clReleaseMemObject);
KB_FORWARDED(clRetainSampler);
KB_FORWARDED(clReleaseSampler);
KB_FORWARDED(clRetainProgram);
KB_FORWARDED(clReleaseProgram);
KB_FORWARDED(clRetainKernel);
KB_FORWARDED(clReleaseKernel);
KB_FORWARDED(clRetainEvent);
KB_FORWARDED(clReleaseEvent);
KB_FORWARDED(clGetPlatformInfo);
KB_FORWARDED(clGetDeviceInfo);
KB_FORWARDED(clGetContextInfo);
KB_FORWARDED(clGetCommandQueueInfo);
KB_FORWARDED(clGetMemObjectInfo);
KB_FORWARDED(clGetImageInfo);
KB_FORWARDED(clGetEventInfo);
KB_FORWARDED(clGetEventProfilingInfo);
KB_FORWARDED(clCreateContext);
KB_FORWARDED(clFlush);
#undef KB_FORWARDED

#define clRetainDevice kb_clRetainDevice
#define clReleaseDevice kb_clReleaseDevice
#define clRetainContext kb_clRetainContext
#define clReleaseContext kb_clReleaseContext
#define clRetainCommandQueue kb_clRetainCommandQueue
#define clReleaseCommandQueue kb_clReleaseCommandQueue
#define clRetainMemObject kb_clRetainMemObject
#define clReleaseMemObject kb_clReleaseMemObject
#define clRetainSampler kb_clRetainSampler
#define clReleaseSampler kb_clReleaseSampler
#define clRetainProgram kb_clRetainProgram
#define clReleaseProgram kb_clReleaseProgram
#define clRetainKernel kb_clRetainKernel
#define clReleaseKernel kb_clReleaseKernel
#define clRetainEvent kb_clRetainEvent
#define clReleaseEvent kb_clReleaseEvent
#define clGetPlatformInfo kb_clGetPlatformInfo
#define clGetDeviceInfo kb_clGetDeviceInfo
#define clGetContextInfo kb_clGetContextInfo
#define clGetCommandQueueInfo kb_clGetCommandQueueInfo
#define clGetMemObjectInfo kb_clGetMemObjectInfo
#define clGetImageInfo kb_clGetImageInfo
#define clGetEventInfo kb_clGetEventInfo
#define clGetEventProfilingInfo kb_clGetEventProfilingInfo
#define clCreateContext kb_clCreateContext
#define clFlush kb_clFlush

#endif
