// What the parse must know of each dialect. A driver still gets the source as it was written.
#pragma once

#include "ir/module.hpp"

#include <span>
#include <string_view>
#include <vector>

namespace kernelbind::frontend {

struct DialectRules {
  ir::Dialect dialect = ir::Dialect::Standard;
  /// The files of headers/ that declare its functions, types and macros, in order.
  std::vector<std::string_view> prelude = {};
  /// Headers that come with its compiler, and that users' files may include. To the parse, each is
  /// the file of that name in headers/, or else empty.
  std::vector<std::string_view> driver_headers = {};
  /// Tokens that show the dialect without --dialect. A header is a name in <>, a literal in "".
  std::vector<std::string_view> marks = {};

  // These apply only when --dialect names it.
  bool has_fpga_syntax = false; ///< Keeps rewrite_dialects() on.
  bool is_32_bit = false;
  /// Kernels may call undeclared functions of C, and mix pointers of different address spaces.
  bool calls_c = false;
};

/// One row for each dialect. If a file has the marks of two, the first in ir::Dialect wins.
std::span<const DialectRules> dialect_table();

} // namespace kernelbind::frontend
