#include "tool/options/values.hpp"

#include "offline/targets/targets.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cmath>

namespace kernelbind::tool {
namespace {

bool is_word(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

bool is_identifier(std::string_view text) { return is_word(text) && !llvm::isDigit(text[0]); }

/// Splits at commas, but for those in brackets: `OP(a,b)=max(a,b),N=4` is two macros.
std::vector<std::string> split_macros(std::string_view list) {
  std::vector<std::string> macros(1);
  int depth = 0;
  for (const char c : list) {
    depth += (c == '(' || c == '{' || c == '[') - (c == ')' || c == '}' || c == ']');
    if (c == ',' && depth == 0)
      macros.emplace_back();
    else
      macros.back() += c;
  }
  return macros;
}

/// Splits NAME=VALUE, where the name must be one of `names`.
std::pair<std::string, std::string> named_value(std::string_view option, const std::string &text,
                                                std::span<const std::string_view> names) {
  const auto [name, value] = llvm::StringRef(text).split('=');
  if (!llvm::is_contained(names, std::string_view(name)) || value.empty())
    throw UsageError(fmt::format("{} takes NAME=VALUE, not '{}'; the names are {}", option, text,
                                 fmt::join(names, ", ")));
  return {name.str(), value.str()};
}

} // namespace

void set_once(std::optional<std::string> &slot, std::string_view option, const std::string &value) {
  if (slot && *slot != value)
    throw UsageError(fmt::format("{} is given twice: '{}' and '{}'", option, *slot, value));
  slot = value;
}

void add_variant(Options &options, const std::string &text) {
  const auto [name, list] = llvm::StringRef(text).split(':');
  driver::Variant variant{name.str(),
                          list.empty() ? std::vector<std::string>() : split_macros(list)};
  const bool names_macros = std::ranges::all_of(variant.macros, [](std::string_view macro) {
    return is_identifier(macro.substr(0, macro.find_first_of("=(")));
  });
  if (!is_word(name) || !names_macros)
    throw UsageError(
        fmt::format("--variant takes NAME:X=V[,Y=W], such as f32:T=float, not '{}'", text));
  if (std::ranges::count(options.reading.variants, variant.name, &driver::Variant::name) != 0)
    throw UsageError(fmt::format("two variants are named '{}'", variant.name));
  options.reading.variants.push_back(std::move(variant));
}

void set_namespace(Options &options, const std::string &name) {
  for (const llvm::StringRef part : llvm::split(name, "::"))
    if (!is_identifier(part))
      throw UsageError(fmt::format("--namespace takes a name such as gpu or a::b, not '{}'", name));
  set_once(options.modules.outer_namespace, "--namespace", name);
}

void set_seed(Options &options, const std::string &text) {
  if (llvm::StringRef(text).getAsInteger(10, options.seed.emplace()))
    throw UsageError(fmt::format("--seed takes a whole number, not '{}'", text));
}

std::string target_list(std::string_view device, std::string_view between,
                        std::string_view before_last) {
  std::string list;
  for (const offline::TargetKind *const &kind : offline::target_kinds) {
    if (!list.empty())
      list += &kind + 1 == std::end(offline::target_kinds) ? before_last : between;
    list += kind->name == binary::target::device ? device : kind->name;
  }
  return list;
}

void add_target(Options &options, const std::string &text) {
  const auto [kind, selector] = llvm::StringRef(text).split(':');
  const bool is_device = kind.str() == binary::target::device;
  if (is_device ? selector.empty() : !offline::find_target_kind(text))
    throw UsageError(fmt::format("--target takes {}, not '{}'", target_list(), text));
  const offline::Target target{kind.str(), selector.str()};
  if (!llvm::is_contained(options.binaries.targets, target))
    options.binaries.targets.push_back(target);
}

void add_target_flag(Options &options, const std::string &text) {
  options.binaries.settings.flags.push_back(
      named_value("--target-flag", text, offline::all_words(&offline::TargetKind::flag_scopes)));
}

void set_tool(Options &options, const std::string &text) {
  const auto [name, path] =
      named_value("--tool", text, offline::all_words(&offline::TargetKind::tools));
  options.binaries.settings.tools[name] = path;
}

void set_bank(Options &options, const std::string &text) {
  const std::size_t equals = text.find('=');
  const std::string bank = text.substr(equals + 1);
  const bool is_name = llvm::all_of(
      bank, [](char c) { return llvm::isAlnum(c) || llvm::StringRef("_[]:").contains(c); });
  if (bank.empty() || !is_name || equals == 0)
    throw UsageError(
        fmt::format("--bank takes [KERNEL.PARAM=]BANK, such as vadd.x=DDR[1], not '{}'", text));
  options.binaries.settings.banks[equals == std::string::npos ? "" : text.substr(0, equals)] = bank;
}

void set_compute_units(Options &options, const std::string &text) {
  constexpr unsigned most = 128; // XRT's limit for a whole device
  const auto [kernel, number] = llvm::StringRef(text).split('=');
  unsigned units = 0;
  if (number.getAsInteger(10, units) || units == 0 || units > most)
    throw UsageError(
        fmt::format("--compute-units takes KERNEL=N, with N from 1 to {}, not '{}'", most, text));
  options.binaries.settings.compute_units[kernel.str()] = units;
}

void add_dimension(Options &options, const std::string &text) {
  const auto [name, number] = llvm::StringRef(text).rsplit('=');
  std::int64_t size = 0;
  if (name.empty() || number.getAsInteger(10, size) || size <= 0)
    throw UsageError(fmt::format("--dimension takes NAME=SIZE, such as batch=4, not '{}'", text));
  if (options.models.dimensions.try_emplace(name.str(), size).first->second != size)
    throw UsageError(fmt::format("--dimension gives '{}' two sizes", name.str()));
}

void set_memory_budget(Options &options, const std::string &text) {
  llvm::StringRef digits = text;
  const unsigned shift = digits.consume_back("K")   ? 10
                         : digits.consume_back("M") ? 20
                         : digits.consume_back("G") ? 30
                                                    : 0;
  std::uint64_t count = 0;
  if (digits.getAsInteger(10, count) || count << shift >> shift != count)
    throw UsageError(fmt::format(
        "--memory-budget takes bytes, such as 300000, 512K, 64M or 2G, not '{}'", text));
  if (options.models.memory_budget.value_or(count << shift) != count << shift)
    throw UsageError("--memory-budget is given twice");
  options.models.memory_budget = count << shift;
}

double parse_tolerance(const std::string &option, const std::string &text) {
  double value = 0;
  if (llvm::StringRef(text).getAsDouble(value) || !std::isfinite(value) || value < 0)
    throw UsageError(fmt::format("{} takes a number such as 1e-4, not '{}'", option, text));
  return value;
}

} // namespace kernelbind::tool
