// Launches, transfers and events.
#include "layer.hpp"

#include <chrono>
#include <thread>
#include <tuple>

namespace kernelbind::test::board {
namespace {

constexpr std::chrono::seconds longest_flush{10};

/// Calls `enqueue(event)`, and watches the memory until the command ends.
cl_int watch(std::vector<cl_mem> memory, bool runs_bitstream, cl_event *event, auto enqueue,
             std::function<bool()> is_intact = {}) {
  cl_event made = nullptr;
  if (const cl_int status = enqueue(&made))
    return status;
  if (event) {
    driver.clRetainEvent(made);
    *event = made;
  }
  const std::lock_guard lock(state.mutex);
  forget_ended();
  state.pending.push_back({made, std::move(memory), runs_bitstream, std::move(is_intact)});
  return CL_SUCCESS;
}

/// XRT's transfers hold no references, and need a bank.
cl_int transfer(const std::vector<cl_mem> &memory, cl_event *event, auto enqueue) {
  {
    const std::lock_guard lock(state.mutex);
    std::ranges::for_each(memory, use_in_transfer);
  }
  return watch(memory, false, event, enqueue);
}

/// For a function whose last parameter is the event.
template <class... Arguments>
cl_int transfer_with(cl_int (*function)(Arguments...), Arguments... arguments) {
  std::vector<cl_mem> memory;
  const auto collect = [&]<class T>([[maybe_unused]] T argument) {
    if constexpr (std::is_same_v<T, cl_mem>)
      memory.push_back(argument);
  };
  (collect(arguments), ...);
  std::tuple all(arguments...);
  return transfer(memory, std::get<cl_event *>(all), [&](cl_event *made) {
    std::get<cl_event *>(all) = made;
    return std::apply(function, all);
  });
}

/// A write that does not block reads the pattern when it runs. Copies then spread it.
cl_int fill_late(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                 size_t offset, size_t size, cl_uint count, const cl_event *wait, cl_event *event) {
  cl_context context = nullptr;
  driver.clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context, nullptr);
  cl_mem seed = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, pattern_size, nullptr, nullptr);
  cl_int status = driver.clEnqueueWriteBuffer(queue, seed, CL_FALSE, 0, pattern_size, pattern,
                                              count, wait, event);
  for (size_t filled = 0; filled < size && status == CL_SUCCESS;) {
    const size_t step = filled ? std::min(filled, size - filled) : pattern_size;
    cl_event previous = *event;
    status = driver.clEnqueueCopyBuffer(queue, filled ? buffer : seed, buffer, filled ? offset : 0,
                                        offset + filled, step, 1, &previous, event);
    driver.clReleaseEvent(previous);
    filled += step;
  }
  driver.clReleaseMemObject(seed);
  return status;
}

/// XRT's waits until every command has ended, and Intel's until the last one is free to start.
cl_int flush(cl_command_queue queue) {
  cl_event marker = nullptr;
  if (const cl_int status = driver.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker))
    return status;
  driver.clFlush(queue);
  const auto deadline = std::chrono::steady_clock::now() + longest_flush;
  while (!has_ended(marker)) {
    if (std::chrono::steady_clock::now() > deadline)
      die("clFlush does not return, as a command of its queue cannot start");
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return driver.clReleaseEvent(marker);
}

/// XRT keeps the pointers to the origin and the region.
template <class Data>
cl_int move_pixels(auto function, cl_command_queue queue, cl_mem image, cl_bool blocks,
                   const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch,
                   Data *data, cl_uint count, const cl_event *wait, cl_event *event) {
  return watch(
      {image}, false, event,
      [&](cl_event *made) {
        return function(queue, image, blocks, origin, region, row_pitch, slice_pitch, data, count,
                        wait, made);
      },
      [region, given = std::vector(region, region + 3)] {
        return std::equal(given.begin(), given.end(), region);
      });
}

/// On a queue that is out of order, PoCL's waits for every earlier command whatever its list.
cl_int exact_marker(cl_command_queue queue, cl_uint count, const cl_event *wait, cl_event *event) {
  cl_command_queue_properties properties = 0;
  cl_context context = nullptr;
  driver.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr);
  if (count == 0 || !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
    return driver.clEnqueueMarkerWithWaitList(queue, count, wait, event);
  driver.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
  cl_mem scratch = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, 1, nullptr, nullptr);
  const cl_int status = driver.clEnqueueFillBuffer(queue, scratch, "", 1, 0, 1, count, wait, event);
  driver.clReleaseMemObject(scratch);
  return status;
}

void count_launch_event(cl_event handle, int change) {
  const std::lock_guard lock(state.mutex);
  const auto found = state.launch_events.find(handle);
  if (found != state.launch_events.end() && (found->second.references += change) == 0)
    count_program(state.launch_events.extract(found).mapped().program, -1);
}

cl_int launch(cl_command_queue queue, cl_kernel handle, cl_uint dimensions, const size_t *offset,
              const size_t *global, const size_t *local, cl_uint count, const cl_event *wait,
              cl_event *event) {
  std::vector<cl_mem> memory;
  cl_program bitstream = nullptr;
  if (const std::lock_guard lock(state.mutex); state.kernels.contains(handle)) {
    const Kernel &kernel = state.kernels.at(handle);
    bitstream = state.programs[kernel.program].is_bitstream ? kernel.program : nullptr;
    for (const auto &[index, each] : kernel.arguments)
      memory.push_back(each);
    if (is_xrt)
      std::ranges::for_each(memory, use_in_launch);
  }
  const cl_int status = watch(std::move(memory), bitstream != nullptr, event, [&](cl_event *made) {
    return driver.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, count,
                                         wait, made);
  });
  if (const std::lock_guard lock(state.mutex);
      status == CL_SUCCESS && is_xrt && bitstream && event) {
    state.launch_events[*event] = {.program = bitstream};
    count_program(bitstream, 1);
  }
  return status;
}

void install_xrt_events() {
  layer.clRetainEvent = [](cl_event event) {
    count_launch_event(event, 1);
    return driver.clRetainEvent(event);
  };
  layer.clReleaseEvent = [](cl_event event) {
    count_launch_event(event, -1);
    return driver.clReleaseEvent(event);
  };
  layer.clSetUserEventStatus = [](cl_event event, cl_int status) {
    {
      const std::lock_guard lock(state.mutex);
      for (const Command &command : state.pending)
        if (command.is_intact && !has_ended(command.event) && !command.is_intact() &&
            !has_ended(command.event))
          die("the region of an image's transfer was gone before the transfer ran");
    }
    return driver.clSetUserEventStatus(event, status);
  };
}

void install_xrt_transfers() {
  layer.clEnqueueReadBuffer = [](auto... all) {
    return transfer_with(driver.clEnqueueReadBuffer, all...);
  };
  layer.clEnqueueWriteBuffer = [](auto... all) {
    return transfer_with(driver.clEnqueueWriteBuffer, all...);
  };
  layer.clEnqueueFillBuffer = [](auto... all) { return transfer_with(fill_late, all...); };
  layer.clEnqueueReadImage = [](auto... all) {
    return move_pixels(driver.clEnqueueReadImage, all...);
  };
  layer.clEnqueueWriteImage = [](auto... all) {
    return move_pixels(driver.clEnqueueWriteImage, all...);
  };
  const auto rectangle = [](auto...) -> cl_int {
    die("a transfer of a rectangle waits for neither the queue nor the device");
  };
  layer.clEnqueueReadBufferRect = rectangle;
  layer.clEnqueueWriteBufferRect = rectangle;
  layer.clEnqueueCopyBufferRect = rectangle;
  const auto unimplemented = [](auto...) -> cl_int { return -20; };
  layer.clEnqueueCopyImageToBuffer = unimplemented;
  layer.clEnqueueCopyBufferToImage = unimplemented;
  layer.clEnqueueCopyBuffer = [](cl_command_queue queue, cl_mem from, cl_mem to, auto... rest) {
    if (const std::lock_guard lock(state.mutex); !is_resident(from) || !is_resident(to))
      die("a copy takes a buffer to be on the device, but its contents are on the host");
    return transfer_with(driver.clEnqueueCopyBuffer, queue, from, to, rest...);
  };
  layer.clEnqueueMigrateMemObjects = [](cl_command_queue queue, cl_uint count, const cl_mem *all,
                                        auto... rest) {
    if (is_set("BOARD_SLOW"))
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    {
      const std::lock_guard lock(state.mutex);
      std::for_each_n(all, count, migrate);
    }
    return driver.clEnqueueMigrateMemObjects(queue, count, all, rest...);
  };
  // XRT has none, but the tests of providers need them.
  layer.clEnqueueNativeKernel = [](cl_command_queue queue, auto function, void *block, size_t size,
                                   cl_uint count, const cl_mem *all, auto... rest) {
    {
      const std::lock_guard lock(state.mutex);
      std::for_each_n(all, count, use_in_transfer);
    }
    return driver.clEnqueueNativeKernel(queue, function, block, size, count, all, rest...);
  };
  layer.clEnqueueMapBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                cl_map_flags flags, size_t offset, size_t size, cl_uint count,
                                const cl_event *wait, cl_event *event, cl_int *status) {
    if (const std::lock_guard lock(state.mutex); has_stale_pointer(buffer))
      die("the mapping of a sub-buffer is of a copy that is not kept in step with its parent");
    void *mapped = nullptr;
    const cl_int result = transfer({buffer}, event, [&](cl_event *made) {
      cl_int failure = CL_SUCCESS;
      mapped = driver.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, count, wait,
                                         made, &failure);
      return failure;
    });
    if (status)
      *status = result;
    return mapped;
  };
}

} // namespace

void forget_ended() {
  const std::lock_guard lock(state.mutex);
  std::erase_if(state.pending, [](const Command &command) {
    return has_ended(command.event) && driver.clReleaseEvent(command.event) == CL_SUCCESS;
  });
}

bool has_bitstream() {
  forget_ended();
  return std::ranges::any_of(state.programs, [](auto &each) { return each.second.is_bitstream; }) ||
         std::ranges::any_of(state.pending, &Command::runs_bitstream);
}

void install_commands() {
  layer.clFlush = flush;
  layer.clFinish = [](cl_command_queue queue) {
    const cl_int status = driver.clFinish(queue);
    forget_ended(); // An event holds a reference to its queue, which tests count.
    return status;
  };
  layer.clEnqueueNDRangeKernel = launch;
  layer.clEnqueueMarkerWithWaitList = exact_marker;
  if (is_xrt) {
    install_xrt_events();
    install_xrt_transfers();
  }
}

} // namespace kernelbind::test::board
