// metaCL's command line, as data.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kernelbind::metacl {

/// What the generated wrappers do.
struct Style {
  bool split_wrappers = false;
  bool cuda_grid_block = false;
  bool inline_error_check = true;
};

struct Options {
  bool help = false;
  bool version = false;
  bool writes_shim = true;
  Style style;
  std::vector<std::string> files;
  std::string unified_name;
  std::string build_path;
  std::vector<std::string> flags_before;
  std::vector<std::string> flags_after;
  /// What follows `--`. Without one, the flags are in a compilation database.
  std::optional<std::vector<std::string>> flags;
};

/// Throws tool::UsageError.
Options parse_arguments(std::span<const char *const> arguments);

std::string help_text();

} // namespace kernelbind::metacl
