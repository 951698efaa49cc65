#include "formats/container.hpp"

#include "formats/foreign.hpp"
#include "support/bytes.hpp"
#include "support/digest.hpp"
#include "support/strings.hpp"

#include <algorithm>

namespace kernelbind::binary {
namespace {

// As in PNG, the first and the last bytes show a transfer in text mode.
constexpr std::string_view magic = "\x89KBIN\r\n\x1a";
constexpr std::uint32_t format_version = 1;
constexpr std::size_t checksum_offset = 24;
constexpr std::size_t record_offset = 56;
constexpr std::size_t payload_alignment = 64;

constexpr std::pair<std::string_view, std::string Record::*> text_fields[] = {
    {"target", &Record::target},        {"platform", &Record::platform},
    {"device", &Record::device},        {"driver", &Record::driver},
    {"board", &Record::board},          {"file", &Record::file},
    {"variant", &Record::variant},      {"source", &Record::source_digest},
    {"linked", &Record::linked_digest}, {"flags", &Record::flags_digest},
    {"selectors", &Record::selectors},  {"members", &Record::member_digests}};
constexpr std::pair<std::string_view, bool Record::*> switches[] = {
    {"object", &Record::is_object}, {"emulation", &Record::is_emulation}};

std::string checksum(std::string_view first, std::string_view second = "") {
  const Digest digest =
      Hasher().add(first.data(), first.size()).add(second.data(), second.size()).digest();
  return {digest.begin(), digest.end()};
}

std::string write_record(const Record &record) {
  std::string text;
  const auto line = [&](std::string_view key, std::string value) {
    std::ranges::replace(value, '\n', ' ');
    text.append(key).append(" ").append(value).append("\n");
  };
  for (const auto &[key, member] : text_fields)
    if (!(record.*member).empty())
      line(key, record.*member);
  for (const auto &[key, member] : switches)
    if (record.*member)
      line(key, "yes");
  for (const KernelInterface &kernel : record.kernels)
    line("kernel", kernel.name + ' ' + kernel.digest + ' ' + kernel.parameters);
  while ((record_offset + text.size()) % payload_alignment != 0)
    text += '\n';
  return text;
}

Record read_record(std::string_view text) {
  Record record;
  while (!text.empty()) {
    std::string_view value = take_until(text, '\n');
    const std::string_view key = take_until(value, ' ');
    for (const auto &[name, member] : text_fields)
      if (key == name)
        record.*member = value;
    for (const auto &[name, member] : switches)
      if (key == name)
        record.*member = value == "yes";
    if (key == "kernel")
      record.kernels.push_back({std::string(take_until(value, ' ')),
                                std::string(take_until(value, ' ')), std::string(value)});
  }
  return record;
}

} // namespace

std::string container_header(const Record &record, std::string_view payload) {
  const std::string text = write_record(record);
  return concat(magic, bytes_of(format_version, 4), bytes_of(text.size(), 4),
                bytes_of(payload.size(), 8), checksum(text, payload), text);
}

bool is_container(std::string_view name, std::string_view bytes) {
  std::size_t differences = 0;
  for (std::size_t i = 0; i < std::min(bytes.size(), magic.size()); ++i)
    differences += bytes[i] != magic[i];
  return name.ends_with(container_extension) ||
         (!bytes.empty() && differences * 2 < std::min(bytes.size(), magic.size()));
}

Contents read_binary(std::string_view bytes, bool container) {
  if (bytes.empty())
    throw UnusableBinary("is damaged: it is empty");
  if (!container)
    return {identify_foreign(bytes), bytes, true};
  if (bytes.size() < record_offset)
    throw UnusableBinary("is damaged: it is cut short");
  if (!bytes.starts_with(magic))
    throw UnusableBinary("is damaged: it does not begin as kernelbind's binaries do");
  if (const std::uint64_t found = number_in(bytes.substr(8, 4)); found != format_version)
    throw UnusableBinary("has format version " + std::to_string(found) +
                         ", and this kernelbind reads " + std::to_string(format_version));
  const std::string_view body = bytes.substr(record_offset);
  const std::uint64_t record_size = number_in(bytes.substr(12, 4));
  const std::uint64_t payload_size = number_in(bytes.substr(16, 8));
  if (record_size > body.size() || payload_size > body.size() - record_size)
    throw UnusableBinary("is damaged: it is cut short");
  if (payload_size != body.size() - record_size)
    throw UnusableBinary("is damaged: it is longer than its header says");
  return {read_record(body.substr(0, record_size)), body.substr(record_size), false};
}

std::string_view recorded_checksum(std::string_view bytes) {
  return bytes.substr(checksum_offset, record_offset - checksum_offset);
}

bool is_built_from(const Record &record, std::string_view source_digest) {
  for (std::string_view members = record.member_digests; !members.empty();)
    if (take_until(members, ',') == source_digest)
      return true;
  return record.source_digest == source_digest;
}

void verify_checksum(std::string_view bytes) {
  if (bytes.size() < record_offset ||
      checksum(bytes.substr(record_offset)) != recorded_checksum(bytes))
    throw UnusableBinary("is damaged: its checksum is wrong");
}

void verify_current(const Record &record, std::span<const KernelInterface> kernels,
                    std::string_view source_digest) {
  std::string faults;
  for (const KernelInterface &wanted : kernels) {
    const auto built = std::ranges::find(record.kernels, wanted.name, &KernelInterface::name);
    if (built != record.kernels.end() && built->digest == wanted.digest)
      continue;
    faults += (faults.empty() ? "kernel '" : "; kernel '") + wanted.name + "' ";
    if (built == record.kernels.end())
      faults += "is not in it";
    else if (built->parameters != wanted.parameters)
      faults += "was built with (" + built->parameters + ") but takes (" + wanted.parameters + ')';
    else
      faults += "was built with other types behind its parameters, or other work-group attributes";
  }
  if (!faults.empty())
    throw UnusableBinary("is stale: " + faults);
  if (!is_built_from(record, source_digest))
    throw UnusableBinary("is stale: it was built from another version of " + record.file +
                         ", or with other options");
}

void verify_inputs(const Record &record, std::string_view linked_digest,
                   std::string_view flags_digest) {
  // `linked_digest` may list more than the record: objects for other programs and devices.
  for (std::string_view built = record.linked_digest; !built.empty() && !linked_digest.empty();)
    if (!contains(linked_digest, take_until(built, ',')))
      throw UnusableBinary("is stale: it was built with other objects or libraries of --link");
  if (!record.flags_digest.empty() && !flags_digest.empty() && record.flags_digest != flags_digest)
    throw UnusableBinary(
        "is stale: it was built with another --target-flag, or another version of a file "
        "that one names");
}

} // namespace kernelbind::binary
