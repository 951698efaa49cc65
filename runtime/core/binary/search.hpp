// Finding the binaries that are not embedded.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::binary {

/// KERNELBIND_BINARY_PATH, the folders of kb_add_binary_dir(), then the executable's.
std::vector<std::string> search_folders();

/// Bytes, and what keeps them in memory.
struct Bytes {
  std::string_view view;
  std::shared_ptr<const void> owner;
};

Bytes copy_of(std::string_view bytes);

/// Has no owner if there is no such file. Throws UnusableBinary if there is one that cannot be
/// read.
Bytes map_file(const std::string &path);

} // namespace kernelbind::binary
