// What a binary is made for, and the user's settings for the tools that make it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::offline {

struct Target {
  std::string kind;     ///< One of binary::target.
  std::string selector; ///< For `device`, as in KERNELBIND_DEVICE.

  /// Nothing unless `text` is one of the targets.
  static std::optional<Target> parse(std::string_view text);

  /// Part of a file's name: `spirv`, `device-fpga`.
  std::string slug() const;
  bool is_fpga() const;
  bool operator==(const Target &) const = default;
};

inline constexpr std::string_view tool_names[] = {"aoc",       "v++",         "llvm-spirv",
                                                  "ptx-clang", "spirv-clang", "libclc"};

/// What a flag can be for: a target, or one of the two stages of v++.
inline constexpr std::string_view flag_scopes[] = {
    "spirv", "ptx", "intel-fpga", "xilinx", "xilinx-compile", "xilinx-link"};

struct Settings {
  std::optional<std::string> board;    ///< aoc
  std::optional<std::string> platform; ///< v++
  /// By `KERNEL.PARAMETER`. The empty key is for all the others.
  std::map<std::string, std::string> banks;
  std::map<std::string, unsigned> compute_units;          ///< By kernel.
  std::vector<std::pair<std::string, std::string>> flags; ///< A scope and a flag, in order.
  std::map<std::string, std::string> tools;               ///< Paths, by one of tool_names.
  bool hides_source = false;
  bool dry_run = false;
};

} // namespace kernelbind::offline
