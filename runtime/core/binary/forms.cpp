#include "core/binary/forms.hpp"

#include "core/binary/match.hpp"
#include "support/error.hpp"
#include "support/immortal.hpp"

#include <map>

namespace kernelbind::binary {
namespace {

/// By the original's address and checksum: another library may be loaded at that address.
using SharedCopies = std::map<std::pair<const char *, std::string>, std::weak_ptr<const void>>;

/// One copy of a joined binary, for all of its members that are waiting to be built.
Bytes shared_copy(std::string_view container) {
  const Locked<SharedCopies> copies;
  std::erase_if(*copies, [](const auto &entry) { return entry.second.expired(); });
  auto &known = (*copies)[{container.data(), std::string(recorded_checksum(container))}];
  auto copy = std::static_pointer_cast<const std::string>(known.lock());
  if (!copy)
    known = copy = std::make_shared<const std::string>(container);
  return {*copy, copy};
}

/// A bitstream is large, so only those for the device are copied.
Candidate candidate_of(const kb_binary &row, const DeviceFacts &device) {
  Candidate candidate{
      row.file, row.bytes != nullptr, (row.flags & KB_BINARY_RECORDED) != 0, {}, {}};
  if (!candidate.is_embedded)
    return candidate;
  const std::string_view bytes(static_cast<const char *>(row.bytes), row.size);
  try {
    const Contents contents = read_binary(bytes, candidate.is_container);
    verify_meant_for(contents, device);
    candidate.bytes = contents.record.member_digests.empty() ? copy_of(bytes) : shared_copy(bytes);
  } catch (const UnusableBinary &error) {
    candidate.mismatch = error.what();
  }
  return candidate;
}

} // namespace

Forms::Forms(const kb_program &program, const std::string &prologue, const DeviceFacts &device)
    : has_source(program.source != nullptr),
      is_library((program.extension->flags & KB_PROGRAM_LIBRARY) != 0) {
  const kb_program_extension &table = *program.extension;
  std::string_view digests = table.source_digest;
  source_digest = take_until(digests, ' ');
  for (const kb_interface &row : std::span(table.interfaces, table.interface_count)) {
    kernels.push_back({row.kernel, row.digest, row.parameters});
    parameter_counts.push_back(row.parameter_count);
  }
  for (const kb_binary &row : std::span(table.binaries, table.binary_count)) {
    Candidate candidate = candidate_of(row, device);
    candidate.linked_digest = take_until(digests, '/');
    candidate.flags_digest = take_until(digests, ' ');
    (row.flags & KB_BINARY_OBJECT ? objects : binaries).push_back(std::move(candidate));
  }
  for (const kb_linked_source &row : std::span(table.sources, table.source_count))
    sources.push_back(
        {row.file, concat(prologue, "#line 1\n", joined(strings_of(row.source), ""))});
}

} // namespace kernelbind::binary
