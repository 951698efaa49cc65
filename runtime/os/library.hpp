// Shared libraries.
#pragma once

#include <filesystem>

namespace kernelbind::os {

extern const char *const library_extension;

/// Loads a library for good, and finds a function in it. Throws std::runtime_error with the
/// system's reason.
void *load_function(const std::filesystem::path &library, const char *name);

/// The file of the loaded library that holds `address`. Empty if that is not known.
std::filesystem::path library_holding(const void *address);

} // namespace kernelbind::os
