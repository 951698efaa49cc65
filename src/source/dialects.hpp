// Vendors' syntax that no macro can stand in for, rewritten for the parse alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::source {

struct DialectText {
  /// As long as the original, line for line. Empty if nothing had to change. `channel` has become
  /// `__kb_ch`, or `__kb_cp` in a parameter, and a program-scope `pipe` has become `__kp`.
  std::string rewritten;
  /// Where the text shows each dialect.
  std::vector<std::size_t> intel_marks;
  std::vector<std::size_t> xilinx_marks;
  bool declares_pipes = false;
};

DialectText rewrite_dialects(std::string_view text);

} // namespace kernelbind::source
