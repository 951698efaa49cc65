#include "offline/files.hpp"

#include "formats/container.hpp"

#include <fmt/format.h>

#include <fstream>

namespace kernelbind::offline {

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

Object Object::read(const std::string &path) {
  Object object{path, std::make_shared<const std::string>(read_file(path)), "", false};
  object.is_recorded = binary::is_container(path, *object.bytes);
  if (!object.is_recorded) {
    const fs::path ending = fs::path(path).extension();
    object.target = ending == ".xo"                            ? binary::target::xilinx
                    : ending == ".aoclib" || ending == ".aoco" ? binary::target::intel_fpga
                                                               : binary::target::device;
    return object;
  }
  try {
    const binary::Record record = binary::read_binary(*object.bytes, true).record;
    binary::verify_checksum(*object.bytes);
    if (!record.is_object)
      throw binary::Unfit("is a whole program, which cannot be linked; compile it with --object");
    object.target = record.target;
  } catch (const binary::Unfit &unfit) {
    throw std::runtime_error(fmt::format("'{}' {}", path, unfit.what()));
  }
  return object;
}

std::string_view Object::payload() const {
  return is_recorded ? binary::read_binary(*bytes, true).payload : std::string_view(*bytes);
}

} // namespace kernelbind::offline
