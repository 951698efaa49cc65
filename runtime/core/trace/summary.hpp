// Totals for each kernel and each kind of transfer.
#pragma once

#include "core/trace/command.hpp"

#include <map>
#include <optional>
#include <vector>

namespace kernelbind::trace {

class Summary {
public:
  /// The total that a command belongs to. It stays where it is.
  kb_trace_total &total_for(const Command &command);

  /// Those with a finished call, the most device time first.
  std::vector<kb_trace_total> totals() const;

private:
  std::map<std::string, kb_trace_total> totals_;
};

struct FinishedCall {
  std::optional<Time> device_time;
  bool estimated;
  Time overhead;
  std::size_t bytes;
};

void add_call(kb_trace_total &total, const FinishedCall &call);

std::string format_table(std::span<const kb_trace_total> totals);

} // namespace kernelbind::trace
