#include "tasks/graph/place.hpp"

#include "support/device_selector.hpp"
#include "tasks/common.hpp"

#include <algorithm>

namespace kernelbind::tasks {
namespace {

constexpr size_t most_default_instances = 8;

/// Seconds, until a reconfiguration is measured. Boards take from tens of milliseconds to seconds.
constexpr double guessed_reconfiguration = 0.1;

/// The launch's work-groups. If the driver chooses their size, this is an upper bound.
size_t group_count(const Implementation &launch, size_t cap) {
  const kb_group_limits *limits = launch.kernel->limits;
  size_t groups = 1;
  for (cl_uint i = 0; i < launch.global.dimensions && i < 3; ++i) {
    const size_t side = i < launch.local.dimensions ? launch.local.size[i]
                        : limits                    ? limits->required_size[i]
                                                    : 1;
    groups *= std::clamp<size_t>(launch.global.size[i] / std::max<size_t>(side, 1), 1, cap);
  }
  return groups;
}

} // namespace

Configuration configuration_of(const Implementation &implementation) {
  const kb_kernel &kernel = *implementation.kernel;
  return reinterpret_cast<Configuration>(&kernel.module->programs[kernel.program]) ^
         implementation.options_hash;
}

Place::Place(size_t thread_count) : fixed_instances(thread_count) { statistics.name = "host"; }

Place::Place(size_t position, const kb::graph_device &given, size_t default_budget,
             kb::queue_options options)
    : index(position), name(given.device.name()), kind(given.device.kind()),
      platform_name(given.device.platform_name()), device(given.device),
      queue(given.context, device, options),
      compute_units(std::max(device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 1U)),
      fixed_instances(given.instances), budget(device.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE)),
      largest_buffer(device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
      reconfigures(kind == "fpga" || given.reconfiguration_seconds > 0),
      measures_reconfiguration(kind == "fpga" && given.reconfiguration_seconds == 0),
      driver(driver_of(platform_name)),
      reconfiguration(measures_reconfiguration ? guessed_reconfiguration
                                               : given.reconfiguration_seconds) {
  context = queue.context();
  upload_queue = kb::queue(context, device, options);
  download_queue = kb::queue(context, device, options);
  if (const size_t wanted = given.memory_budget ? given.memory_budget : default_budget)
    budget = std::min(budget, wanted);
  room = budget;
  const std::vector<kb::device> all = kb::devices();
  if (const auto found = std::ranges::find(all, device); found != all.end())
    number = static_cast<size_t>(found - all.begin());
  statistics.device = device;
  statistics.name = name;
}

const Copy &Place::buffer_for(Region &region) const {
  const std::lock_guard lock(making_buffer);
  Copy &copy = region.copies[index];
  if (!copy.memory) {
    kb::detail::check(kb_create_buffer(queue.handle(), CL_MEM_READ_WRITE, region.extent.bytes(),
                                       nullptr, &copy.memory));
    copy.identity = kb_new_identity();
  }
  return copy;
}

bool Place::matches(const kb::device_choice &choice) const {
  if (is_host())
    return false;
  if (choice.device())
    return choice.device() == device.handle();
  return DeviceSelector(choice.selector()).matches(number, kind, name, platform_name);
}

size_t Place::instances(const Implementation *implementation) const {
  if (fixed_instances || !implementation)
    return fixed_instances;
  // A built-in's work-groups cannot be told from the launch's sizes.
  if (is_served(*implementation->kernel))
    return 1;
  if (driver.counts_kernel_instances) {
    const auto known = kernel_instances.find(implementation->kernel);
    return known == kernel_instances.end() ? 1 : known->second;
  }
  return std::clamp<size_t>(compute_units / group_count(*implementation, compute_units), 1,
                            most_default_instances);
}

} // namespace kernelbind::tasks
