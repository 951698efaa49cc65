// Loading a binary that several programs share, or one that takes the place of another.
#pragma once

#include "core/program/build_inputs.hpp"

#include <functional>
#include <mutex>

namespace kernelbind {

/// The one loaded copy of a joined binary on a device, which lasts while any member uses it.
class JoinedBinary {
public:
  static std::shared_ptr<JoinedBinary> find(cl_context context, cl_device_id device,
                                            std::string_view container);

  /// Whether a container with this one's checksum has been verified and loaded.
  bool is_loaded();

  /// Calls `load` unless it is loaded. Other callers wait for that.
  std::shared_ptr<const Program> get(const std::function<Program()> &load);

private:
  std::mutex mutex_;
  std::weak_ptr<const Program> program_;
};

/// For a device that holds one program: drives the last one out, and sets the tenancy and the
/// handle of `program`. Throws, and says what may be in the way, if the driver refuses.
void replace_program(Program &program, const binary::Contents &contents, cl_context context,
                     const DeviceFacts &device);

} // namespace kernelbind
