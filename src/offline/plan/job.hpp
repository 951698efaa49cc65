// What is to be compiled, for which target, and with which of the user's settings.
#pragma once

#include "formats/container.hpp"
#include "ir/module.hpp"

#include <map>
#include <span>

namespace kernelbind::offline {

struct Target {
  std::string kind;     ///< The name of a TargetKind.
  std::string selector; ///< For `device`, as in KERNELBIND_DEVICE.

  bool operator==(const Target &) const = default;
};

struct Settings {
  std::optional<std::string> board;    ///< aoc
  std::optional<std::string> platform; ///< v++
  /// By `KERNEL.PARAMETER`. The empty key is for all the others.
  std::map<std::string, std::string> banks;
  std::map<std::string, unsigned> compute_units;          ///< By kernel.
  std::vector<std::pair<std::string, std::string>> flags; ///< A scope and a flag, in order.
  std::map<std::string, std::string> tools;               ///< Paths, by the name for --tool.
  bool hides_source = false;
  bool dry_run = false;
};

/// A file of objects or a library, named with --link.
struct Object {
  std::string path;
  std::shared_ptr<const std::string> bytes;
  /// The target whose linker takes it: from its record, else from its name.
  std::string target;
  bool is_recorded = false;

  std::string_view payload() const {
    return is_recorded ? binary::read_binary(*bytes, true).payload : std::string_view(*bytes);
  }
};

/// One program to compile for one target.
struct Job {
  const ir::Program &program;
  const Target &target;
  const Settings &settings;
  std::span<const Object> objects; ///< For any target.
  bool makes_object = false;
};

} // namespace kernelbind::offline
