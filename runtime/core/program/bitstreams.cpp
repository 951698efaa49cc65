#include "core/program/bitstreams.hpp"

#include "core/binary/load.hpp"
#include "core/device/watch.hpp"
#include "core/order/command.hpp"
#include "core/trace/trace.hpp"

#include <algorithm>
#include <array>
#include <thread>

namespace kernelbind {
namespace {

using JoinedBinaries =
    std::map<std::tuple<cl_context, cl_device_id, std::string>, std::shared_ptr<JoinedBinary>>;

/// The event of a launch refers to its program, and a buffer occupies its bank. The runtime and the
/// layers may have some of each for their own ends.
void release_own_objects(cl_device_id device) {
  release_finished();
  trace::flush();
  for (const std::shared_ptr<Queue> &queue : known_queues())
    if (queue->device().id == device && order::is_checked(*queue))
      order::forget_finished(queue->context());
  announce_switch(device);
}

} // namespace

std::shared_ptr<JoinedBinary> JoinedBinary::find(cl_context context, cl_device_id device,
                                                 std::string_view container) {
  const Locked<JoinedBinaries> all;
  std::erase_if(*all, [](const auto &entry) {
    return entry.second.use_count() == 1 && !entry.second->is_loaded();
  });
  return all
      ->try_emplace({context, device, std::string(binary::recorded_checksum(container))},
                    std::make_shared<JoinedBinary>())
      .first->second;
}

bool JoinedBinary::is_loaded() {
  const std::lock_guard lock(mutex_);
  return !program_.expired();
}

std::shared_ptr<const Program> JoinedBinary::get(const std::function<Program()> &load) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Program> program = program_.lock();
  if (!program)
    program_ = program = std::make_shared<const Program>(load());
  return program;
}

void replace_program(Program &program, const binary::Contents &contents, cl_context context,
                     const DeviceFacts &device) {
  using namespace std::chrono_literals;
  program.tenancy = begin_tenancy(device.id);
  // XRT's own thread lets go of a launch's event and buffers only after the event has shown as
  // complete. The event gives the first of these statuses, and a buffer the second.
  constexpr std::array passing{CL_OUT_OF_RESOURCES, CL_INVALID_PROGRAM};
  for (auto pause = 1ms;; pause *= 8) {
    release_own_objects(device.id);
    try {
      program.handle = binary::create_program(contents, context, device);
      return;
    } catch (const Error &error) {
      if (std::ranges::count(passing, error.status()) == 0 || pause > 1s)
        throw Error(error.status(), error.what(),
                    "The device holds one program at a time. To switch, first release the buffers, "
                    "events, cl_kernels and cl_programs that were used with the last one.");
    }
    std::this_thread::sleep_for(pause);
  }
}

} // namespace kernelbind
