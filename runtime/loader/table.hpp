// The OpenCL loader's functions, looked up at first use.
#pragma once

namespace kernelbind::loader {

enum class Function {
#define KB_FUNCTION(name, count) name,
#include "loader/functions.inc"
#undef KB_FUNCTION
};

/// Opens the loader and fills the table, unless that is done. Throws an Error with the status
/// CL_PLATFORM_NOT_FOUND_KHR if there is no loader, and the next call tries again.
void open();

/// Null if there is no loader, or if it is older than the function.
void *address_of(Function function) noexcept;

} // namespace kernelbind::loader
