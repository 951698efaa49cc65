// A module's formulas as numbers and names: kb_module_extension.bounds and bounds_names.
//
// The first number is the format's version. Each kernel that has formulas then has
//
//   the counts of its terms, accesses and arrays
//   each term:    op + 64 * wraps + 128 * is_signed + 256 * bits, and the operands that it uses
//   each access:  2 * target + is_write, offset, guard, bytes, line, the file's name
//   each array:   its name, bytes, element_bytes
#pragma once

#include "formats/bounds/formula.hpp"

#include <map>

namespace kernelbind::bounds {

inline constexpr std::uint32_t format_version = 1;

class TableWriter {
public:
  /// Where the formulas start in numbers(), or zero if they have no access.
  std::uint32_t add(const Formulas &formulas);

  const std::vector<std::uint32_t> &numbers() const { return numbers_; }
  const std::vector<std::string> &names() const { return names_; }

private:
  std::uint32_t name(const std::string &text);

  std::vector<std::uint32_t> numbers_{format_version};
  std::vector<std::string> names_;
  std::map<std::string, std::uint32_t> name_indices_;
};

/// Empty if `start` is zero, or the table is of a later version.
Formulas read_table(const std::uint32_t *numbers, const char *const *names, std::uint32_t start);

} // namespace kernelbind::bounds
