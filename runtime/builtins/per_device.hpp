// The process's objects of one type, one for each kernel, context and device.
#pragma once

#include "builtins/implementation.hpp"

#include <map>
#include <mutex>

namespace kernelbind::builtins {

/// `Object` is made from a kernel and a queue, at first use.
template <class Object>
class PerDevice {
public:
  static std::shared_ptr<Object> find(const kb_kernel *kernel, cl_command_queue queue) {
    const Key key(kernel, info<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
                  info<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE));
    PerDevice &self = immortal<PerDevice>();
    {
      const std::lock_guard lock(self.mutex_);
      if (const auto found = self.all_.find(key); found != self.all_.end())
        return found->second;
    }
    watch_releases();
    // Made without the lock, as it may build a driver's kernel and load plug-ins.
    const auto made = std::make_shared<Object>(kernel, queue);
    const std::lock_guard lock(self.mutex_);
    return self.all_.try_emplace(key, made).first->second;
  }

  static void release(const kb_module *module, cl_context context) {
    std::vector<std::shared_ptr<Object>> released_without_the_lock;
    PerDevice &self = immortal<PerDevice>();
    const std::lock_guard lock(self.mutex_);
    std::erase_if(self.all_, [&](const auto &entry) {
      if (std::get<0>(entry.first)->module != module && std::get<1>(entry.first) != context)
        return false;
      released_without_the_lock.push_back(entry.second);
      return true;
    });
  }

private:
  using Key = std::tuple<const kb_kernel *, cl_context, cl_device_id>;

  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Object>> all_;
};

} // namespace kernelbind::builtins
