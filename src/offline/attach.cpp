#include "offline/attach.hpp"

#include "ir/digests.hpp"
#include "offline/checks.hpp"
#include "offline/compile.hpp"
#include "offline/targets/targets.hpp"
#include "support/files.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace kernelbind::offline {
namespace {

namespace fs = std::filesystem;
using Programs = std::vector<ir::Program *>;

/// How the names of a program's binaries begin.
std::string name_prefix(const ir::Program &program) {
  const std::string stem = fs::path(program.file).stem();
  return program.variant.empty() ? stem + '.' : fmt::format("{}.{}.", stem, program.variant);
}

Programs owners_by_record(const binary::Record &record, std::span<ir::Program *const> programs) {
  Programs same_source, same_name;
  for (ir::Program *program : programs) {
    if (binary::is_built_from(record, ir::source_digest(*program)))
      same_source.push_back(program);
    if (program->file == record.file && program->variant == record.variant)
      same_name.push_back(program);
  }
  return same_source.empty() ? same_name : same_source;
}

Programs owners_by_name(const std::string &name, std::span<ir::Program *const> programs) {
  Programs owners;
  for (ir::Program *program : programs) {
    if (!name.starts_with(name_prefix(*program)))
      continue;
    // The longest prefix wins: a.b.aocx belongs to a.b.cl, and not to a.cl.
    if (!owners.empty() && name_prefix(*owners[0]).size() < name_prefix(*program).size())
      owners.clear();
    if (owners.empty())
      owners.push_back(program);
  }
  return owners;
}

[[noreturn]] void refuse_unmatched(std::span<ir::Program *const> programs) {
  std::vector<std::string> prefixes;
  for (const ir::Program *program : programs)
    prefixes.push_back('\'' + name_prefix(*program) + '\'');
  throw binary::UnusableBinary(
      fmt::format("is of none of the programs; a foreign binary's name must begin "
                  "as its program's does: {}",
                  fmt::join(prefixes, " or ")));
}

void attach(const std::string &path, std::span<ir::Program *const> programs, bool embed,
            bool hides_source, const WantedInputs &wanted_inputs) {
  ir::Binary entry{fs::path(path).filename()};
  if (embed || fs::exists(path))
    entry.bytes = std::make_shared<const std::string>(support::read_file(path));
  entry.is_recorded = binary::is_container(path, entry.bytes ? std::string_view(*entry.bytes) : "");

  std::optional<binary::Record> record;
  if (entry.bytes) {
    binary::Contents contents = binary::read_binary(*entry.bytes, entry.is_recorded);
    if (entry.is_recorded) {
      binary::verify_checksum(*entry.bytes);
      record = std::move(contents.record);
    }
  }
  if (record && record->is_object)
    throw binary::UnusableBinary("is an object, not a program; give it with --link");
  if (record && wanted_inputs) {
    const InputDigests wanted = wanted_inputs(record->target);
    binary::verify_inputs(*record, wanted.linked, wanted.flags);
    if (!embed) {
      entry.linked_digest = wanted.linked;
      entry.flags_digest = wanted.flags;
    }
  }
  const auto bytes = entry.bytes;
  if (!embed)
    entry.bytes.reset();

  Programs owners =
      record ? owners_by_record(*record, programs) : owners_by_name(entry.file, programs);
  if (owners.empty() && programs.size() != 1)
    refuse_unmatched(programs);
  if (owners.empty())
    owners = {programs.front()};
  for (ir::Program *program : owners) {
    if (record)
      binary::verify_current(*record, recorded_kernels(*program), ir::source_digest(*program));
    if (bytes && hides_source)
      refuse_source_within(*program, *bytes, '\'' + path + '\'');
    program->binaries.push_back(entry);
  }
}

} // namespace

void attach_binary(const std::string &path, std::span<ir::Program *const> programs, bool embed,
                   bool hides_source, const WantedInputs &wanted_inputs) {
  try {
    attach(path, programs, embed, hides_source, wanted_inputs);
  } catch (const binary::UnusableBinary &error) {
    throw std::runtime_error(fmt::format("'{}' {}", path, error.what()));
  }
}

Object read_object(const std::string &path) {
  Object object{path, std::make_shared<const std::string>(support::read_file(path)), "", false};
  object.is_recorded = binary::is_container(path, *object.bytes);
  if (!object.is_recorded) {
    const std::string ending = fs::path(path).extension();
    object.target = binary::target::device;
    for (const TargetKind *kind : target_kinds)
      if (!ending.empty() && llvm::is_contained(llvm::split(kind->object_endings, ' '), ending))
        object.target = kind->name;
    return object;
  }
  try {
    const binary::Record record = binary::read_binary(*object.bytes, true).record;
    binary::verify_checksum(*object.bytes);
    if (!record.is_object)
      throw binary::UnusableBinary(
          "is a whole program, which cannot be linked; compile it with --object");
    object.target = record.target;
  } catch (const binary::UnusableBinary &error) {
    throw std::runtime_error(fmt::format("'{}' {}", path, error.what()));
  }
  return object;
}

} // namespace kernelbind::offline
