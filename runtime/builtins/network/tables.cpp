#include "builtins/network/tables.hpp"

#include "builtins/dispatch/server.hpp"
#include "os/process.hpp"

#include <CL/cl_half.h>

namespace kernelbind::builtins {
namespace {

template <class From, class To>
std::vector<char> convert_each(std::span<const char> stored, auto convert) {
  const size_t count = stored.size() / sizeof(From);
  std::vector<char> converted(count * sizeof(To));
  char *out = converted.data();
  for (size_t index = 0; index < count; ++index) {
    From value;
    std::memcpy(&value, stored.data() + index * sizeof value, sizeof value);
    const To result = convert(value);
    std::memcpy(out + index * sizeof result, &result, sizeof result);
  }
  return converted;
}

} // namespace

NetworkTables::NetworkTables(const kb_kernel &served)
    : kernel(served),
      network(*static_cast<const kb_network *>(tables_for(kb_network_server, served))) {
  if (network.version == 2)
    second_ = reinterpret_cast<const kb_network_2 *>(&network);
  else if (network.version != 1)
    fail(CL_INVALID_KERNEL, "it was generated for a later kernelbind than this one");
}

bool NetworkTables::suits(uint32_t plan, cl_command_queue queue) const {
  const cl_device_type type = second_ ? second_->plan_devices[plan] : 0;
  if (type != 0 && Device(queue).kind() != (type == CL_DEVICE_TYPE_CPU ? "cpu" : "gpu"))
    return false;
  const uint32_t key = network.plans[plan].key_kernel;
  if (key == KB_NO_KERNEL)
    return type != 0;
  const std::shared_ptr<Service> service = find_service(&kernel_at(key), queue);
  const kb_implementation best = service->list().at(0);
  // Providers decline some of this plan's calls, which would be left to the reference kernel.
  if (type == CL_DEVICE_TYPE_CPU && best.way == std::string_view("library") &&
      service->builtin.table.tuned_count == 0)
    return false;
  return best.status == KB_IMPLEMENTATION_CHOSEN && best.way != std::string_view("semantics");
}

const kb_plan &NetworkTables::choose_plan(cl_command_queue queue) const {
  if (const char *wanted = os::variable("KERNELBIND_PLAN"); wanted && *wanted) {
    std::vector<std::string> names;
    for (const kb_plan &plan : std::span(network.plans, network.plan_count))
      if (names.emplace_back(plan.name) == wanted)
        return plan;
    fail(CL_INVALID_OPERATION, "KERNELBIND_PLAN is '", wanted,
         "', but its plans are: ", joined(names));
  }
  for (uint32_t plan = 0; plan < network.plan_count; ++plan)
    if (suits(plan, queue))
      return network.plans[plan];
  return network.plans[network.default_plan];
}

std::span<const char> NetworkTables::contents_of(uint32_t constant,
                                                 std::vector<char> &converted) const {
  const std::span stored(network.bytes + network.constants[constant].offset,
                         network.constants[constant].size);
  if (!second_ || second_->conversions[constant] == KB_CONVERSION_NONE)
    return stored;
  if (converted.empty())
    converted = second_->conversions[constant] == KB_CONVERSION_HALF_TO_FLOAT
                    ? convert_each<cl_half, float>(
                          stored, [](cl_half value) { return cl_half_to_float(value); })
                    : convert_each<float, cl_half>(stored, [](float value) {
                        return cl_half_from_float(value, CL_HALF_RTE);
                      });
  return converted;
}

} // namespace kernelbind::builtins
