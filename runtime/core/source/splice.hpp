// One text for the driver, from an embedded source and the files that replace parts of it.
//
// As at generation, each included file is put in place whatever branch it is in, and #line
// directives make a driver cite the files. An #include that cannot be served becomes an #error.
#pragma once

#include "core/source/files.hpp"

namespace kernelbind::source {

struct Spliced {
  std::string text;
  std::set<std::string> found_supplied; ///< the supplied files that the source names
  std::vector<std::filesystem::path> paths_read;
};

/// `fixed_macros` are those of kb_program. Throws if one of the program's own files cannot be read.
Spliced splice(Embedded embedded, const Replacements &replacements,
               std::span<const std::string> fixed_macros);

} // namespace kernelbind::source
