#include "support/files.hpp"

#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>

#include <fstream>

namespace kernelbind::support {

namespace fs = std::filesystem;

std::string read_file(const fs::path &path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  std::string bytes(error ? 0 : size, '\0');
  if (!error && !std::ifstream(path, std::ios::binary)
                     .read(bytes.data(), static_cast<std::streamsize>(bytes.size())))
    error.assign(errno, std::generic_category());
  if (error)
    throw std::runtime_error(fmt::format("cannot read '{}': {}", path.string(), error.message()));
  return bytes;
}

void write_file(const fs::path &path, std::string_view bytes) {
  std::ofstream out(path, std::ios::binary);
  if (!out.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush())
    throw std::system_error(errno, std::generic_category(), "cannot write '" + path.string() + "'");
}

fs::path installed_path(std::string_view folder, std::string_view build_folder,
                        std::string_view name, std::string_view remedy) {
  const fs::path program = fs::path(llvm::sys::fs::getMainExecutable("", nullptr)).parent_path();
  for (const std::string_view place : {folder, build_folder})
    if (const fs::path path = program / place / "kernelbind" / name; fs::exists(path))
      return fs::canonical(path);
  const fs::path missing = (program / folder / "kernelbind" / name).lexically_normal();
  throw std::runtime_error(fmt::format("{} is missing: {}", missing.string(), remedy));
}

} // namespace kernelbind::support
