// The user's compiler flags, sorted by who must see them.
#pragma once

#include "source/files.hpp"

#include <string>
#include <vector>

namespace kernelbind::source {

struct Flags {
  SearchPath search_path;
  std::vector<std::string> preincludes;
  /// As `clang -cc1` spells them.
  std::vector<std::string> for_parser;
  /// The flags that every build of the program repeats.
  std::vector<std::string> for_driver;
  /// Macros of the device that -U removes. Drivers have no such flag.
  std::vector<std::string> undefined;
  int language_version = 120;
  bool chooses_warnings = false;
  bool hides_warnings = false;
};

/// Throws Refusal for a flag that is unknown, or that would set the parse apart from the driver's.
Flags sort_flags(const std::vector<std::string> &words);

/// What to do with a word that is no option of a command which reads kernels. May be empty.
std::string advise_on_option(const std::string &word);

} // namespace kernelbind::source
