// Shared libraries.
#pragma once

#include <filesystem>

namespace kernelbind::os {

extern const char *const library_extension;
/// The name by which the system finds the OpenCL loader.
extern const char *const opencl_loader;

/// Loads a library for good. Throws std::runtime_error with the system's reason.
void *load_library(const std::filesystem::path &library);
/// Null if the library has no such function.
void *find_function(void *library, const char *name);
/// What a call by that name would reach from this library, had it been linked. Null for nothing.
/// On Windows that is what the program exports, or else an OpenCL loader that is loaded already.
void *find_linked_function(const char *name);

/// Whether the OpenCL loader is known to lack a function that its drivers may have, as Wine's does.
bool opencl_loader_lacks(const char *function);

/// Loads a library for good, and finds a function in it. Throws std::runtime_error with the
/// system's reason.
void *load_function(const std::filesystem::path &library, const char *name);

/// The file of the loaded library that holds `address`. Empty if that is not known.
std::filesystem::path library_holding(const void *address);

} // namespace kernelbind::os
