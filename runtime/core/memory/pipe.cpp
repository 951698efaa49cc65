// Pipes.
#include "core/memory/transfer.hpp"
#include "support/info.hpp"

using namespace kernelbind;

cl_int kb_create_pipe(cl_command_queue queue, size_t packet_size, size_t capacity, cl_mem *pipe) {
  return guard(__func__, [&] {
    clear_output(pipe, "pipe");
    const auto home = find_queue(queue);
    const DeviceFacts &device = home->device();
    // Pipes came with OpenCL 2.0, and are optional from 3.0 on.
    if (device.version < 200 ||
        (device.version >= 300 && !info<cl_bool>(device.id, CL_DEVICE_PIPE_SUPPORT)))
      fail(CL_INVALID_OPERATION, '\'', device.name, "' has no pipes");
    const auto max_packet_size = info<cl_uint>(device.id, CL_DEVICE_PIPE_MAX_PACKET_SIZE);
    if (packet_size == 0 || packet_size > max_packet_size)
      fail(CL_INVALID_PIPE_SIZE, "a packet has ", packet_size, " bytes, but '", device.name,
           "' allows 1 to ", max_packet_size);
    if (capacity == 0 || capacity > CL_UINT_MAX)
      fail(CL_INVALID_PIPE_SIZE, "capacity is ", capacity, ", but must be 1 to ", CL_UINT_MAX);
    check_allocation(device, multiply(packet_size, capacity));
    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    *pipe = create("clCreatePipe", clCreatePipe, home->context().handle(), flags,
                   static_cast<cl_uint>(packet_size), static_cast<cl_uint>(capacity), nullptr)
                .detach();
  });
}

cl_int kb_can_retain(cl_mem memory, cl_bool *can) {
  return guard(__func__, [&] {
    clear_output(can, "can");
    *can = can_retain(memory);
  });
}

cl_int kb_get_pipe_size(cl_mem pipe, size_t *packet_size, size_t *capacity) {
  return guard(__func__, [&] {
    require(pipe, "the pipe", CL_INVALID_MEM_OBJECT);
    if (info<cl_mem_object_type>(pipe, CL_MEM_TYPE) != CL_MEM_OBJECT_PIPE)
      fail(CL_INVALID_MEM_OBJECT, "the memory is a buffer or an image, not a pipe");
    const auto query = [&](cl_pipe_info name, size_t *output) {
      cl_uint value = 0;
      check(clGetPipeInfo(pipe, name, sizeof value, &value, nullptr), "clGetPipeInfo");
      if (output)
        *output = value;
    };
    query(CL_PIPE_PACKET_SIZE, packet_size);
    query(CL_PIPE_MAX_PACKETS, capacity);
  });
}
