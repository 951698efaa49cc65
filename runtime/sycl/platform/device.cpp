// Listing and choosing devices, and their aspects.
#include "sycl/platform/site.hpp"

#include <algorithm>
#include <cstdlib>

namespace sycl {
namespace detail {
namespace {

bool is_of_type(const device &candidate, info::device_type type) {
  if (type == info::device_type::automatic)
    return candidate == device();
  return type == info::device_type::all || candidate.get_info<info::device::device_type>() == type;
}

/// This makes no context for the default device, which another type of device may be wanted over.
bool is_named_by_environment(const device &candidate) {
  cl_device_id named = nullptr;
  return kb_find_device(std::getenv("KERNELBIND_DEVICE"), &named) == CL_SUCCESS &&
         named == internals::state(candidate);
}

bool has_aspect(const device &asked, aspect wanted) {
  const kb::device native = device_of(asked);
  switch (wanted) {
  case aspect::cpu:
    return is_of_type(asked, info::device_type::cpu);
  case aspect::gpu:
    return is_of_type(asked, info::device_type::gpu);
  case aspect::accelerator:
    return is_of_type(asked, info::device_type::accelerator);
  case aspect::custom:
    return is_of_type(asked, info::device_type::custom);
  case aspect::emulated:
    return kernelbind::driver_of(native.platform_name()).is_simulator ||
           native.platform_name().find("Emulation") != std::string::npos;
  case aspect::fp64:
    return native.has_extension("cl_khr_fp64");
  case aspect::atomic64:
    return native.has_extension("cl_khr_int64_base_atomics") &&
           native.has_extension("cl_khr_int64_extended_atomics");
  case aspect::online_compiler:
    return native.info<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE);
  case aspect::online_linker:
    return native.info<cl_bool>(CL_DEVICE_LINKER_AVAILABLE);
  case aspect::fp16: // sycl::half computes in float.
  case aspect::queue_profiling:
  case aspect::usm_device_allocations:
  case aspect::usm_host_allocations:
  case aspect::usm_shared_allocations:
    return true;
  default:
    return false;
  }
}

} // namespace

cl_device_id select_device(const std::function<int(const device &)> &score) {
  cl_device_id best = nullptr;
  int highest = -1;
  std::string names;
  for (const device &candidate : device::get_devices()) {
    if (const int points = score(candidate); points > highest) {
      highest = points;
      best = internals::state(candidate);
    }
    names += (names.empty() ? "'" : ", '") + candidate.get_info<info::device::name>() + '\'';
  }
  if (!best)
    refuse(errc::runtime,
           names.empty() ? "there is no OpenCL device"
                         : "the selector accepts none of the devices: ",
           names);
  return best;
}

int type_selector::operator()(const device &candidate) const {
  if (type == info::device_type::automatic)
    return is_of_type(candidate, type);
  return is_of_type(candidate, type) ? is_named_by_environment(candidate) : -1;
}

int selector_by_aspects::operator()(const device &candidate) const {
  const auto is_there = [&](aspect which) { return candidate.has(which); };
  if (!std::ranges::all_of(wanted, is_there) || std::ranges::any_of(denied, is_there))
    return -1;
  return is_named_by_environment(candidate);
}

} // namespace detail

device::device()
    : state_(detail::translating([] { return kb::detail::check_result(kb_default_device()); })) {}

std::vector<device> device::get_devices(info::device_type type) {
  std::vector<device> found;
  for (const kb::device &native : detail::translating(kb::devices))
    if (const device each(detail::internals(), native.handle()); detail::is_of_type(each, type))
      found.push_back(each);
  return found;
}

platform device::get_platform() const {
  return detail::internals::make<platform>(detail::translating(
      [&] { return detail::device_of(*this).info<cl_platform_id>(CL_DEVICE_PLATFORM); }));
}

bool device::has(aspect wanted) const {
  return detail::translating([&] { return detail::has_aspect(*this, wanted); });
}

bool device::has_extension(const std::string &name) const {
  return detail::translating([&] { return detail::device_of(*this).has_extension(name); });
}

std::vector<platform> platform::get_platforms() {
  std::vector<platform> found;
  for (const device &each : device::get_devices())
    if (const platform its = each.get_platform(); std::ranges::count(found, its) == 0)
      found.push_back(its);
  return found;
}

std::vector<device> platform::get_devices(info::device_type type) const {
  std::vector<device> found = device::get_devices(type);
  std::erase_if(found, [&](const device &each) { return each.get_platform() != *this; });
  return found;
}

bool platform::has(aspect wanted) const {
  return std::ranges::all_of(get_devices(), [&](const device &each) { return each.has(wanted); });
}

} // namespace sycl
