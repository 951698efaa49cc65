// The last resort against input that makes Clang take memory in one step, between the checks that
// a parse makes itself. `{[1 << 30] = 1}` asks for a table of 8 GiB.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <string>

namespace kernelbind::tool {

/// Waits for `work`. If the process grows by more than `bytes` meanwhile, prints `message` and
/// exits with status 1, since a thread cannot be stopped.
void wait_within_memory(const std::future<void> &work, std::size_t bytes,
                        const std::function<std::string()> &message);

} // namespace kernelbind::tool
