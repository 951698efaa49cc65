#include "tool/binary_options.hpp"

#include "formats/container.hpp"
#include "tool/options.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <set>

namespace kernelbind::tool {
namespace {

namespace target = binary::target;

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

void BinaryOptions::add_target(const std::string &text) {
  const auto parsed = offline::Target::parse(text);
  if (!parsed)
    throw UsageError(fmt::format(
        "--target takes spirv, ptx, device:SELECTOR, intel-fpga or xilinx, not '{}'", text));
  if (!llvm::is_contained(targets, *parsed))
    targets.push_back(*parsed);
}

void BinaryOptions::add_flag(const std::string &text) {
  settings.flags.push_back(named_value("--target-flag", text, offline::flag_scopes));
}

void BinaryOptions::set_tool(const std::string &text) {
  const auto [name, path] = named_value("--tool", text, offline::tool_names);
  settings.tools[name] = path;
}

void BinaryOptions::set_bank(const std::string &text) {
  const std::size_t equals = text.find('=');
  const std::string bank = text.substr(equals + 1);
  const bool is_name = llvm::all_of(
      bank, [](char c) { return llvm::isAlnum(c) || llvm::StringRef("_[]:").contains(c); });
  if (bank.empty() || !is_name || equals == 0)
    throw UsageError(
        fmt::format("--bank takes [KERNEL.PARAM=]BANK, such as vadd.x=DDR[1], not '{}'", text));
  settings.banks[equals == std::string::npos ? "" : text.substr(0, equals)] = bank;
}

void BinaryOptions::set_compute_units(const std::string &text) {
  constexpr unsigned most = 128; // XRT's limit for a whole device
  const auto [kernel, number] = llvm::StringRef(text).split('=');
  unsigned units = 0;
  if (number.getAsInteger(10, units) || units == 0 || units > most)
    throw UsageError(
        fmt::format("--compute-units takes KERNEL=N, with N from 1 to {}, not '{}'", most, text));
  settings.compute_units[kernel.str()] = units;
}

void BinaryOptions::check() const {
  const auto has = [&](std::string_view kind) {
    return std::ranges::count(targets, kind, &offline::Target::kind) != 0;
  };
  const auto need = [&](bool given, std::string_view option, std::string_view kind) {
    if (given && !has(kind))
      throw UsageError(fmt::format("{} needs --target {}", option, kind));
  };
  need(settings.board.has_value(), "--board", target::intel_fpga);
  need(settings.platform.has_value(), "--platform", target::xilinx);
  need(!settings.banks.empty(), "--bank", target::xilinx);
  need(!settings.compute_units.empty(), "--compute-units", target::xilinx);
  for (const auto &[scope, flag] : settings.flags)
    need(files.empty(), "--target-flag " + scope,
         scope.starts_with(target::xilinx) ? target::xilinx : scope);
  if (has(target::xilinx) && !settings.platform)
    throw UsageError("--target xilinx needs --platform");
  if (folder && embed)
    throw UsageError("--binary-dir needs --no-embed");
  if (raw && makes_object)
    throw UsageError("--raw is not for an object, which --link knows by its record");
  if (targets.empty() && files.empty() && (settings.hides_source || !embed))
    throw UsageError(
        fmt::format("{} needs --target or --binary", embed ? "--no-source" : "--no-embed"));
}

void BinaryOptions::check_names(std::span<ir::Program *const> programs) const {
  std::set<std::string> kernels, buffers{""};
  for (const ir::Program *program : programs)
    for (const ir::Kernel &kernel : program->kernels) {
      kernels.insert(kernel.name);
      for (const ir::Parameter &parameter : kernel.parameters)
        if (parameter.kind == ir::ParameterKind::Global ||
            parameter.kind == ir::ParameterKind::Constant)
          buffers.insert(kernel.name + '.' + parameter.name);
    }
  for (const auto &[name, bank] : settings.banks)
    if (!buffers.contains(name))
      throw UsageError(fmt::format("--bank names '{}', which is no kernel's buffer", name));
  for (const auto &[name, units] : settings.compute_units)
    if (!kernels.contains(name))
      throw UsageError(fmt::format("--compute-units names '{}', which is no kernel", name));
}

} // namespace kernelbind::tool
