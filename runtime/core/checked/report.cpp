#include "core/checked/report.hpp"

#include "core/program/tables.hpp"
#include "support/immortal.hpp"
#include "support/ranges.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace kernelbind::reports {
namespace {

constexpr cl_uint site_writes = 2, sites_a_line = 8;
constexpr cl_ulong unknown_memory = 0, no_memory = 1;

struct KnownNames : std::map<const kb_kernel *, std::shared_ptr<const Names>> {
  KnownNames() {
    check(kb_watch_releases([](const kb_module *, cl_context) { Locked<KnownNames>()->clear(); }));
  }
};

/// A write that could not be checked may have damaged the report.
std::string_view label_of(const Names &names, cl_ulong index) {
  return index < names.labels.size() ? std::string_view(names.labels[index]) : "?";
}

std::string describe_target(const Report &report, const Names &names) {
  if (report.name == no_memory)
    return "through a null pointer";
  if (report.name == unknown_memory)
    return "through a pointer that is in none of its buffers";
  const auto unit = static_cast<cl_long>(std::max<cl_ulong>(report.element, 1));
  const auto size = static_cast<cl_long>(report.size);
  const cl_long index = first_element_outside(report.offset, size, unit);
  return concat(report.element ? "element " : "byte ", index, " of '", label_of(names, report.name),
                "', which ", size == 0 ? "is null" : concat("has ", size / unit));
}

} // namespace

std::shared_ptr<const Names> names_of(const kb_kernel &kernel) {
  const Locked<KnownNames> known;
  std::shared_ptr<const Names> &names = (*known)[&kernel];
  if (!names) {
    const auto labels = strings_of(checks_of(kernel)->labels);
    names = std::make_shared<Names>(Names{kernel.name,
                                          kernel.module->programs[kernel.program].variant,
                                          {labels.begin(), labels.end()}});
  }
  return names;
}

std::string describe(const Report &report, const Names &names, const kb_range &range) {
  const std::string item = joined(std::span(report.work_item, range.dimensions));
  return concat("kernel '", names.kernel, "' (", label_of(names, report.site / sites_a_line),
                names.variant.empty() ? "" : ", ", names.variant, ") would ",
                report.site & site_writes ? "write " : "read ", describe_target(report, names),
                "; the range is ", range_text(range), ", and the work-item is ",
                range.dimensions > 1 ? concat('(', item, ')') : item);
}

} // namespace kernelbind::reports
