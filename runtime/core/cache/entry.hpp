// The format of one entry's file.
#pragma once

#include "core/cache/digest.hpp"
#include "core/descriptor.hpp"

#include <optional>
#include <span>
#include <vector>

namespace kernelbind::cache {

using core::Descriptor;

/// Part of a file's name too, so that releases with different formats can share a folder.
constexpr std::uint32_t entry_version = 1;

std::uint64_t entry_size(std::uint64_t payload_size);

/// Returns false with errno set.
bool write_entry(const Descriptor &file, const Digest &key, std::span<const unsigned char> payload);

/// The payload, if the `size` bytes of `file` are exactly what write_entry wrote for `key`.
std::optional<std::vector<unsigned char>> read_entry(const Descriptor &file, std::uint64_t size,
                                                     const Digest &key);

} // namespace kernelbind::cache
