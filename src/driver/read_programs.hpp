// Kernel files to programs. read_programs and link_sources parse in parallel, print the compiler's
// messages in the order of the files, and then throw ParseError if there was an error.
#pragma once

#include "frontend/parse.hpp"

namespace kernelbind::driver {

struct Variant {
  std::string name;
  std::vector<std::string> macros; ///< `T=float`
};

struct ReadSettings {
  frontend::Request common; ///< For all files, so without a path.
  std::vector<Variant> variants;
  bool concatenates = false; ///< The files are one program, which is named after the last.
  bool is_checked = false;   ///< Whether modules get the checks of checked.hpp.
  /// For a build system that gives the same --export and --require to each file in turn.
  bool allows_unused = false;

  /// The same for files that hold only functions.
  ReadSettings without_kernels() const;
};

/// Parses in parallel, and prints nothing.
std::vector<frontend::Result> parse_all(const std::vector<frontend::Request> &requests);

/// A program for each file and variant, file by file. Concatenated files count as one.
std::vector<ir::Program> read_programs(const std::vector<std::string> &files,
                                       const ReadSettings &settings);

/// Throws for an --export or a --require that has no effect on any of the programs.
void check_names_are_used(const std::vector<ir::Program> &programs, const ReadSettings &settings);

/// By its ending, as opposed to an object or a library.
bool is_source_file(const std::string &path);

/// Adds the sources among `links` to each program, parsed under that program's variant.
std::vector<ir::Program> link_sources(std::vector<ir::Program> programs,
                                      std::vector<std::string> links, const ReadSettings &settings);

} // namespace kernelbind::driver
