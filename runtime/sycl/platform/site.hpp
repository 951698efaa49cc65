// Contexts, and what the layer keeps for each of their devices.
#pragma once

#include "support/drivers.hpp"
#include "sycl/platform/errors.hpp"

#include <kernelbind/detail/commands.hpp>
#include <sycl/context.hpp>
#include <sycl/handler.hpp>

namespace sycl::detail {

namespace commands = kb::detail::commands;

inline kb::device device_of(const device &given) {
  return kb::device::borrow(internals::state(given));
}

struct context_state {
  kb::context native;
  std::vector<device> devices;
  async_handler on_errors;
};

context context_over(kb::context native, async_handler on_errors);
/// That of queues which were given none.
context default_context(const device &of);

/// A device in an OpenCL context. It is never destroyed.
class Site {
public:
  /// Throws if the context lacks the device.
  static Site &of(const context &in, const device &on);

  /// Hold it around calls of the driver.
  std::unique_lock<std::recursive_mutex> lock_driver() const {
    return driver.is_single_threaded ? std::unique_lock(commands::driver_mutex())
                                     : std::unique_lock<std::recursive_mutex>();
  }

  /// The queues that the program has the OpenCL handles of, and may put its own commands in.
  void add_shared_queue(cl_command_queue queue);
  void remove_shared_queue(cl_command_queue queue);
  void finish_shared_queues();

  const kb::context native_context;
  const kb::device native_device;
  const kernelbind::Driver driver;
  const device_limits limits;
  const bool has_svm, has_fp64;
  /// For allocations, and for commands of the layer's own.
  const kb::queue own_queue;
  const commands::queue own_commands;

private:
  Site(const kb::context &in, const device &on);
  kb::queue new_queue() const;

  std::mutex mutex_;
  std::vector<kb::queue> shared_queues_;
};

} // namespace sycl::detail
