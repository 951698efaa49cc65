// The file in which kernelbind keeps a device binary, with a record of what it is. The command
// writes it and the runtime reads it. Numbers are little-endian.
//
//    0  magic, 8 bytes          16  size of the payload, 8 bytes
//    8  version, 4 bytes        24  BLAKE2b-256 of all that follows, 32 bytes
//   12  size of the record      56  the record, then the payload
//
// The record is text, "key value" on each line. A reader passes over keys that it does not know.
#pragma once

#include "formats/record.hpp"

#include <span>

namespace kernelbind::binary {

inline constexpr std::string_view container_extension = ".kbin";

struct Contents {
  Record record;
  std::string_view payload;
  bool is_foreign = false; ///< not a container, so the record holds what its format tells
};

/// All that goes ahead of the payload.
std::string container_header(const Record &record, std::string_view payload);

/// Whether the file is a container, or was one before it was damaged.
bool is_container(std::string_view name, std::string_view bytes);

/// Reads a container or a foreign binary, but not all of it. Throws UnusableBinary.
Contents read_binary(std::string_view bytes, bool container);

/// What the header of a container says, which tells it from any other.
std::string_view recorded_checksum(std::string_view bytes);

/// Whether the binary is of that source, alone or joined with others.
bool is_built_from(const Record &record, std::string_view source_digest);

/// Throws UnusableBinary unless a container has its checksum.
void verify_checksum(std::string_view bytes);

/// Throws UnusableBinary unless the record is of these kernels and this source.
void verify_current(const Record &record, std::span<const KernelInterface> kernels,
                    std::string_view source_digest);

/// Throws UnusableBinary if the record is of other objects or flags. A digest that is empty on
/// either side is not compared.
void verify_inputs(const Record &record, std::string_view linked_digest,
                   std::string_view flags_digest);

} // namespace kernelbind::binary
