// The macros and types that only one vendor's driver has.
#pragma once

#include "frontend/input/files.hpp"

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::frontend {

struct VendorMacros {
  std::string_view vendor;
  std::set<std::string> macros;
};

/// For each vendor, those of its macros that the files' conditions test. A macro that the files
/// define or undefine themselves is left out, as is one in `given`.
std::vector<VendorMacros> tested_vendor_macros(const std::vector<const File *> &files,
                                               const std::set<std::string> &given);

/// Whether a pragma in any branch names Qualcomm's extension for vectors of 32 elements.
bool asks_for_wide_vectors(const File &file);

/// The typedef for such a vector, as `float32` is. Empty for any other name.
std::string wide_vector_typedef(std::string_view name);

/// Whether the name is that of a function, type or constant that drivers declare and Clang does
/// not.
bool is_vendor_name(std::string_view name);

} // namespace kernelbind::frontend
