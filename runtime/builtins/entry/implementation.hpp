// The ways to serve a built-in on a device, behind one interface.
#pragma once

#include "builtins/entry/builtin.hpp"
#include "builtins/entry/device.hpp"
#include "builtins/entry/launches.hpp"

#include <kernelbind/builtins.h>

#include <memory>

namespace kernelbind::builtins {

/// Enqueues calls of one shape, from any thread. The launch has a queue and a range, and the
/// buffers have been checked. It must not outlive its implementation.
struct Plan : std::function<void(const kb_launch &how, const kb_arg *args)> {
  using function::function;

  /// If it only launches kernels, what it launches, so that a network can do that by itself.
  std::shared_ptr<const Passes> passes;
};

/// It must not outlive the Builtin and the Device that it was found for.
class Implementation {
public:
  Implementation(const char *its_way, const std::string &its_name)
      : way(its_way), name(intern(its_name)) {}
  Implementation(const Implementation &) = delete;
  Implementation &operator=(const Implementation &) = delete;
  virtual ~Implementation() = default;

  /// Returns an empty plan to leave such calls to the next implementation.
  /// One thread calls it at a time. The kernels of Plan::passes are not built yet.
  virtual Plan plan(const Shape &shape, cl_command_queue queue) = 0;

  /// Calls to verify it with, beyond the entry's.
  virtual std::span<const format::Sample> samples() const { return {}; }

  void set_status(cl_uint new_status, const std::string &reason) {
    status = new_status;
    note = intern(reason);
  }

  /// As in kb_implementation.
  const char *way;
  const char *name;
  cl_uint status = KB_IMPLEMENTATION_CHOSEN;
  const char *note = "";
};

using Implementations = std::vector<std::unique_ptr<Implementation>>;

/// Each appends the device's implementations of one kind, the best first. They are defined in the
/// folders driver, providers, tuned and streams.
void find_driver_kernel(const Builtin &builtin, const Device &device, Implementations &list);
void find_providers(const Builtin &builtin, const Device &device, bool has_tuned,
                    Implementations &list);
void find_tuned(const Builtin &builtin, const Device &device, Implementations &list);
void find_stream(const Builtin &builtin, const Device &device, Implementations &list);

/// One of the built-in's tuned texts, with `manifest` in place of its own directives.
std::unique_ptr<Implementation> make_tuned(const Builtin &builtin, const Device &device,
                                           format::Tuned manifest, const char *const *source);

} // namespace kernelbind::builtins
