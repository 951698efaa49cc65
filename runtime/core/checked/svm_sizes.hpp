// The shared virtual memory that the runtime has allocated. OpenCL cannot be asked for its size.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace kernelbind::reports {

void note_svm(const void *data, size_t size);
void forget_svm(const void *data);

/// The allocation that `pointer` points into, or just past.
std::optional<std::span<const std::byte>> find_svm(const void *pointer);

} // namespace kernelbind::reports
