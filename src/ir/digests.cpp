#include "ir/digests.hpp"

#include "ir/spelling.hpp"
#include "support/significant_text.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>

#include <algorithm>

namespace kernelbind::ir {
namespace {

/// A digest for each type. Types come after their parts, so one pass makes them all.
std::vector<std::string> type_digests(const Program &program) {
  std::vector<std::string> digests;
  for (const Type &type : program.types) {
    std::string text = fmt::format("{}/{} ", type.size, type.alignment);
    if (const auto *scalar = std::get_if<Scalar>(&type.shape)) {
      text += spelling(*scalar);
    } else if (const auto *vector = std::get_if<Vector>(&type.shape)) {
      text += fmt::format("{}{}", spelling(vector->element), vector->lanes);
    } else if (const auto *array = std::get_if<Array>(&type.shape)) {
      text += fmt::format("{}[{}]", digests.at(array->element), array->count);
    } else if (const auto *record = std::get_if<Record>(&type.shape)) {
      text += record->is_union ? "union" : "struct";
      for (const Field &field : record->fields)
        text += fmt::format(" {} {}@{}", digests.at(field.type), field.name, field.offset);
    } else if (const auto *enumeration = std::get_if<Enum>(&type.shape)) {
      text += fmt::format("enum {}", spelling(enumeration->underlying));
      for (const Enumerator &enumerator : enumeration->enumerators)
        text += fmt::format(" {}={}", enumerator.name, enumerator.value);
    } else {
      text += std::holds_alternative<Pointer>(type.shape) ? "pointer" : "void";
    }
    digests.push_back(digest_of(text));
  }
  return digests;
}

} // namespace

std::string digest_of(std::string_view bytes) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(bytes)), true);
}

std::vector<Interface> interfaces_of(const Program &program) {
  const std::vector<std::string> types = type_digests(program);
  std::vector<Interface> interfaces;
  for (const Kernel &kernel : program.kernels) {
    if (kernel.autorun)
      continue;
    std::string text = fmt::format("{} {}", kernel.single_work_item,
                                   fmt::join(kernel.required_group_size.value_or(Extent{}), "x"));
    std::vector<std::string> written;
    for (const Parameter &parameter : kernel.parameters) {
      const bool is_image = parameter.kind == ParameterKind::Image;
      text += fmt::format(
          ", {} {} {} {}", spelling(parameter.kind), spelling(parameter.declared_access),
          is_image ? spelling(parameter.image) : types.at(parameter.type), parameter.name);
      written.push_back(declaration(parameter));
    }
    interfaces.push_back({kernel.name, digest_of(text), llvm::join(written, ", "), written.size()});
  }
  return interfaces;
}

bool affects_code(std::string_view option) { return option != "-w" && option != "-Werror"; }

std::string source_digest(const Program &program) {
  std::string parts = digest_of(support::significant_text(program.source));
  for (const LinkedSource &linked : program.linked_sources)
    parts += digest_of(support::significant_text(linked.source));
  // Each macro is there once, so their order tells nothing.
  std::vector<std::string> options = program.options;
  std::ranges::sort(options);
  for (const std::string &option : options)
    if (affects_code(option))
      parts += '\n' + option;
  for (const DeviceOptions &device : program.device_options)
    for (const std::string &option : device.options)
      parts += '\n' + device.selector + '=' + option;
  return digest_of(parts);
}

} // namespace kernelbind::ir
