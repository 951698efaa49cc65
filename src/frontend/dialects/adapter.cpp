#include "frontend/dialects/adapter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace kernelbind::frontend {
namespace {

constexpr std::pair<std::string_view, std::string_view> embedded[] = {
#include "headers.inc"
};

std::string_view embedded_header(std::string_view name) {
  const auto found = std::ranges::find(embedded, name, [](auto &entry) { return entry.first; });
  return found == std::end(embedded) ? "" : found->second;
}

bool is_in_skipped_branch(std::size_t offset, const Visit &visit) {
  const auto next = std::ranges::upper_bound(visit.skipped, offset, {}, &Span::end);
  return next != visit.skipped.end() && next->begin <= offset;
}

} // namespace

DialectAdapter::DialectAdapter(FileSet &files, const std::string &path, const Flags &flags,
                               std::optional<ir::Dialect> dialect)
    : is_given_(dialect.has_value()),
      rules_(*std::ranges::find(dialect_table(), dialect.value_or(ir::Dialect::Standard),
                                &DialectRules::dialect)) {
  std::vector<std::string> roots{path};
  for (const std::string &name : flags.preincludes)
    roots.push_back(files.find({name, false}, ""));
  scan_includes(files, std::move(roots));

  prelude_ = "#pragma clang system_header\n";
  prelude_ += embedded_header("opencl-c-base.h");
  if (std::ranges::any_of(scanned_, [](const auto &file) { return file.second.declares_pipes; }))
    prelude_ += "#define __kb_declares_pipes\n";
  // A portable file may hold several dialects, each in a branch of its own.
  std::set<std::string_view> added;
  for (const DialectRules &rules : dialect_table()) {
    const auto shows = [&](const auto &file) { return file.second.marks.contains(rules.dialect); };
    if (&rules != &rules_ && std::ranges::none_of(scanned_, shows))
      continue;
    for (const std::string_view name : rules.prelude)
      if (added.insert(name).second)
        prelude_ += embedded_header(name);
    std::ranges::copy(rules.driver_headers, std::back_inserter(driver_headers_));
  }
  // Drivers define it and Clang does not. Headers shared with the host test it.
  prelude_ += fmt::format("#ifndef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ {}\n#endif\n",
                          std::max(flags.language_version, 120));
  for (const std::string &macro : flags.undefined)
    prelude_ += fmt::format("#undef {}\n", macro);
  common_prelude_size_ = prelude_.size();
  for (const llvm::StringRef flag : flags.for_parser)
    if (flag.starts_with("-D") || flag.starts_with("-U"))
      given_macros_.emplace(flag.slice(2, flag.find_first_of("=(")));
}

std::vector<VendorMacros> DialectAdapter::tested_vendors() const {
  std::vector<const File *> files;
  for (const auto &[file, text] : scanned_)
    files.push_back(file);
  return tested_vendor_macros(files, given_macros_);
}

void DialectAdapter::assume(const VendorMacros &vendor) {
  prelude_.resize(common_prelude_size_);
  vendor_types_.clear();
  for (const std::string &macro : vendor.macros)
    prelude_ += fmt::format("#ifndef {0}\n#define {0} 1\n#endif\n", macro);
}

bool DialectAdapter::asks_for_types() const {
  return llvm::any_of(scanned_,
                      [](const auto &file) { return asks_for_wide_vectors(*file.first); });
}

bool DialectAdapter::declare_types(const std::set<std::string> &undeclared) {
  if (!asks_for_types())
    return false;
  const std::size_t before = vendor_types_.size();
  for (const std::string &name : undeclared)
    if (const std::string text = wide_vector_typedef(name);
        !text.empty() && vendor_types_.insert(name).second)
      prelude_ += text;
  return vendor_types_.size() > before;
}

void DialectAdapter::scan_includes(FileSet &files, std::vector<std::string> paths) {
  while (!paths.empty()) {
    const std::string path = std::move(paths.back());
    paths.pop_back();
    const File *file = path.empty() ? nullptr : files.open(path);
    if (!file || scanned_.contains(file))
      continue;
    scan(*file);
    for (const Directive &directive : file->outline.directives)
      if (const auto header = directive.header())
        paths.push_back(files.find(*header, path));
  }
}

const DialectText &DialectAdapter::scan(const File &file) {
  const auto [entry, is_new] = scanned_.try_emplace(&file);
  if (is_new && (!is_given_ || rules_.has_fpga_syntax))
    entry->second = rewrite_dialects(file.text);
  return entry->second;
}

const std::string &DialectAdapter::text(const File &file) {
  const std::string &rewritten = scan(file).rewritten;
  return rewritten.empty() ? file.text : rewritten;
}

std::optional<std::string_view> DialectAdapter::header(std::string_view name) const {
  if (name == file_name(prelude))
    return prelude_;
  if (std::ranges::count(driver_headers_, name) == 0)
    return std::nullopt;
  return name == "opencl-c-base.h" ? "" : embedded_header(name); // The prelude holds that one.
}

ir::Dialect DialectAdapter::dialect(const Trace &trace) const {
  if (is_given_)
    return rules_.dialect;
  for (const Visit &visit : trace.visits)
    for (const auto &[shown, offsets] : scanned_.at(visit.file).marks)
      for (const std::size_t offset : offsets)
        if (!is_in_skipped_branch(offset, visit))
          return shown;
  return ir::Dialect::Standard;
}

std::string with_written_names(std::string text) {
  constexpr std::string_view prefix = "__kb_ti_";
  for (std::size_t at = 0; (at = text.find(prefix, at)) != text.npos;)
    text.erase(at, prefix.size());
  return text;
}

} // namespace kernelbind::frontend
