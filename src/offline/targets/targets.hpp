// The kinds of target. Each is defined in a file of this folder and listed here. The command line,
// its help and its completions are made from this list.
#pragma once

#include "offline/plan/plan.hpp"

namespace kernelbind::offline {

/// Each list has spaces between its words.
struct TargetKind {
  std::string_view name;                ///< One of binary::target.
  std::string_view tools = {};          ///< The names for --tool.
  std::string_view flag_scopes = {};    ///< The names for --target-flag.
  std::string_view object_endings = {}; ///< Of the vendor's own files for --link.
  /// The kind of all the devices that take its binaries, and a part of their platform's name.
  std::string_view device_kind = {}, platform = {};
  /// Null for `device`, which build_with_driver() serves.
  Plan (*plan)(const Job &job) = nullptr;
  /// Whether the work folder is kept, so that a step runs again only if its inputs change.
  bool is_slow = false;
  /// Whether a module's built-ins make one binary, as its devices hold one at a time.
  bool joins_builtins = false;
  /// Lines that define the compiler's own macros, under which the kernels are parsed again to see
  /// that they still match their wrappers. Nothing if the plan compiles checks of that.
  std::optional<std::string> (*own_macros)(const Job &job) = nullptr;
  /// If not null, it throws for a binary that cannot run.
  void (*check_binary)(const Job &job, std::string_view code) = nullptr;
  /// If not null, it adds what the runtime needs to match the binary with a device.
  void (*complete_record)(const Job &job, binary::Record &record) = nullptr;
};

extern const TargetKind spirv_target, ptx_target, device_target, intel_fpga_target, xilinx_target;
inline constexpr const TargetKind *target_kinds[] = {&spirv_target, &ptx_target, &device_target,
                                                     &intel_fpga_target, &xilinx_target};

/// Null if there is none of that name.
const TargetKind *find_target_kind(std::string_view name);

/// The words of one of the lists, for all kinds together.
std::vector<std::string_view> all_words(std::string_view TargetKind::*list);

/// Builds with an installed driver, returns its binary, and names the device in `record`.
std::string build_with_driver(const Job &job, binary::Record &record);

} // namespace kernelbind::offline
