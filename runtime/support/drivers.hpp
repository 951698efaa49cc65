// What is known of each OpenCL driver, where it departs from the specification or from the others.
// A driver that is not listed is taken to follow the specification. Wine is not a row, as it keeps
// its driver's name: the core goes by what it lacks, which is callbacks and all that is after 1.2.
#pragma once

#include <string_view>

namespace kernelbind {

struct Driver {
  /// How the name of its platform begins.
  std::string_view platform = {};

  /// Breaks when two threads call it at once.
  bool is_single_threaded = false;
  /// Runs commands only in a thread that waits for them or flushes them.
  bool is_simulator = false;
  /// Has the ways of PoCL, each of which is explained where it matters.
  bool is_pocl = false;
  /// Cannot go on in the child of a fork once it has a context.
  bool context_starts_threads = false;
  /// clFlush waits for commands to start or end, so it never returns behind a user event that the
  /// caller has yet to set. Commands start without it.
  bool flush_blocks = false;
  /// Unlocks its state halfway through a change to run a callback, so that a call from another
  /// thread may then abort.
  bool callbacks_are_unsafe = false;
  /// A callback holds up its queue until it gets the driver's lock. A call that frees or pins
  /// memory keeps that lock until all queues are idle, so the two can deadlock.
  bool callbacks_block_queue = false;
  /// Opens a device to learn its name, which fails while another process has the device.
  bool opens_device_for_name = false;

  /// A pending launch holds no reference to its arguments.
  bool drops_arguments = false;
  /// A pending launch holds the buffer behind an image1d_buffer, but not the image.
  bool drops_buffer_images = false;
  /// A pending transfer holds no reference to its buffers.
  bool drops_transferred_memory = false;
  /// An event holds no reference to its context, and is freed with it.
  bool frees_events_with_context = false;
  /// Reads a fill's pattern, and the region of an image's transfer, when the command runs.
  bool reads_pattern_late = false;
  /// A second reference to a pipe is not safe.
  bool cannot_retain_pipes = false;
  /// clRetainDevice does nothing, although clReleaseDevice counts, and frees a sub-device.
  bool cannot_retain_devices = false;
  bool refuses_destructor_callbacks = false;
  bool crashes_on_migration = false;
  bool crashes_on_null_argument = false;
  /// clSVMAlloc may fail although there is room, and succeed when it is called again.
  bool refuses_svm_at_random = false;
  /// Reports unified memory for every device, even a PCIe card.
  bool always_reports_unified_memory = false;

  /// Refuses a second program while anything refers to the first.
  bool holds_one_program = false;
  /// A buffer gets its memory bank from a loaded kernel's argument. See core/device/banks.hpp.
  bool binds_buffers_late = false;
  /// How many arguments CL_KERNEL_NUM_ARGS adds for a kernel that calls printf.
  unsigned printf_arguments = 0;
  /// Has the query CL_KERNEL_COMPUTE_UNIT_COUNT.
  bool counts_kernel_instances = false;
  /// What its compiler's log calls the source.
  const char *source_name = "<kernel>";

  /// Whether CL_KERNEL_NUM_ARGS may be `reported` for a kernel with that many `parameters`. Were
  /// the extra ones real, the driver would refuse the launch that leaves them unset.
  constexpr bool may_report(unsigned reported, unsigned parameters) const {
    return reported == parameters || reported == parameters + printf_arguments;
  }
};

/// The rows of the boards are from the source of intel/fpga-runtime-for-opencl and of Xilinx/XRT.
/// tests/boards/layer gives PoCL their ways.
inline constexpr Driver known_drivers[] = {
    {.platform = "Portable Computing Language", .is_pocl = true, .drops_buffer_images = true},
    {.platform = "Oclgrind",
     .is_single_threaded = true,
     .is_simulator = true,
     .source_name = "input.cl"},
    {.platform = "NVIDIA",
     .callbacks_block_queue = true,
     .crashes_on_migration = true,
     .refuses_svm_at_random = true},
    {.platform = "Intel(R) OpenCL", .cannot_retain_pipes = true},
    {.platform = "Intel(R) FPGA Emulation",
     .context_starts_threads = true,
     .cannot_retain_pipes = true},
    {.platform = "Intel(R) FPGA SDK",
     .flush_blocks = true,
     .callbacks_are_unsafe = true,
     .opens_device_for_name = true,
     .drops_arguments = true,
     // It does hold them, but a last release in its scheduler would run a sub-buffer's callback.
     .drops_transferred_memory = true,
     .frees_events_with_context = true,
     .printf_arguments = 2},
    {.platform = "Xilinx",
     .flush_blocks = true,
     .drops_arguments = true,
     .drops_transferred_memory = true,
     .reads_pattern_late = true,
     .cannot_retain_devices = true,
     .refuses_destructor_callbacks = true,
     .crashes_on_null_argument = true,
     .always_reports_unified_memory = true,
     .holds_one_program = true,
     .binds_buffers_late = true,
     .counts_kernel_instances = true}};

constexpr Driver driver_of(std::string_view platform_name) {
  // Intel's driver for GPUs, whose name begins as that of its driver for CPUs does.
  if (platform_name.starts_with("Intel(R) OpenCL "))
    return {};
  for (const Driver &driver : known_drivers)
    if (platform_name.starts_with(driver.platform))
      return driver;
  return {};
}

} // namespace kernelbind
