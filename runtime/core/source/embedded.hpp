// A source as the generator embedded it, copied out of the tables.
#pragma once

#include <kernelbind/abi.h>

#include <string>
#include <vector>

namespace kernelbind::source {

/// As kb_source_part.
struct Part {
  uint32_t kind;
  size_t begin, end;
  std::string file, header, operand;

  bool is_included() const { return !header.empty() && kind != KB_SOURCE_DRIVER_INCLUDE; }
};

struct Embedded {
  std::string text;
  std::vector<Part> parts; ///< by `begin`, so a file comes before the parts in it
};

} // namespace kernelbind::source
