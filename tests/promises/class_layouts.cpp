// Prints the layout of each type that passes between a program and the tasks library.
#include "layouts.hpp"

#include <kernelbind/tasks.hpp>

int main() {
  SHOW_TYPE(kb::context);
  SHOW_TYPE(kb::device);
  SHOW_TYPE(kb::device_choice);
  SHOW_TYPE(kb::error);
  SHOW_TYPE(kb::event);
  SHOW_TYPE(kb::graph);
  SHOW_TYPE(kb::launch);
  SHOW_TYPE(kb::task_error);
  SHOW_TYPE(kb::tuner);
  SHOW_TYPE(kb::tuner::candidates);
  SHOW_TYPE(kb::tuning);
  SHOW_TYPE(kb::detail::task_base);
  SHOW_TYPE(kb::detail::tracked_memory);

  SHOW_TYPE(kb::graph_device);
  SHOW_MEMBER(kb::graph_device, device);
  SHOW_MEMBER(kb::graph_device, context);
  SHOW_MEMBER(kb::graph_device, memory_budget);
  SHOW_MEMBER(kb::graph_device, instances);
  SHOW_MEMBER(kb::graph_device, reconfiguration_seconds);

  SHOW_TYPE(kb::graph_options);
  SHOW_MEMBER(kb::graph_options, devices);
  SHOW_MEMBER(kb::graph_options, host_threads);
  SHOW_MEMBER(kb::graph_options, memory_budget);
  SHOW_MEMBER(kb::graph_options, max_pending);
  SHOW_MEMBER(kb::graph_options, recorded_tasks);

  SHOW_TYPE(kb::graph_statistics);
  SHOW_MEMBER(kb::graph_statistics, device);
  SHOW_MEMBER(kb::graph_statistics, name);
  SHOW_MEMBER(kb::graph_statistics, tasks);
  SHOW_MEMBER(kb::graph_statistics, chained_tasks);
  SHOW_MEMBER(kb::graph_statistics, peak_instances);
  SHOW_MEMBER(kb::graph_statistics, busy_seconds);
  SHOW_MEMBER(kb::graph_statistics, uploads);
  SHOW_MEMBER(kb::graph_statistics, uploaded_bytes);
  SHOW_MEMBER(kb::graph_statistics, downloads);
  SHOW_MEMBER(kb::graph_statistics, downloaded_bytes);
  SHOW_MEMBER(kb::graph_statistics, evictions);
  SHOW_MEMBER(kb::graph_statistics, peak_bytes);
  SHOW_MEMBER(kb::graph_statistics, reconfigurations);

  SHOW_TYPE(kb::tuner_options);
  SHOW_MEMBER(kb::tuner_options, tolerance);
  SHOW_MEMBER(kb::tuner_options, seconds);
  SHOW_MEMBER(kb::tuner_options, use_remembered);
  SHOW_MEMBER(kb::tuner_options, progress);

  SHOW_TYPE(kb::tuning_trial);
  SHOW_MEMBER(kb::tuning_trial, name);
  SHOW_MEMBER(kb::tuning_trial, result);
  SHOW_MEMBER(kb::tuning_trial, reason);
  SHOW_MEMBER(kb::tuning_trial, seconds);
  SHOW_MEMBER(kb::tuning_trial, runs);

  SHOW_TYPE(kb::detail::host_function);
  SHOW_MEMBER(kb::detail::host_function, identity);
  SHOW_MEMBER(kb::detail::host_function, parameters);

  SHOW_TYPE(kb::detail::host_parameter);
  SHOW_MEMBER(kb::detail::host_parameter, writes);
  SHOW_MEMBER(kb::detail::host_parameter, is_contiguous);

  SHOW_TYPE(kb::detail::host_rows);
  SHOW_MEMBER(kb::detail::host_rows, data);
  SHOW_MEMBER(kb::detail::host_rows, row_bytes);
  SHOW_MEMBER(kb::detail::host_rows, rows);
  SHOW_MEMBER(kb::detail::host_rows, pitch);

  SHOW_TYPE(kb::detail::number_layout);
  SHOW_MEMBER(kb::detail::number_layout, scalar_bytes);
  SHOW_MEMBER(kb::detail::number_layout, lanes);
  SHOW_MEMBER(kb::detail::number_layout, is_floating);

  SHOW_TYPE(kb::detail::task_argument);
  SHOW_MEMBER(kb::detail::task_argument, direct);
  SHOW_MEMBER(kb::detail::task_argument, data);
  SHOW_MEMBER(kb::detail::task_argument, discards);

  SHOW_TYPE(kb::detail::tuner_argument);
  SHOW_MEMBER(kb::detail::tuner_argument, raw);
  SHOW_MEMBER(kb::detail::tuner_argument, elements);
}
