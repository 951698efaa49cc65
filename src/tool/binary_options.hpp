// The options that make and take device binaries. Members throw UsageError.
#pragma once

#include "ir/module.hpp"
#include "offline/target.hpp"

#include <span>

namespace kernelbind::tool {

struct BinaryOptions {
  std::vector<offline::Target> targets;
  std::vector<std::string> files;
  std::vector<std::string> links;
  offline::Settings settings;
  std::optional<std::string> folder;
  bool embed = true;
  bool makes_object = false;
  bool raw = false;

  void add_target(const std::string &text);
  void add_flag(const std::string &text);
  void set_bank(const std::string &text);
  void set_compute_units(const std::string &text);
  void set_tool(const std::string &text);

  /// Refuses what no target would use, and a target that lacks what it needs.
  void check() const;
  /// Refuses a bank or a number of compute units for what none of the programs has.
  void check_names(std::span<ir::Program *const> programs) const;
};

} // namespace kernelbind::tool
