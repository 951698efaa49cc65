#include "emit/headers/headers.hpp"

#include "ir/spelling.hpp"
#include "support/strings.hpp"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <optional>

namespace kernelbind::emit {
namespace {

/// The host's type for a scalar or vector type of OpenCL C. Where the host has one type for two of
/// the device's (half and ushort, float3 and float4), both give the same spelling.
std::optional<std::string> key_type(llvm::StringRef text) {
  std::string word = text.trim().str();
  if (word == "unsigned")
    word = "uint";
  else if (word.starts_with("unsigned "))
    word.replace(0, 9, "u");
  const llvm::StringRef scalar = llvm::StringRef(word).rtrim("0123456789");
  const std::string lanes = word.substr(scalar.size());
  constexpr std::string_view widths[] = {"", "2", "3", "4", "8", "16"};
  if (!ir::is_number_type(scalar) || std::ranges::count(widths, lanes) == 0)
    return std::nullopt;
  return concat("cl_", word == "half" ? "ushort" : scalar.str(), lanes == "3" ? "4" : lanes);
}

std::string key_from_macros(const Binding &binding, const Variant &variant) {
  const auto &programs = binding.module->programs;
  std::vector<std::string> types;
  for (const std::string &macro :
       std::ranges::find(programs, variant.name, &ir::Program::variant)->variant_macros)
    if (const auto type = key_type(llvm::StringRef(macro).split('=').second))
      types.push_back(*type);
  return joined(types);
}

std::vector<std::string> parameter_types(const Variant &variant) {
  std::vector<std::string> types;
  for (const Wrapper &wrapper : variant.wrappers)
    for (const Argument &argument : wrapper.arguments) {
      llvm::StringRef type = argument.type;
      types.push_back(type.consume_front("cl_") ? key_type(type).value_or("") : "");
    }
  return types;
}

std::vector<std::string> keys_from_parameters(const Binding &binding) {
  std::vector<std::vector<std::string>> types;
  for (const Variant &variant : binding.variants)
    types.push_back(parameter_types(variant));
  for (std::size_t position = 0; position < types.front().size(); ++position) {
    std::vector<std::string> keys;
    for (const auto &list : types)
      keys.push_back(position < list.size() ? list[position] : "");
    if (std::ranges::count(keys, keys.front()) < std::ssize(keys))
      return keys;
  }
  return std::vector<std::string>(types.size());
}

} // namespace

std::vector<std::string> variant_keys(const Binding &binding) {
  std::vector<std::string> keys;
  for (const Variant &variant : binding.variants)
    keys.push_back(key_from_macros(binding, variant));
  if (std::ranges::all_of(keys, &std::string::empty))
    keys = keys_from_parameters(binding);

  std::vector<std::string> distinct;
  for (const std::string &key : keys)
    distinct.push_back(std::ranges::count(keys, key) == 1 ? key : "");
  return distinct;
}

} // namespace kernelbind::emit
