// Writing files so that a build never sees half of one, and a user never loses one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::tool {

struct Output {
  std::string path;
  std::string content;
  /// Whether a file that is there already was written by kernelbind, and so may be replaced.
  bool (*is_ours)(std::string_view content);
};

/// Makes the folders that are missing. A file that already has its content is not touched. Throws
/// std::runtime_error, before any file is replaced, if one of them cannot be written.
void write_outputs(const std::vector<Output> &outputs);

} // namespace kernelbind::tool
