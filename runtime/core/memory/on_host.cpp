#include "core/memory/on_host.hpp"

#include "core/device/banks.hpp"
#include "core/device/watch.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <thread>

namespace kernelbind::on_host {
namespace {

using Work = std::function<void(const Queue &)>;

/// The first of two markers tells when the work may start. The second stands for the command: it
/// waits for a user event that is set when the work is over.
struct HostCommand {
  void run(cl_int status) {
    if (status == CL_COMPLETE)
      status = guard(nullptr, [&] { work(*queue); });
    // First, because the process may exit as soon as the event is set.
    work = nullptr;
    queue.reset();
    set_user_event(done.get(), status);
  }

  Work work;
  std::shared_ptr<Queue> queue;
  Ref<cl_event> done, turn = {}, end = {};
};

/// Transfer::run() keeps the buffers alive.
Enqueue in_turn(const Transfer &transfer, Work work) {
  return [queue = transfer.queue, work = std::move(work)](cl_uint count, const cl_event *wait,
                                                          cl_event *event) {
    const auto command = std::make_shared<HostCommand>(HostCommand{
        work, queue, create("clCreateUserEvent", clCreateUserEvent, queue->context().handle())});
    cl_event done = command->done.get();
    Ref<cl_event> end;
    try {
      command->turn = banks::mark_turn(*queue, {wait, count});
      end = command->end = enqueue_marker(*queue, 1, &done);
      when_finished(command->turn, [command](cl_int status) {
        try {
          std::thread(&HostCommand::run, command, status).detach();
        } catch (const std::exception &) {
          command->run(status);
        }
      });
    } catch (...) {
      // The caller hears of the failure. The queue's later commands must not fail with it.
      set_user_event(done, CL_COMPLETE);
      throw;
    }
    if (event)
      *event = end.detach();
  };
}

} // namespace

bool can_reach(cl_mem memory, Direction direction) {
  const cl_mem_flags forbidding =
      CL_MEM_HOST_NO_ACCESS |
      (direction == Direction::read ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY);
  return !(info<cl_mem_flags>(memory, CL_MEM_FLAGS) & forbidding);
}

Enqueue move(const Transfer &transfer, Direction direction, cl_mem buffer, const order::Runs &runs,
             void *data, const order::Runs &host) {
  return in_turn(transfer, [=](const Queue &queue) {
    for (size_t run = 0; run < runs.count(); ++run) {
      std::byte *const start = static_cast<std::byte *>(data) + host.start(run);
      if (direction == Direction::read)
        banks::read(queue, buffer, runs.start(run), runs.length, start);
      else
        banks::write(queue, buffer, runs.start(run), runs.length, start);
    }
  });
}

Enqueue copy(const Transfer &transfer, cl_mem from, const order::Runs &from_runs, cl_mem to,
             const order::Runs &to_runs) {
  return in_turn(transfer, [=](const Queue &queue) {
    for (size_t run = 0; run < from_runs.count(); ++run)
      banks::copy(queue, from, from_runs.start(run), to, to_runs.start(run), from_runs.length);
  });
}

Enqueue fill(const Transfer &transfer, cl_mem buffer, size_t offset, size_t size,
             std::vector<std::byte> seed) {
  return in_turn(transfer, [=, seed = std::move(seed)](const Queue &queue) {
    for (size_t done = 0; done < size; done += seed.size())
      banks::write(queue, buffer, offset + done, std::min(seed.size(), size - done), seed.data());
  });
}

bool maps(const Transfer &transfer, cl_mem buffer) {
  return banks::host_copy(buffer) && (banks::is_on_host(*transfer.queue, buffer) ||
                                      info<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT));
}

void *map(const Transfer &transfer, cl_mem buffer, cl_map_flags flags, size_t offset, size_t size,
          std::span<const cl_event> wait, cl_event *event) {
  void *const data = banks::host_copy(buffer) + offset;
  banks::add_mapping({retain(buffer), data, offset, size, flags != CL_MAP_READ});
  try {
    const size_t stale = flags == CL_MAP_WRITE_INVALIDATE_REGION ? 0 : 1;
    move(transfer, Direction::read, buffer, {offset, size, stale}, data,
         {0, size})(wait.size(), wait.data(), event);
  } catch (...) {
    banks::take_mapping(buffer, data);
    throw;
  }
  return data;
}

bool unmap(const Transfer &transfer, cl_mem buffer, void *data, cl_uint count, const cl_event *wait,
           cl_event *event) {
  std::optional<banks::Mapping> mapping = banks::take_mapping(buffer, data);
  if (!mapping)
    return false;
  try {
    const size_t changed = mapping->writes ? 1 : 0;
    move(transfer, Direction::write, buffer, {mapping->offset, mapping->size, changed}, data,
         {0, mapping->size})(count, wait, event);
  } catch (...) {
    banks::add_mapping(std::move(*mapping));
    throw;
  }
  return true;
}

} // namespace kernelbind::on_host
