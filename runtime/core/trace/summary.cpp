#include "core/trace/summary.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace kernelbind::trace {
namespace {

std::string ratio(std::uint64_t amount, std::uint64_t unit, int decimals) {
  if (unit == 0)
    return "-";
  std::array<char, 32> text;
  const double value = static_cast<double>(amount) / static_cast<double>(unit);
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed, decimals).ptr};
}

using Line = std::array<std::string, 8>;

Line line_of(const kb_trace_total &total) {
  const std::uint64_t timed = total.calls - total.untimed_calls;
  const std::uint64_t microsecond = timed > 0 ? 1000 : 0;
  return {concat(total.module, *total.module ? "::" : "", total.name,
                 total.estimated_calls > 0 ? " ~" : "", total.untimed_calls > 0 ? " !" : ""),
          std::to_string(total.calls),
          ratio(total.device_ns, 1000 * microsecond, 3),
          ratio(total.device_ns, timed * microsecond, 1),
          ratio(total.min_device_ns, microsecond, 1),
          ratio(total.max_device_ns, microsecond, 1),
          ratio(total.overhead_ns, total.calls * 1000, 1),
          ratio(total.bytes, total.bytes > 0 ? total.device_ns : 0, 2)};
}

} // namespace

kb_trace_total &Summary::total_for(const Command &command) {
  const char *category = command.kind == Kind::kernel ? "kernel" : "transfer";
  const std::string key = concat(category, '\0', command.module, '\0', command.name);
  if (const auto found = totals_.find(key); found != totals_.end())
    return found->second;
  kb_trace_total total = {};
  total.category = category;
  total.module = intern(command.module); // These outlive the summary, and the kernel's library.
  total.name = intern(command.name);
  return totals_[key] = total;
}

std::vector<kb_trace_total> Summary::totals() const {
  std::vector<kb_trace_total> totals;
  for (const auto &[key, total] : totals_)
    if (total.calls > 0)
      totals.push_back(total);
  std::ranges::sort(totals, std::greater(), &kb_trace_total::device_ns);
  return totals;
}

void add_call(kb_trace_total &total, const FinishedCall &call) {
  const bool first_timed = total.calls == total.untimed_calls;
  ++total.calls;
  total.overhead_ns += call.overhead;
  if (!call.device_time) {
    ++total.untimed_calls;
    return;
  }
  const std::uint64_t time = *call.device_time;
  total.estimated_calls += call.estimated;
  total.device_ns += time;
  total.min_device_ns = first_timed ? time : std::min(total.min_device_ns, time);
  total.max_device_ns = std::max(total.max_device_ns, time);
  total.bytes += call.bytes;
}

std::string format_table(std::span<const kb_trace_total> totals) {
  std::vector<Line> lines = {
      {"name", "calls", "device ms", "mean us", "min us", "max us", "overhead us", "GB/s"}};
  for (const kb_trace_total &total : totals)
    lines.push_back(line_of(total));

  std::array<std::size_t, std::tuple_size_v<Line>> widths = {};
  for (const Line &line : lines)
    for (std::size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], line[column].size());

  std::string table;
  for (const Line &line : lines) {
    table.append(line[0]).append(widths[0] - line[0].size(), ' ');
    for (std::size_t column = 1; column < widths.size(); ++column)
      table.append(2 + widths[column] - line[column].size(), ' ').append(line[column]);
    table += '\n';
  }
  if (std::ranges::any_of(totals, &kb_trace_total::estimated_calls))
    table += "~ ran on a queue without profiling: times are the host's estimates\n";
  if (std::ranges::any_of(totals, &kb_trace_total::untimed_calls))
    table += "! has calls that failed, or that the driver gave no time for\n";
  return table;
}

} // namespace kernelbind::trace
