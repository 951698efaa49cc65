// The outliner is a program of its own, so that the generator links no code generation.
#pragma once

#include "sycl/outline.hpp"

#include <filesystem>
#include <optional>

namespace kernelbind::sycl {

/// `stem` is the path of the files to be made, less their endings. `flags` are those of the host's
/// compiler. Returns nothing if the source has errors, which have been printed. Throws
/// std::runtime_error if the outliner cannot run.
std::optional<Outline> run_outliner(const std::string &source, const std::filesystem::path &stem,
                                    std::vector<std::string> flags);

/// `source` is a whole program in C++ for OpenCL, and `flags` are Clang's. Throws as above.
Printed run_printer(const std::string &source, const std::vector<std::string> &flags);

/// The flags in a file that has one on each line. A line that starts with `SHELL:` is split into
/// words, as CMake splits such an option.
std::vector<std::string> read_flags(const std::string &path);

} // namespace kernelbind::sycl
