// The `//@ key: value` lines of a registry's file.
#pragma once

#include "builtins/format/text.hpp"

namespace kernelbind::format {

struct Directive {
  std::string place; ///< `FILE:LINE`, as #line directives have it.
  std::string key;
  std::string value; ///< With the lines that continue it.
};

std::vector<Directive> read_directives(std::string_view text);

/// A short text from which read_directives() gives the same.
std::string write_directives(const std::vector<Directive> &directives);

} // namespace kernelbind::format
