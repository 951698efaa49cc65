// The user's compiler flags, sorted by who must see them.
#pragma once

#include "frontend/input/files.hpp"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace kernelbind::frontend {

/// For Clang. Where a file asks for a vendor's extensions, its portable branch is the one to read.
inline constexpr const char *without_vendor_extensions =
    "-cl-ext=-cl_amd_media_ops,-cl_amd_media_ops2,-cl_intel_subgroups,"
    "-cl_intel_subgroups_short,-cl_intel_device_side_avc_motion_estimation";

struct Flags {
  SearchPath search_path;
  std::vector<std::string> preincludes;
  /// As `clang -cc1` spells them.
  std::vector<std::string> for_parser;
  /// The flags that every build of the program repeats.
  std::vector<std::string> for_driver;
  /// For each macro of --require, the -D that only the parse sees.
  std::map<std::string, std::string> samples;
  /// Macros of the device that -U removes. Drivers have no such flag.
  std::vector<std::string> undefined;
  /// All names that -U is given.
  std::vector<std::string> unset;
  std::string standard = "CL1.2"; ///< The value of -cl-std.
  int language_version = 120;
  bool chooses_warnings = false; ///< A flag such as -Wall is given.
  bool hides_warnings = false;
  /// Set if a flag is unknown, or would make the parse differ from the driver's.
  std::string problem;

  bool is_cpp() const { return standard.starts_with("CLC++"); }
};

/// `samples` are the values of --require, as `TILE=16`.
Flags sort_flags(const std::vector<std::string> &words,
                 const std::vector<std::string> &samples = {});

/// For the flags of --options-for. Only `for_driver`, which keeps each -U, and `problem` count.
Flags sort_device_flags(const std::vector<std::string> &words);

/// Whole flags, less each -D, -U and -cl-std that a later one overrides.
std::vector<std::string> merge_flags(const std::vector<std::string> &flags);

/// The macros that whole flags define or undefine.
std::set<std::string> macros_in(const std::vector<std::string> &flags);

/// What to do with a word that is no option of a command which reads kernels. May be empty.
std::string advise_on_option(const std::string &word);

} // namespace kernelbind::frontend
