// The sizes of a launch, checked against what its kernel demands.
#pragma once

#include "core/device/device.hpp"

#include <kernelbind/abi.h>

namespace kernelbind {

struct Geometry {
  kb_range global, local, offset;
};

inline const size_t *sizes_of(const kb_range &range) {
  return range.dimensions ? range.size : nullptr;
}

/// Whether the range has one to three dimensions, and work-items in each.
inline bool is_populated(const kb_range &range) {
  if (range.size[0] == 0) [[unlikely]]
    return false;
  if (range.dimensions == 1) [[likely]]
    return true;
  return range.size[1] != 0 &&
         (range.dimensions == 2 || (range.dimensions == 3 && range.size[2] != 0));
}

/// Whether the driver may be handed these sizes as they are.
[[gnu::always_inline]] inline bool are_ordinary(const kb_range &global, const kb_range &local) {
  if (local.dimensions == 0) [[likely]]
    return is_populated(global);
  return local.dimensions == global.dimensions && is_populated(global) && is_populated(local);
}

class GeometryRules {
public:
  /// The required size is asked of `built`, since options may have changed it. An `offline` one
  /// had none, and may not know its required size: Clang's PTX does not.
  GeometryRules(const kb_kernel &kernel, cl_kernel built, cl_device_id device, bool offline);

  /// Whether the kernel takes any sizes that the driver does.
  bool is_free() const { return free_; }

  size_t most_group_items() const { return device_items_; }

  /// Fills in the defaults, rounds up if asked to, and throws if the sizes are not allowed. The
  /// global size may be empty.
  Geometry resolve(const kb_launch &how) const;

private:
  void round_up(Geometry &geometry) const;
  void apply_required_size(Geometry &geometry) const;
  void apply_maximum(Geometry &geometry) const;

  kb_group_limits limits_{};
  size_t device_items_; ///< the most work-items that the device runs in a group of this kernel
  uint32_t flags_;
  bool free_;
};

/// The message for a launch that the driver refused with `status`, with the reason if that is in
/// the sizes.
std::string describe_refusal(cl_int status, const Geometry &geometry, cl_kernel built,
                             const DeviceFacts &device);

} // namespace kernelbind
