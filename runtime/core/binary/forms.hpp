// What a program has besides its own source, copied out of the tables for one device.
#pragma once

#include "core/binary/search.hpp"
#include "core/device/device.hpp"

#include "formats/container.hpp"
#include <kernelbind/abi.h>

namespace kernelbind::binary {

struct Candidate {
  std::string name;
  bool is_embedded = false;
  bool is_container = false;
  Bytes bytes;          ///< of an embedded one that is for the device
  std::string mismatch; ///< why an embedded one is not for the device
  /// What its record must have, or empty.
  std::string linked_digest = {}, flags_digest = {};
};

struct LinkedSource {
  std::string file;
  std::string text; ///< with the macros ahead of it
};

struct Forms {
  /// `program` must have an extension. `prologue` goes ahead of each linked source.
  Forms(const kb_program &program, const std::string &prologue, const DeviceFacts &device);

  bool has_source;
  bool is_library;
  std::string source_digest;
  std::vector<KernelInterface> kernels;
  std::vector<cl_uint> parameter_counts; ///< of each of the kernels
  std::vector<Candidate> binaries;
  std::vector<Candidate> objects;
  std::vector<LinkedSource> sources;
};

} // namespace kernelbind::binary
