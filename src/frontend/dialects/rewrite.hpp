// Finds the dialects that a text uses, and rewrites the FPGA vendors' syntax that a macro cannot
// turn into OpenCL C. Only the parse sees the result.
#pragma once

#include "ir/module.hpp"

#include <map>
#include <string>
#include <vector>

namespace kernelbind::frontend {

struct DialectText {
  /// As long as the original, line for line. Empty if nothing had to change. `channel` has become
  /// `__kb_ch`, or `__kb_cp` in a parameter, and a program-scope `pipe` has become `__kp`.
  std::string rewritten;
  /// The offsets at which the text shows each dialect.
  std::map<ir::Dialect, std::vector<std::size_t>> marks;
  bool declares_pipes = false;
};

DialectText rewrite_dialects(const std::string &text);

} // namespace kernelbind::frontend
