#include "emit/interface.hpp"

#include "ir/spelling.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>

#include <algorithm>

namespace kernelbind::emit {
namespace {

/// A digest for each type. Types come after their parts, so one pass makes them all.
std::vector<std::string> type_digests(const ir::Program &program) {
  std::vector<std::string> digests;
  for (const ir::Type &type : program.types) {
    std::string text = fmt::format("{}/{} ", type.size, type.alignment);
    if (const auto *scalar = std::get_if<ir::Scalar>(&type.shape)) {
      text += ir::spelling(*scalar);
    } else if (const auto *vector = std::get_if<ir::Vector>(&type.shape)) {
      text += fmt::format("{}{}", ir::spelling(vector->element), vector->lanes);
    } else if (const auto *array = std::get_if<ir::Array>(&type.shape)) {
      text += fmt::format("{}[{}]", digests.at(array->element), array->count);
    } else if (const auto *record = std::get_if<ir::Record>(&type.shape)) {
      text += record->is_union ? "union" : "struct";
      for (const ir::Field &field : record->fields)
        text += fmt::format(" {} {}@{}", digests.at(field.type), field.name, field.offset);
    } else if (const auto *enumeration = std::get_if<ir::Enum>(&type.shape)) {
      text += fmt::format("enum {}", ir::spelling(enumeration->underlying));
      for (const ir::Enumerator &enumerator : enumeration->enumerators)
        text += fmt::format(" {}={}", enumerator.name, enumerator.value);
    } else {
      text += std::holds_alternative<ir::Pointer>(type.shape) ? "pointer" : "void";
    }
    digests.push_back(digest_of(text));
  }
  return digests;
}

/// The length of the string or character literal that `text` starts with.
std::size_t literal_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

std::string without_comments(std::string_view source) {
  std::string text;
  while (!source.empty()) {
    std::size_t length = 1;
    if (source.starts_with("//")) {
      length = std::min(source.find('\n'), source.size());
    } else if (source.starts_with("/*")) {
      length = std::min(source.find("*/", 2), source.size() - 2) + 2;
      text += ' ';
    } else {
      if (source[0] == '"' || source[0] == '\'')
        length = literal_length(source);
      text += source.substr(0, length);
    }
    source.remove_prefix(length);
  }
  return text;
}

} // namespace

std::string digest_of(std::string_view bytes) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(bytes)), true);
}

std::vector<Interface> interfaces_of(const ir::Program &program) {
  const std::vector<std::string> types = type_digests(program);
  std::vector<Interface> interfaces;
  for (const ir::Kernel &kernel : program.kernels) {
    if (kernel.autorun)
      continue;
    std::string text =
        fmt::format("{} {}", kernel.single_work_item,
                    fmt::join(kernel.required_group_size.value_or(ir::Extent{}), "x"));
    std::vector<std::string> written;
    for (const ir::Parameter &parameter : kernel.parameters) {
      const bool is_image = parameter.kind == ir::ParameterKind::Image;
      text += fmt::format(
          ", {} {} {} {}", ir::spelling(parameter.kind), ir::spelling(parameter.declared_access),
          is_image ? ir::spelling(parameter.image) : types.at(parameter.type), parameter.name);
      written.push_back(ir::declaration(parameter));
    }
    interfaces.push_back({kernel.name, digest_of(text), llvm::join(written, ", "), written.size()});
  }
  return interfaces;
}

std::string significant_text(std::string_view source) {
  // In these a comment's marks may not be what they seem, and a line's number or a raw string's
  // spaces reach the binary.
  const llvm::StringRef whole(source);
  if (whole.contains("R\"") || whole.contains("__LINE__") || whole.contains("?\?/"))
    return std::string(source);
  std::string spliced;
  for (const llvm::StringRef piece : llvm::split(whole, "\\\n"))
    spliced += piece;
  const std::string code = without_comments(spliced);
  std::string text;
  for (const llvm::StringRef line : llvm::split(code, '\n'))
    if (const llvm::StringRef trimmed = line.trim();
        !trimmed.empty() && !trimmed.starts_with("#line "))
      text.append(trimmed).push_back('\n');
  return text;
}

std::string source_digest(const ir::Program &program) {
  std::string parts = digest_of(significant_text(program.source));
  for (const ir::LinkedSource &linked : program.linked_sources)
    parts += digest_of(significant_text(linked.source));
  // Each macro is there once, so their order tells nothing.
  std::vector<std::string> options = program.options;
  std::ranges::sort(options);
  for (const std::string &option : options)
    if (option != "-w" && option != "-Werror")
      parts += '\n' + option;
  return digest_of(parts);
}

} // namespace kernelbind::emit
