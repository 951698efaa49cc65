// The frontend: the files of one program in, one ir::Program out.
#pragma once

#include "ir/module.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace kernelbind::frontend {

/// Where the user's flags come from, so that advice names only those that can be given.
enum class Caller { Kernelbind, MetaCl, Registry, Network };

struct Request {
  std::string path;
  /// Files that come before `path` in the same program, in their order.
  std::vector<std::string> earlier_paths;
  /// Compiler flags in the user's order, as Clang spells them, joined or in two words: -D, -U, -I,
  /// -include, -cl-* and any other.
  std::vector<std::string> flags;
  /// Macros that each build must be given, with the values to parse them with: `TILE=16`.
  std::vector<std::string> samples;
  std::vector<ir::DeviceOptions> device_options;
  /// Globs for the numbers that the host gets too.
  std::vector<std::string> exports;
  /// Detected from the source when absent.
  std::optional<ir::Dialect> dialect;
  /// Passes over function bodies and their errors.
  bool signatures_only = false;
  /// False for a file of functions that others link.
  bool expects_kernels = true;
  /// Whether the module may run a binary that was built with other macros than `flags` gives.
  bool has_other_builds = false;
  Caller caller = Caller::Kernelbind;
  bool colour = false;
  /// Files by path that are read in place of the disk's.
  std::map<std::string, std::string> memory_files;
};

struct Result {
  /// Absent after an error.
  std::optional<ir::Program> program;
  /// Errors, warnings and notes in a compiler's style, ready to print.
  std::string messages;
};

/// May run on several threads at once. It prints nothing, unless it ends the process at a limit on
/// time or memory (os/limits.hpp).
Result parse(const Request &request);

/// The identifiers in all branches and directives of `source`, but not in its comments or literals.
std::set<std::string> identifiers_in(const std::string &source);

} // namespace kernelbind::frontend
