// The `//@ key: value` lines of a registry's file.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace kernelbind::format {

/// A fault in a registry's file, or in the value of one of its expressions.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Directive {
  std::string place; ///< `FILE:LINE`, as #line directives have it.
  std::string key;
  std::string value; ///< With the lines that continue it.
};

/// Throws Error for a `//@` line that has no key.
std::vector<Directive> read_directives(std::string_view text);

/// The directives alone, as text that read_directives() reads back with the same places.
std::string write_directives(const std::vector<Directive> &directives);

} // namespace kernelbind::format
