// Whole files. Failures throw std::runtime_error, with the path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kernelbind::support {

std::string read_file(const std::filesystem::path &path);
void write_file(const std::filesystem::path &path, std::string_view bytes);

/// Finds `folder`/kernelbind/`name`, where `folder` is relative to the running program's own. In a
/// build tree it is `build_folder` instead. If it is missing, the error ends with `remedy`.
std::filesystem::path installed_path(std::string_view folder, std::string_view build_folder,
                                     std::string_view name, std::string_view remedy);

} // namespace kernelbind::support
