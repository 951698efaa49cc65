// Writing files so that a build never sees half of one, and a user never loses one.
#pragma once

#include "ir/module.hpp"
#include "os/limits.hpp"

#include <span>

namespace kernelbind::driver {

struct Output {
  std::string path;
  std::string content;
  /// Whether a file that is there already was written by kernelbind, and so may be replaced.
  bool (*is_ours)(std::string_view content);
  std::shared_ptr<const std::string> large_content = {}; ///< If not null, it stands for `content`.

  std::string_view bytes() const { return large_content ? *large_content : content; }
};

/// For Output::is_ours.
bool is_generated_source(std::string_view content);
bool is_generated_depfile(std::string_view content);
inline bool always(std::string_view) { return true; }
inline bool never(std::string_view) { return false; }

/// The limit on the time that making the text of these programs may take.
os::TimeLimit limit_rendering(std::span<const ir::Program> programs);

/// The text of the depfile at `path`. For each input whose name Make, Ninja or CMake would misread,
/// it makes a symbolic link beside that file, and lists the link. Throws std::runtime_error for a
/// path that the format cannot hold.
std::string depfile_text(const std::string &path, const std::vector<std::string> &targets,
                         const std::vector<std::string> &inputs);

/// Makes the folders that are missing. A file that already has its content is not touched. Throws
/// std::runtime_error, before any file is replaced, if one of them cannot be written.
/// Removes what a killed run left in those folders.
void write_outputs(const std::vector<Output> &outputs);

} // namespace kernelbind::driver
