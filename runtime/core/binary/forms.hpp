// What a program has besides its own source, copied out of the tables for one device.
#pragma once

#include "core/binary/search.hpp"
#include "core/device/device.hpp"
#include "core/program/options.hpp"
#include "formats/container.hpp"

namespace kernelbind::binary {

struct Candidate {
  std::string name;
  bool is_embedded = false;
  bool is_container = false;
  Bytes bytes;           ///< of an embedded one that has no objection
  std::string objection; ///< why an embedded one is not for the device
  /// What its record must have, or empty.
  std::string linked_digest = {}, flags_digest = {};
};

struct LinkedSource {
  std::string file;
  std::string text; ///< with the macros ahead of it
};

struct Forms {
  /// `program` must have an extension.
  Forms(const kb_program &program, const Options &run_time_options, const DeviceFacts &device);

  /// Whether the source is compiled and then linked, as opposed to built.
  bool links() const { return is_library || !sources.empty() || !objects.empty(); }

  bool has_source;
  bool is_library;
  bool has_other_options; ///< than those that the binaries were built with
  std::string source_digest;
  std::vector<KernelInterface> kernels;
  std::vector<cl_uint> parameter_counts; ///< of each of the kernels
  std::vector<Candidate> binaries;
  std::vector<Candidate> objects;
  std::vector<LinkedSource> sources;
};

/// Throws if the options would change a program that has no source to build them into.
void refuse_options_without_source(const kb_program &program, const Options &options);

} // namespace kernelbind::binary
