// A host function as a command of a queue, on its buffers' own memory.
#pragma once

#include "builtins/common/support.hpp"
#include "support/drivers.hpp"

#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>

namespace kernelbind::builtins {

/// Takes a pointer for each buffer, and null for a null one. It must not throw.
using HostFunction = std::function<void(std::span<void *const> memory)>;

/// Where buffers are on a device, by their identities.
struct KnownAddresses {
  std::mutex mutex;
  std::unordered_map<uint64_t, void *> by_identity;
};

/// For one device, which must have native kernels. Any thread may use it.
class NativeKernels {
public:
  explicit NativeKernels(const Driver &driver)
      : known_(driver.is_pocl ? std::make_shared<KnownAddresses>() : nullptr) {}

  /// Enqueues `function` as a launch of `kernel`.
  void enqueue(const kb_kernel &kernel, const kb_launch &how, std::span<const kb_arg> buffers,
               HostFunction function) const;

private:
  std::shared_ptr<KnownAddresses> known_; ///< Null if the driver keeps the order of buffers.
};

} // namespace kernelbind::builtins
