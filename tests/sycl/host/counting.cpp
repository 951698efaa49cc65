// Stands between the libraries and the OpenCL loader, and counts the copies of buffers.
#include <kernelbind/base.h>

#include <atomic>

#include <dlfcn.h>

namespace kernelbind::test {
std::atomic<int> uploads, downloads;
} // namespace kernelbind::test

#define COUNTED(function, counter, Pointer)                                                        \
  cl_int function(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,          \
                  size_t size, Pointer ptr, cl_uint num_events_in_wait_list,                       \
                  const cl_event *event_wait_list, cl_event *event) {                              \
    ++kernelbind::test::counter;                                                                   \
    return reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))(                   \
        queue, buffer, blocking, offset, size, ptr, num_events_in_wait_list, event_wait_list,      \
        event);                                                                                    \
  }
COUNTED(clEnqueueWriteBuffer, uploads, const void *)
COUNTED(clEnqueueReadBuffer, downloads, void *)
