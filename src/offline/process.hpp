// Running an outside tool. There is never a shell between kernelbind and the tool.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kernelbind::offline {

/// The absolute path of a program: `name` itself if it has a folder, else as found on PATH.
std::optional<std::string> find_program(const std::string &name);

/// Runs a program in `folder`, with this process's output as its own, and says each minute that it
/// is still running. Returns what went wrong, or nothing.
std::optional<std::string> run_program(const std::string &path, std::vector<std::string> words,
                                       const std::filesystem::path &folder);

/// For people: the words as they would be typed.
std::string quoted_command(const std::vector<std::string> &words);

} // namespace kernelbind::offline
