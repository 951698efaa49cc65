// Stands between the libraries and the OpenCL loader, and counts the copies of buffers.
#include <kernelbind/base.h>

#include <atomic>

#include <dlfcn.h>

namespace kernelbind::test {
std::atomic<int> uploads, downloads;
} // namespace kernelbind::test

#define COUNTED(function, counter, Pointer)                                                        \
  cl_int function(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,          \
                  size_t size, Pointer data, cl_uint count, const cl_event *wait,                  \
                  cl_event *event) {                                                               \
    ++kernelbind::test::counter;                                                                   \
    return reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))(                   \
        queue, buffer, blocking, offset, size, data, count, wait, event);                          \
  }
COUNTED(clEnqueueWriteBuffer, uploads, const void *)
COUNTED(clEnqueueReadBuffer, downloads, void *)
