// What only the generator needs of the system, beside limits.hpp.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kernelbind::os {

/// Runs the program at the path `words[0]` in `folder` and waits for it. There is no shell between.
/// It has no input, and writes to this process's output. Returns what went wrong, as in "failed
/// with status 2", or nothing.
std::optional<std::string> run_program(std::vector<std::string> words,
                                       const std::filesystem::path &folder);

/// Sets a variable of this process's environment.
void set_variable(const char *name, const char *value);

/// Makes the allocator keep freed memory, which would otherwise be faulted in again page by page.
void keep_freed_memory();

/// Makes all threads allocate from one heap, so that each can use what another has freed. They then
/// take turns at it. Call it before any thread starts.
void share_one_heap();

} // namespace kernelbind::os
