// Numbers as OpenCL C that means exactly them, and that is safe wherever a macro is expanded.
#pragma once

#include <cstdint>
#include <string>

namespace kernelbind {

/// An integer has a suffix only if it needs one, so that `float##WIDTH` works.
std::string literal_of(int64_t value);
std::string literal_of(uint64_t value);
std::string literal_of(float value);
std::string literal_of(double value);

} // namespace kernelbind
