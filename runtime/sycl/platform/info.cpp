// The answers of get_info() for platforms and devices.
#include "support/info.hpp"
#include "sycl/platform/site.hpp"

#include <sstream>

namespace sycl {
namespace {

using detail::query;

/// Each overload asks OpenCL, and converts to the type that the query has.
template <class Answer>
Answer ask(const auto &asked, query<Answer>, cl_uint name) {
  const auto native = detail::internals::state(asked);
  // OpenCL numbers the kinds of local memory and of cache as SYCL does.
  if constexpr (std::is_same_v<Answer, bool> || std::is_enum_v<Answer>)
    return static_cast<Answer>(kernelbind::info<cl_uint>(native, name));
  else
    return kernelbind::info<Answer>(native, name);
}

std::vector<std::string> ask(const auto &asked, query<std::vector<std::string>>, cl_uint name) {
  std::istringstream words(ask(asked, query<std::string>(), name));
  return {std::istream_iterator<std::string>(words), {}};
}

std::vector<info::fp_config> ask(const device &asked, query<std::vector<info::fp_config>>,
                                 cl_uint name) {
  using enum info::fp_config;
  static constexpr std::pair<cl_device_fp_config, info::fp_config> meanings[] = {
      {CL_FP_DENORM, denorm},
      {CL_FP_INF_NAN, inf_nan},
      {CL_FP_ROUND_TO_NEAREST, round_to_nearest},
      {CL_FP_ROUND_TO_ZERO, round_to_zero},
      {CL_FP_ROUND_TO_INF, round_to_inf},
      {CL_FP_FMA, fma},
      {CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, correctly_rounded_divide_sqrt},
      {CL_FP_SOFT_FLOAT, soft_float}};
  const auto bits = ask(asked, query<cl_device_fp_config>(), name);
  std::vector<info::fp_config> found;
  for (const auto &[bit, meaning] : meanings)
    if (bits & bit)
      found.push_back(meaning);
  return found;
}

template <int N>
range<N> ask(const device &asked, query<range<N>>, cl_uint name) {
  const auto sizes = ask(asked, query<std::vector<size_t>>(), name);
  range<N> reversed;
  for (int d = 0; d < N; ++d)
    reversed[d] = sizes.at(static_cast<size_t>(N - 1 - d));
  return reversed;
}

info::device_type type_of(const device &asked) {
  using enum info::device_type;
  const std::string kind = detail::device_of(asked).kind();
  return kind == "cpu" ? cpu : kind == "gpu" ? gpu : kind == "custom" ? custom : accelerator;
}

std::vector<aspect> aspects_of(const device &asked) {
  std::vector<aspect> found;
  for (int each = 0; each <= static_cast<int>(aspect::usm_system_allocations); ++each)
    if (asked.has(aspect(each)))
      found.push_back(aspect(each));
  return found;
}

} // namespace

#define KB_QUERY(Object, name, ...)                                                                \
  template <>                                                                                      \
  KB_SYCL_API info::Object::name::return_type Object::get_info<info::Object::name>() const {       \
    using Query = info::Object::name;                                                              \
    return detail::translating([&asked = *this]() -> Query::return_type {                          \
      static_cast<void>(asked);                                                                    \
      return __VA_ARGS__;                                                                          \
    });                                                                                            \
  }
#define KB_DEVICE_QUERY(name, code) KB_QUERY(device, name, ask(asked, Query(), code))
#define KB_WIDTHS(type, TYPE)                                                                      \
  KB_DEVICE_QUERY(preferred_vector_width_##type, CL_DEVICE_PREFERRED_VECTOR_WIDTH_##TYPE)          \
  KB_DEVICE_QUERY(native_vector_width_##type, CL_DEVICE_NATIVE_VECTOR_WIDTH_##TYPE)

KB_QUERY(platform, name, ask(asked, Query(), CL_PLATFORM_NAME))
KB_QUERY(platform, vendor, ask(asked, Query(), CL_PLATFORM_VENDOR))
KB_QUERY(platform, version, ask(asked, Query(), CL_PLATFORM_VERSION))
KB_QUERY(platform, profile, ask(asked, Query(), CL_PLATFORM_PROFILE))
KB_QUERY(platform, extensions, ask(asked, Query(), CL_PLATFORM_EXTENSIONS))

KB_DEVICE_QUERY(name, CL_DEVICE_NAME)
KB_DEVICE_QUERY(vendor, CL_DEVICE_VENDOR)
KB_DEVICE_QUERY(version, CL_DEVICE_VERSION)
KB_DEVICE_QUERY(backend_version, CL_DEVICE_VERSION)
KB_DEVICE_QUERY(opencl_c_version, CL_DEVICE_OPENCL_C_VERSION)
KB_DEVICE_QUERY(profile, CL_DEVICE_PROFILE)
KB_DEVICE_QUERY(extensions, CL_DEVICE_EXTENSIONS)
KB_DEVICE_QUERY(vendor_id, CL_DEVICE_VENDOR_ID)
KB_DEVICE_QUERY(max_compute_units, CL_DEVICE_MAX_COMPUTE_UNITS)
KB_DEVICE_QUERY(max_clock_frequency, CL_DEVICE_MAX_CLOCK_FREQUENCY)
KB_DEVICE_QUERY(max_work_item_dimensions, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)
KB_DEVICE_QUERY(address_bits, CL_DEVICE_ADDRESS_BITS)
KB_DEVICE_QUERY(mem_base_addr_align, CL_DEVICE_MEM_BASE_ADDR_ALIGN)
KB_DEVICE_QUERY(global_mem_cache_line_size, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE)
KB_DEVICE_QUERY(max_work_group_size, CL_DEVICE_MAX_WORK_GROUP_SIZE)
KB_DEVICE_QUERY(max_parameter_size, CL_DEVICE_MAX_PARAMETER_SIZE)
KB_DEVICE_QUERY(profiling_timer_resolution, CL_DEVICE_PROFILING_TIMER_RESOLUTION)
KB_DEVICE_QUERY(global_mem_size, CL_DEVICE_GLOBAL_MEM_SIZE)
KB_DEVICE_QUERY(global_mem_cache_size, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)
KB_DEVICE_QUERY(local_mem_size, CL_DEVICE_LOCAL_MEM_SIZE)
KB_DEVICE_QUERY(max_mem_alloc_size, CL_DEVICE_MAX_MEM_ALLOC_SIZE)
KB_DEVICE_QUERY(max_constant_buffer_size, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)
KB_DEVICE_QUERY(global_mem_cache_type, CL_DEVICE_GLOBAL_MEM_CACHE_TYPE)
KB_DEVICE_QUERY(local_mem_type, CL_DEVICE_LOCAL_MEM_TYPE)
KB_DEVICE_QUERY(single_fp_config, CL_DEVICE_SINGLE_FP_CONFIG)
KB_DEVICE_QUERY(is_available, CL_DEVICE_AVAILABLE)
KB_DEVICE_QUERY(is_compiler_available, CL_DEVICE_COMPILER_AVAILABLE)
KB_DEVICE_QUERY(is_endian_little, CL_DEVICE_ENDIAN_LITTLE)
KB_DEVICE_QUERY(error_correction_support, CL_DEVICE_ERROR_CORRECTION_SUPPORT)
KB_DEVICE_QUERY(max_work_item_sizes<1>, CL_DEVICE_MAX_WORK_ITEM_SIZES)
KB_DEVICE_QUERY(max_work_item_sizes<2>, CL_DEVICE_MAX_WORK_ITEM_SIZES)
KB_DEVICE_QUERY(max_work_item_sizes<3>, CL_DEVICE_MAX_WORK_ITEM_SIZES)
KB_DEVICE_QUERY(driver_version, CL_DRIVER_VERSION)
KB_WIDTHS(char, CHAR)
KB_WIDTHS(short, SHORT)
KB_WIDTHS(int, INT)
KB_WIDTHS(long, LONG)
KB_WIDTHS(float, FLOAT)
KB_WIDTHS(double, DOUBLE)
KB_WIDTHS(half, HALF)
KB_QUERY(device, platform, asked.get_platform())
KB_QUERY(device, device_type, type_of(asked))
KB_QUERY(device, sub_group_sizes, {1})
KB_QUERY(device, max_num_sub_groups,
         static_cast<std::uint32_t>(asked.get_info<info::device::max_work_group_size>()))
KB_QUERY(device, aspects, aspects_of(asked))
KB_QUERY(device, host_unified_memory, detail::device_of(asked).shares_host_memory())
KB_QUERY(device, half_fp_config, {info::fp_config::inf_nan, info::fp_config::round_to_nearest})
KB_QUERY(device, double_fp_config,
         asked.has(aspect::fp64) ? ask(asked, Query(), CL_DEVICE_DOUBLE_FP_CONFIG)
                                 : Query::return_type())

#undef KB_WIDTHS
#undef KB_DEVICE_QUERY
#undef KB_QUERY

} // namespace sycl
