#include "frontend/stand_ins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace kernelbind::frontend {
namespace {

constexpr std::pair<std::string_view, std::string_view> embedded[] = {
#include "headers.inc"
};

constexpr std::string_view intel_integer_header = "ihc_apint.h";

/// The typedefs from `int1_t` to `uint64_t`.
std::string intel_integers() {
  std::string text = "#pragma once\n";
  for (int bits = 1; bits <= 64; ++bits) {
    const char *exact = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
    if (bits == 8 || bits == 16 || bits == 32 || bits == 64)
      text += fmt::format("typedef {0} int{1}_t; typedef u{0} uint{1}_t;\n", exact, bits);
    else
      text += fmt::format("typedef __kb_i int{0}_t; typedef __kb_u uint{0}_t;\n", bits);
  }
  return text;
}

bool any_is_live(const std::vector<std::size_t> &marks, const source::Visit &visit) {
  return std::ranges::any_of(marks, [&](std::size_t mark) {
    const auto next = std::ranges::upper_bound(visit.skipped, mark, {}, &source::Span::end);
    return next == visit.skipped.end() || mark < next->begin;
  });
}

} // namespace

StandIns::StandIns(source::FileSet &files, const std::string &path, const source::Flags &flags,
                   std::optional<ir::Dialect> dialect)
    : given_(dialect) {
  std::vector<std::string> roots{path};
  for (const std::string &name : flags.preincludes)
    roots.push_back(files.find({name, false}, ""));
  scan_includes(files, std::move(roots));

  // A portable file may hold both dialects, each in a branch of its own.
  bool intel = dialect == ir::Dialect::Intel;
  bool xilinx = dialect == ir::Dialect::Xilinx;
  bool pipes = false;
  for (const auto &[file, found] : scanned_) {
    intel |= !found.intel_marks.empty();
    xilinx |= !found.xilinx_marks.empty();
    pipes |= found.declares_pipes;
  }

  prelude_ = "#pragma clang system_header\n";
  for (const auto &[name, is_wanted] : {std::pair{"opencl-c-base.h", true},
                                        {"channels.h", intel || xilinx},
                                        {"intel.h", intel},
                                        {"xilinx.h", xilinx},
                                        {"xilinx_pipes.h", pipes},
                                        {"ti.h", dialect == ir::Dialect::Ti}})
    if (is_wanted)
      prelude_ +=
          std::ranges::find(embedded, name, [](auto &entry) { return entry.first; })->second;
  // Drivers define it and Clang does not. Headers shared with the host test it.
  prelude_ += fmt::format("#ifndef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ {}\n#endif\n",
                          std::max(flags.language_version, 120));
  for (const std::string &macro : flags.undefined)
    prelude_ += fmt::format("#undef {}\n", macro);
  if (intel)
    integer_header_ = intel_integers();
}

void StandIns::scan_includes(source::FileSet &files, std::vector<std::string> paths) {
  while (!paths.empty()) {
    const std::string path = std::move(paths.back());
    paths.pop_back();
    const source::File *file = path.empty() ? nullptr : files.open(path);
    if (!file || scanned_.contains(file))
      continue;
    scan(*file);
    for (const source::Directive &directive : file->outline.directives)
      if (directive.kind == source::Directive::Include)
        if (const auto header = source::header_name(directive.operand))
          paths.push_back(files.find(*header, path));
  }
}

const source::DialectText &StandIns::scan(const source::File &file) {
  const auto [entry, is_new] = scanned_.try_emplace(&file);
  if (is_new && given_ != ir::Dialect::Standard && given_ != ir::Dialect::Ti)
    entry->second = source::rewrite_dialects(file.text);
  return entry->second;
}

const std::string &StandIns::text(const source::File &file) {
  const std::string &rewritten = scan(file).rewritten;
  return rewritten.empty() ? file.text : rewritten;
}

std::vector<std::string_view> StandIns::driver_headers() const {
  std::vector<std::string_view> names{"opencl-c.h", "opencl-c-base.h"};
  if (!integer_header_.empty())
    names.push_back(intel_integer_header);
  if (given_ == ir::Dialect::Ti)
    names.insert(names.end(), {"stdint.h", "dsp.h", "dsp_c.h", "edmamgr.h"});
  return names;
}

std::optional<std::string_view> StandIns::header(std::string_view name) const {
  if (name == source::file_name(prelude))
    return prelude_;
  if (std::ranges::count(driver_headers(), name) == 0)
    return std::nullopt;
  return name == intel_integer_header ? std::string_view(integer_header_) : "";
}

ir::Dialect StandIns::dialect(const source::Trace &trace) const {
  if (given_)
    return *given_;
  for (const source::Visit &visit : trace.visits) {
    const source::DialectText &found = scanned_.at(visit.file);
    if (any_is_live(found.intel_marks, visit))
      return ir::Dialect::Intel;
    if (any_is_live(found.xilinx_marks, visit))
      return ir::Dialect::Xilinx;
  }
  return ir::Dialect::Standard;
}

std::string without_stand_in_names(std::string text) {
  constexpr std::string_view prefix = "__kb_ti_";
  for (std::size_t at = 0; (at = text.find(prefix, at)) != text.npos;)
    text.erase(at, prefix.size());
  return text;
}

} // namespace kernelbind::frontend
