#include "current.hpp"

#include "metamorph_opencl.h"
#include "report.hpp"
#include "support/immortal.hpp"
#include "support/ref.hpp"

#include <kernelbind/queue.hpp>

#include <algorithm>
#include <atomic>
#include <map>

namespace kernelbind::metacl {
namespace {

kb::device default_device() {
  const char *target = std::getenv("TARGET_DEVICE");
  if (!target || !*target)
    return kb::default_device();
  for (const kb::device &device : kb::devices())
    try {
      if (device.name() == target)
        return device;
    } catch (const kb::error &) {
      // A board that another process holds has no name.
    }
  try {
    return kb::find_device(target);
  } catch (const kb::error &error) {
    throw kb::error(error.status(), concat("TARGET_DEVICE: ", error.what()));
  }
}

kb::device device_at(int index) {
  if (index == -1)
    return default_device();
  const std::vector<kb::device> devices = kb::devices();
  if (index < 0 || static_cast<std::size_t>(index) >= devices.size())
    fail(CL_INVALID_DEVICE, "there is no device ", index, " among the ", devices.size(),
         " of this machine");
  return devices[index];
}

class Current {
public:
  void ensure() {
    if (chosen_.load(std::memory_order_acquire))
      return;
    const std::lock_guard lock(mutex_);
    if (!chosen_)
      choose(queue_of(default_device()));
  }

  void set(const kb::device &device) {
    const std::lock_guard lock(mutex_);
    choose(queue_of(device));
  }

  void set(const kb::queue &queue) {
    const std::lock_guard lock(mutex_);
    choose(queue);
  }

private:
  /// Going back to a device gives its old queue, in whose context the program's buffers are.
  const kb::queue &queue_of(const kb::device &device) {
    kb::queue &queue = queues_[device.handle()];
    if (!queue)
      queue = kb::queue(device, kb::queue_options::profiling);
    return queue;
  }

  void choose(const kb::queue &queue) {
    kb::set_default_queue(queue);
    chosen_.store(true, std::memory_order_release);
  }

  std::mutex mutex_;
  std::atomic<bool> chosen_ = false;
  std::map<cl_device_id, kb::queue> queues_;
};

kb::queue current_queue() {
  ensure_current();
  return kb::default_queue();
}

template <class Handle>
void expect_same(Handle given, Handle of_queue, cl_int status, const char *what) {
  if (given && given != of_queue)
    fail(status, "the queue does not belong to the ", what, " given with it");
}

} // namespace

void ensure_current() { immortal<Current>().ensure(); }

} // namespace kernelbind::metacl

using namespace kernelbind;
using namespace kernelbind::metacl;

int meta_set_acc(int index, meta_preferred_mode mode) {
  return report(__func__, [&] {
    if (mode != metaModePreferOpenCL && mode != metaModePreferGeneric)
      fail(CL_INVALID_VALUE, "mode ", static_cast<int>(mode), " is not metaModePreferOpenCL");
    immortal<Current>().set(device_at(index));
  });
}

int meta_get_acc(int *index, meta_preferred_mode *mode) {
  return report(__func__, [&] {
    const std::vector<kb::device> devices = kb::devices();
    const auto found = std::find(devices.begin(), devices.end(), current_queue().device());
    if (index)
      *index = found == devices.end() ? -1 : static_cast<int>(found - devices.begin());
    if (mode)
      *mode = metaModePreferOpenCL;
  });
}

int meta_get_state_OpenCL(cl_platform_id *platform, cl_device_id *device, cl_context *context,
                          cl_command_queue *queue) {
  return report(__func__, [&] {
    // Programs differ in whether they release these. An extra reference is harmless to both kinds.
    const kb::queue current = current_queue();
    if (platform)
      *platform = current.device().info<cl_platform_id>(CL_DEVICE_PLATFORM);
    if (device)
      *device = retain(current.device().handle()).detach();
    if (context)
      *context = retain(current.context().handle()).detach();
    if (queue)
      *queue = retain(current.handle()).detach();
  });
}

int meta_set_state_OpenCL(cl_platform_id platform, cl_device_id device, cl_context context,
                          cl_command_queue queue) {
  return report(__func__, [&] {
    if (!device && !context && !queue)
      fail(CL_INVALID_VALUE, "the device, the context and the queue are all null");
    const kb::queue chosen =
        queue ? kb::queue::borrow(queue) : kb::queue(context, device, kb::queue_options::profiling);
    expect_same(context, chosen.context().handle(), CL_INVALID_CONTEXT, "context");
    expect_same(device, chosen.device().handle(), CL_INVALID_DEVICE, "device");
    expect_same(platform, chosen.device().info<cl_platform_id>(CL_DEVICE_PLATFORM),
                CL_INVALID_PLATFORM, "platform");
    immortal<Current>().set(chosen);
  });
}
