// Where the files of a program are in its one text, so that the runtime can put others there.
#pragma once

#include <string>

namespace kernelbind::ir {

/// As kb_source_part, but its offsets do not count what was put ahead of the first file.
struct SourcePart {
  enum Kind { Copy, StandIn, DriverInclude, HasInclude };
  Kind kind = StandIn;
  std::size_t begin = 0, end = 0;
  std::string file, header, operand;
};

} // namespace kernelbind::ir
