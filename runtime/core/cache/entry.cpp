#include "core/cache/entry.hpp"

#include <endian.h>

#include <type_traits>

namespace kernelbind::cache {
namespace {

/// Numbers are little-endian. The payload follows.
struct Header {
  std::array<char, 8> magic = {'k', 'b', 'c', 'a', 'c', 'h', 'e', '\n'};
  std::uint32_t version = htole32(entry_version);
  std::uint32_t reserved = 0;
  std::uint64_t payload_size = 0;
  Digest key{};
  Digest checksum{};

  bool operator==(const Header &) const = default;
};
static_assert(sizeof(Header) == 88 && std::has_unique_object_representations_v<Header>);

Digest checksum(std::span<const unsigned char> payload) {
  return Hasher().add(payload.data(), payload.size()).digest();
}

} // namespace

std::uint64_t entry_size(std::uint64_t payload_size) { return sizeof(Header) + payload_size; }

bool write_entry(const Descriptor &file, const Digest &key,
                 std::span<const unsigned char> payload) {
  const Header header{
      .payload_size = htole64(payload.size()), .key = key, .checksum = checksum(payload)};
  return file.write_at(0, &header, sizeof header) &&
         file.write_at(sizeof header, payload.data(), payload.size());
}

std::optional<std::vector<unsigned char>> read_entry(const Descriptor &file, std::uint64_t size,
                                                     const Digest &key) {
  Header header;
  if (size < sizeof header || !file.read_at(0, &header, sizeof header))
    return std::nullopt;
  size -= sizeof header;
  if (header != Header{.payload_size = htole64(size), .key = key, .checksum = header.checksum})
    return std::nullopt;
  std::vector<unsigned char> payload(size);
  if (!file.read_at(sizeof header, payload.data(), payload.size()) ||
      checksum(payload) != header.checksum)
    return std::nullopt;
  return payload;
}

} // namespace kernelbind::cache
