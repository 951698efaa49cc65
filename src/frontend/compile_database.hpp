// A file's flags from compile_commands.json or compile_flags.txt, as a Clang tool finds them.
#pragma once

#include <string>
#include <vector>

namespace kernelbind::frontend {

/// The flags of the command that compiles `file`, without its input and outputs, and with paths
/// that are good in any working folder. Searches `build_path`, or else the file's folder, and then
/// their parents. Throws if a database cannot be read, or if a `build_path` leads to no command.
std::vector<std::string> recorded_flags(const std::string &file, const std::string &build_path);

} // namespace kernelbind::frontend
