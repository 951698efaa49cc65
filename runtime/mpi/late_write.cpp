#include "late_write.hpp"

#include "support/info.hpp"

#include <kernelbind/trace.h>

#include <cstdlib>
#include <cstring>

namespace kernelbind::mpi {

/// The driver copies this, and puts the buffer's address in place of its handle.
struct LateWrite::Arguments {
  void *buffer;
  kb_region region;
  std::size_t element_size;
  /// The kernel deletes it, as a transfer that has failed does not wait for the kernel.
  Slot *data;
};

// The checks of KERNELBIND_DEBUG see only the core's own commands, and so does a trace.
bool LateWrite::runs_on(const kb::device &cpu) {
  const auto kinds = cpu.info<cl_device_exec_capabilities>(CL_DEVICE_EXECUTION_CAPABILITIES);
  return (kinds & CL_EXEC_NATIVE_KERNEL) && !std::getenv("KERNELBIND_DEBUG");
}

bool LateWrite::can_write(cl_mem buffer) {
  // For a sub-buffer, PoCL gives a native kernel the address of the parent.
  return !info<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT) &&
         !(info<cl_mem_flags>(buffer, CL_MEM_FLAGS) & CL_MEM_READ_ONLY) && !kb_is_tracing();
}

void LateWrite::enqueue(const kb_transfer &how, cl_mem buffer, const kb_region &region,
                        std::size_t element_size) const {
  auto data = std::make_unique<Slot>(data_);
  Arguments arguments{buffer, region, element_size, data.get()};
  const void *place_of_buffer = &arguments.buffer;
  check(clEnqueueNativeKernel(how.queue, write_rows, &arguments, sizeof arguments, 1, &buffer,
                              &place_of_buffer, how.wait_count, how.wait, how.event),
        "clEnqueueNativeKernel");
  static_cast<void>(data.release());
}

void LateWrite::write_rows(void *copy) {
  Arguments arguments{};
  std::memcpy(&arguments, copy, sizeof arguments);
  const std::unique_ptr<Slot> data(arguments.data);
  const std::byte *from = **data;
  if (!from)
    return;
  auto &[size, origin, grid, reserved] = arguments.region;
  for (cl_uint axis = size.dimensions; axis < 3; ++axis) {
    size.size[axis] = grid.size[axis] = 1;
    origin.size[axis] = 0;
  }
  const std::size_t row = size.size[0] * arguments.element_size;
  for (std::size_t z = origin.size[2]; z < origin.size[2] + size.size[2]; ++z)
    for (std::size_t y = origin.size[1]; y < origin.size[1] + size.size[1]; ++y, from += row) {
      const std::size_t first = (z * grid.size[1] + y) * grid.size[0] + origin.size[0];
      std::memcpy(static_cast<std::byte *>(arguments.buffer) + first * arguments.element_size, from,
                  row);
    }
}

} // namespace kernelbind::mpi
