// Each thread's last error, the names of statuses, and the runtime's version.
#include "os/thread.hpp"

#include <CL/cl_ext.h>
#include <kernelbind/layer.h>

#include <cstdlib>
#include <cstring>

namespace kernelbind {
namespace {

thread_local cl_int last_status = CL_SUCCESS;

/// A thread_local string would be gone when the destructors of static objects call the runtime.
const os::ThreadSlot &last_message() {
  static const os::ThreadSlot slot(std::free);
  return slot;
}

} // namespace
} // namespace kernelbind

using namespace kernelbind;

const char *kb_version() { return KERNELBIND_VERSION; }

const char *kb_last_error() {
  if (last_status == CL_SUCCESS)
    return "";
  const void *message = last_message().get();
  return message ? static_cast<const char *>(message) : kb_status_name(last_status);
}

cl_int kb_last_status() { return last_status; }

cl_int kb_set_last_error(cl_int status, const char *text) {
  void *const previous = last_message().get();
  void *const message = text ? strdup(text) : nullptr;
  std::free(last_message().set(message) ? previous : message);
  return last_status = status;
}

const char *kb_status_name(cl_int status) {
#define KB_STATUS(name)                                                                            \
  case name:                                                                                       \
    return #name;
  switch (status) {
    KB_STATUS(CL_SUCCESS)
    KB_STATUS(CL_DEVICE_NOT_FOUND)
    KB_STATUS(CL_DEVICE_NOT_AVAILABLE)
    KB_STATUS(CL_COMPILER_NOT_AVAILABLE)
    KB_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    KB_STATUS(CL_OUT_OF_RESOURCES)
    KB_STATUS(CL_OUT_OF_HOST_MEMORY)
    KB_STATUS(CL_PROFILING_INFO_NOT_AVAILABLE)
    KB_STATUS(CL_MEM_COPY_OVERLAP)
    KB_STATUS(CL_IMAGE_FORMAT_MISMATCH)
    KB_STATUS(CL_IMAGE_FORMAT_NOT_SUPPORTED)
    KB_STATUS(CL_BUILD_PROGRAM_FAILURE)
    KB_STATUS(CL_MAP_FAILURE)
    KB_STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET)
    KB_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    KB_STATUS(CL_COMPILE_PROGRAM_FAILURE)
    KB_STATUS(CL_LINKER_NOT_AVAILABLE)
    KB_STATUS(CL_LINK_PROGRAM_FAILURE)
    KB_STATUS(CL_DEVICE_PARTITION_FAILED)
    KB_STATUS(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
    KB_STATUS(CL_INVALID_VALUE)
    KB_STATUS(CL_INVALID_DEVICE_TYPE)
    KB_STATUS(CL_INVALID_PLATFORM)
    KB_STATUS(CL_INVALID_DEVICE)
    KB_STATUS(CL_INVALID_CONTEXT)
    KB_STATUS(CL_INVALID_QUEUE_PROPERTIES)
    KB_STATUS(CL_INVALID_COMMAND_QUEUE)
    KB_STATUS(CL_INVALID_HOST_PTR)
    KB_STATUS(CL_INVALID_MEM_OBJECT)
    KB_STATUS(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
    KB_STATUS(CL_INVALID_IMAGE_SIZE)
    KB_STATUS(CL_INVALID_SAMPLER)
    KB_STATUS(CL_INVALID_BINARY)
    KB_STATUS(CL_INVALID_BUILD_OPTIONS)
    KB_STATUS(CL_INVALID_PROGRAM)
    KB_STATUS(CL_INVALID_PROGRAM_EXECUTABLE)
    KB_STATUS(CL_INVALID_KERNEL_NAME)
    KB_STATUS(CL_INVALID_KERNEL_DEFINITION)
    KB_STATUS(CL_INVALID_KERNEL)
    KB_STATUS(CL_INVALID_ARG_INDEX)
    KB_STATUS(CL_INVALID_ARG_VALUE)
    KB_STATUS(CL_INVALID_ARG_SIZE)
    KB_STATUS(CL_INVALID_KERNEL_ARGS)
    KB_STATUS(CL_INVALID_WORK_DIMENSION)
    KB_STATUS(CL_INVALID_WORK_GROUP_SIZE)
    KB_STATUS(CL_INVALID_WORK_ITEM_SIZE)
    KB_STATUS(CL_INVALID_GLOBAL_OFFSET)
    KB_STATUS(CL_INVALID_EVENT_WAIT_LIST)
    KB_STATUS(CL_INVALID_EVENT)
    KB_STATUS(CL_INVALID_OPERATION)
    KB_STATUS(CL_INVALID_GL_OBJECT)
    KB_STATUS(CL_INVALID_BUFFER_SIZE)
    KB_STATUS(CL_INVALID_MIP_LEVEL)
    KB_STATUS(CL_INVALID_GLOBAL_WORK_SIZE)
    KB_STATUS(CL_INVALID_PROPERTY)
    KB_STATUS(CL_INVALID_IMAGE_DESCRIPTOR)
    KB_STATUS(CL_INVALID_COMPILER_OPTIONS)
    KB_STATUS(CL_INVALID_LINKER_OPTIONS)
    KB_STATUS(CL_INVALID_DEVICE_PARTITION_COUNT)
    KB_STATUS(CL_INVALID_PIPE_SIZE)
    KB_STATUS(CL_INVALID_DEVICE_QUEUE)
    KB_STATUS(CL_INVALID_SPEC_ID)
    KB_STATUS(CL_MAX_SIZE_RESTRICTION_EXCEEDED)
    KB_STATUS(CL_PLATFORM_NOT_FOUND_KHR)
  default:
    return "unknown status";
  }
#undef KB_STATUS
}
