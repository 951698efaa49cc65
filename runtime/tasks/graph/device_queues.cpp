#include "tasks/graph/device_queues.hpp"

#include <kernelbind/memory.h>

#include <optional>

namespace kernelbind::tasks {
namespace {

using kb::detail::check;

/// A shorter command does not get a flush or a wake-up of its own.
constexpr double long_command_seconds = 100e-6;
constexpr double longest_report_delay = 1e-3;

/// A staged copy is many commands, and its event's times are those of the last.
bool is_single_copy(cl_event event) {
  cl_command_type type = 0;
  clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
  return type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_WRITE_BUFFER ||
         type == CL_COMMAND_READ_BUFFER_RECT || type == CL_COMMAND_WRITE_BUFFER_RECT;
}

/// That of a checked kernel which has finished, or null.
std::exception_ptr bad_access(const Command &command, const Place &place) {
  try {
    if (command.task->implementation_on(place.index)->kernel->flags & KB_KERNEL_CHECKED)
      command.event.wait();
    return nullptr;
  } catch (const kb::error &) {
    return std::current_exception();
  }
}

void check_options(const Implementation &implementation) {
  if (kb_options(implementation.kernel->module) != implementation.module_options)
    throw_error(CL_INVALID_BUILD_OPTIONS,
                "its module's options changed while it was pending: wait before setting them");
}

} // namespace

std::optional<cl_ulong> profiled(cl_event event, cl_profiling_info moment) {
  cl_ulong time = 0;
  if (clGetEventProfilingInfo(event, moment, sizeof time, &time, nullptr) != CL_SUCCESS)
    return std::nullopt;
  return time;
}

cl_int execution_status(cl_event event) {
  cl_int status = CL_QUEUED;
  const cl_int asked =
      clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return asked == CL_SUCCESS ? status : asked;
}

void raise_at_end(cl_event event, Signal &signal) {
  clSetEventCallback(
      event, CL_COMPLETE,
      [](cl_event, cl_int, void *raised) { static_cast<Signal *>(raised)->raise(); }, &signal);
}

std::exception_ptr device_failure(cl_int status, const char *what) {
  return std::make_exception_ptr(
      kb::error(status, concat(what, " failed on the device (", kb_status_name(status), ')')));
}

DeviceQueues::DeviceQueues(const Place &place) : place_(place) {
  add_queue(place.upload_queue, "uploads");
  add_queue(place.download_queue, "downloads");
  add_queue(place.queue, "tasks");
}

void DeviceQueues::add_queue(kb::queue handle, const std::string &role) {
  kb_set_trace_queue_name(handle.handle(), role.c_str());
  queues_.emplace_back().handle = std::move(handle);
}

void DeviceQueues::copy(const Transfer &transfer) {
  const bool is_upload = transfer.requester;
  Queue &queue = queues_[is_upload ? uploads : downloads];
  const Extent &extent = transfer.region->extent;
  const double start = now();
  cl_mem buffer = place_.buffer_for(*transfer.region).memory;
  cl_event event = nullptr;
  kb_transfer how{};
  how.queue = queue.handle.handle();
  how.event = &event;
  if (extent.is_contiguous()) {
    void *data = transfer.region->host_data(is_upload);
    check(is_upload ? kb_write_buffer(&how, buffer, 0, extent.bytes(), data)
                    : kb_read_buffer(&how, buffer, 0, extent.bytes(), data));
  } else {
    kb_region packed{}, spread{};
    packed.size = spread.size = kb_range2(extent.row_bytes, extent.rows);
    spread.grid = kb_range2(extent.pitch, extent.rows);
    // The gap after the last row is never touched, and may lie beyond the array.
    const size_t size = extent.pitch * extent.rows;
    check(is_upload ? kb_write_rect(&how, buffer, &packed, 1, extent.data(), size, &spread)
                    : kb_read_rect(&how, buffer, &packed, 1, extent.data(), size, &spread));
  }
  queue.commands.push_back({.transfer = transfer,
                            .event = kb::event::adopt(event),
                            .expected_seconds = Link().seconds(extent.bytes()),
                            .enqueued_at = start});
  flush(how.queue);
}

size_t DeviceQueues::choose_lane(size_t instances) {
  size_t best = first_lane;
  for (size_t lane = first_lane + 1;
       lane < first_lane + instances && !queues_[best].commands.empty(); ++lane) {
    if (lane == queues_.size())
      add_queue(kb::queue(place_.context, place_.device, kb::queue_options::profiling),
                concat("tasks ", lane - first_lane + 1));
    if (queues_[lane].commands.size() < queues_[best].commands.size())
      best = lane;
  }
  return best;
}

void DeviceQueues::launch(Task &task, std::span<Task *const> behind, size_t instances,
                          bool reconfigures) {
  const Implementation &implementation = *task.implementation_on(place_.index);
  check_options(implementation);
  arguments_.clear();
  for (const Argument &argument : task.arguments) {
    if (argument.region) {
      const Copy &copy = place_.buffer_for(*argument.region);
      arguments_.push_back({&copy.memory, copy.identity});
    } else {
      arguments_.push_back({&task.values[argument.offset], argument.identity});
    }
  }

  // If a predecessor is the last of its lane, the task goes behind it there and needs no event.
  const auto last_in_lane = std::ranges::find_if(behind, [&](const Task *before) {
    const auto &commands = queues_[before->lane].commands;
    return !commands.empty() && commands.back().task == before;
  });
  task.lane = last_in_lane != behind.end() ? (*last_in_lane)->lane : choose_lane(instances);
  wait_.clear();
  for (const Task *before : behind)
    if (before->lane != task.lane) {
      wait_.push_back(before->event);
      if (Queue &other = queues_[before->lane]; std::exchange(other.needs_flush, false))
        flush(other.handle.handle());
    }

  Queue &queue = queues_[task.lane];
  kb_launch how{};
  how.queue = queue.handle.handle();
  how.global = implementation.global;
  how.local = implementation.local;
  how.offset = implementation.offset;
  how.options = implementation.options.handle();
  how.flags = implementation.flags;
  how.wait = wait_.empty() ? nullptr : wait_.data();
  how.wait_count = static_cast<cl_uint>(wait_.size());
  how.event = &task.event;
  Command command{.task = &task, .span = trace(task), .expected_seconds = task.seconds};
  const double start = reconfigures ? now() : 0;
  check(kb_enqueue(implementation.kernel, &how, arguments_.data()));
  command.event = kb::event::adopt(task.event);
  if (reconfigures)
    command.reconfiguration_seconds = now() - start;
  try {
    check_options(implementation);
  } catch (const kb::error &) {
    command.failure = std::current_exception();
  }
  queue.needs_flush = task.seconds < long_command_seconds;
  queue.commands.push_back(std::move(command));
  if (!queue.needs_flush)
    flush(how.queue);
}

void DeviceQueues::flush(cl_command_queue queue) const {
  if (!place_.driver.flush_blocks)
    clFlush(queue);
}

void DeviceQueues::flush() {
  for (Queue &queue : queues_)
    if (std::exchange(queue.needs_flush, false))
      flush(queue.handle.handle());
}

void DeviceQueues::time(Queue &queue, Command &command) const {
  cl_event event = command.event.handle();
  const auto start = profiled(event, CL_PROFILING_COMMAND_START);
  const auto end = profiled(event, CL_PROFILING_COMMAND_END);
  const bool is_known = start && end && *end >= *start;
  if (is_known)
    command.seconds = static_cast<double>(*end - *start) * 1e-9;
  if (!command.task) {
    const double began = std::max(command.enqueued_at, queue.last_copy_end);
    queue.last_copy_end = now();
    if (!is_known || !is_single_copy(event))
      command.seconds = queue.last_copy_end - began;
  }
  if (!command.task || !is_known)
    return;
  const cl_ulong lane_free = std::exchange(queue.last_kernel_end, *end);
  const bool is_many = is_served(*command.task->implementation_on(place_.index)->kernel);
  if (!is_many && command.reconfiguration_seconds < 0)
    return;
  const cl_ulong due =
      std::max(profiled(event, CL_PROFILING_COMMAND_QUEUED).value_or(*start), lane_free);
  const double delay = *start > due ? static_cast<double>(*start - due) * 1e-9 : 0;
  // Some drivers load an FPGA's image in the enqueue, and others just before the kernel starts.
  (command.reconfiguration_seconds < 0 ? command.seconds : command.reconfiguration_seconds) +=
      delay;
}

void DeviceQueues::collect(std::vector<Command> &ended) {
  for (Queue &queue : queues_)
    for (; !queue.commands.empty(); queue.commands.pop_front()) {
      Command &command = queue.commands.front();
      const cl_int status = execution_status(command.event.handle());
      if (status > CL_COMPLETE)
        break;
      if (status == CL_COMPLETE)
        time(queue, command);
      else
        command.failure = device_failure(status, command.task ? "the kernel" : "a copy");
      if (status == CL_COMPLETE && command.task)
        if (std::exception_ptr failure = bad_access(command, place_))
          command.failure = std::move(failure);
      command.span.reset();
      ended.push_back(std::move(command));
    }
}

void DeviceQueues::call_back(Signal &signal) {
  if (!place_.takes_callbacks())
    return;
  for (Queue &queue : queues_) {
    // Half way through a queue is early enough to fill it again, and each wake-up takes a core.
    double all = 0, seconds = 0;
    for (auto command = queue.commands.begin();
         command != queue.commands.end() && all < 2 * longest_report_delay; ++command)
      all += command->expected_seconds;
    const double due = std::clamp(all / 2, long_command_seconds, longest_report_delay);
    for (Command &command : queue.commands) {
      seconds += command.expected_seconds;
      if (!command.has_callback && seconds < due && &command != &queue.commands.back())
        continue;
      // If this fails, polling finds the command.
      if (!std::exchange(command.has_callback, true))
        raise_at_end(command.event.handle(), signal);
      break;
    }
  }
}

bool DeviceQueues::is_idle() const {
  return std::ranges::all_of(queues_, [](const Queue &queue) { return queue.commands.empty(); });
}

size_t DeviceQueues::busy_lanes() const {
  return static_cast<size_t>(
      std::count_if(queues_.begin() + first_lane, queues_.end(),
                    [](const Queue &lane) { return !lane.commands.empty(); }));
}

} // namespace kernelbind::tasks
