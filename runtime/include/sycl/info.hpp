// What get_info() can be asked. Each query is a class that names the type of its answer.
#ifndef KERNELBIND_SYCL_INFO_HPP
#define KERNELBIND_SYCL_INFO_HPP

#include <sycl/detail/host.hpp>
#include <sycl/range.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace sycl {

enum class aspect {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations
};

namespace detail {

template <class Answer>
struct query {
  using return_type = Answer;
};

} // namespace detail

namespace info {

enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };
enum class local_mem_type { none, local, global };
enum class global_mem_cache_type { none, read_only, read_write };
enum class fp_config {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float
};
enum class event_command_status { submitted, running, complete };

namespace platform {
struct name : detail::query<std::string> {};
struct vendor : detail::query<std::string> {};
struct version : detail::query<std::string> {};
struct profile : detail::query<std::string> {};
struct extensions : detail::query<std::vector<std::string>> {};
} // namespace platform

namespace device {
struct name : detail::query<std::string> {};
struct vendor : detail::query<std::string> {};
struct driver_version : detail::query<std::string> {};
struct version : detail::query<std::string> {};
struct backend_version : detail::query<std::string> {};
struct opencl_c_version : detail::query<std::string> {};
struct profile : detail::query<std::string> {};
struct platform : detail::query<sycl::platform> {};
struct device_type : detail::query<info::device_type> {};
struct aspects : detail::query<std::vector<aspect>> {};
struct extensions : detail::query<std::vector<std::string>> {};
struct vendor_id : detail::query<std::uint32_t> {};
struct max_compute_units : detail::query<std::uint32_t> {};
struct max_clock_frequency : detail::query<std::uint32_t> {};
struct max_work_item_dimensions : detail::query<std::uint32_t> {};
struct max_num_sub_groups : detail::query<std::uint32_t> {};
struct sub_group_sizes : detail::query<std::vector<std::size_t>> {};
struct address_bits : detail::query<std::uint32_t> {};
struct mem_base_addr_align : detail::query<std::uint32_t> {};
struct global_mem_cache_line_size : detail::query<std::uint32_t> {};
struct preferred_vector_width_char : detail::query<std::uint32_t> {};
struct preferred_vector_width_short : detail::query<std::uint32_t> {};
struct preferred_vector_width_int : detail::query<std::uint32_t> {};
struct preferred_vector_width_long : detail::query<std::uint32_t> {};
struct preferred_vector_width_float : detail::query<std::uint32_t> {};
struct preferred_vector_width_double : detail::query<std::uint32_t> {};
struct preferred_vector_width_half : detail::query<std::uint32_t> {};
struct native_vector_width_char : detail::query<std::uint32_t> {};
struct native_vector_width_short : detail::query<std::uint32_t> {};
struct native_vector_width_int : detail::query<std::uint32_t> {};
struct native_vector_width_long : detail::query<std::uint32_t> {};
struct native_vector_width_float : detail::query<std::uint32_t> {};
struct native_vector_width_double : detail::query<std::uint32_t> {};
struct native_vector_width_half : detail::query<std::uint32_t> {};
struct max_work_group_size : detail::query<std::size_t> {};
struct max_parameter_size : detail::query<std::size_t> {};
struct profiling_timer_resolution : detail::query<std::size_t> {};
struct global_mem_size : detail::query<std::uint64_t> {};
struct global_mem_cache_size : detail::query<std::uint64_t> {};
struct local_mem_size : detail::query<std::uint64_t> {};
struct max_mem_alloc_size : detail::query<std::uint64_t> {};
struct max_constant_buffer_size : detail::query<std::uint64_t> {};
struct global_mem_cache_type : detail::query<info::global_mem_cache_type> {};
struct local_mem_type : detail::query<info::local_mem_type> {};
struct half_fp_config : detail::query<std::vector<fp_config>> {};
struct single_fp_config : detail::query<std::vector<fp_config>> {};
struct double_fp_config : detail::query<std::vector<fp_config>> {};
struct is_available : detail::query<bool> {};
struct is_compiler_available : detail::query<bool> {};
struct is_endian_little : detail::query<bool> {};
struct error_correction_support : detail::query<bool> {};
struct host_unified_memory : detail::query<bool> {};
template <int Dimensions = 3>
struct max_work_item_sizes : detail::query<range<Dimensions>> {};
} // namespace device

namespace context {
struct platform : detail::query<sycl::platform> {};
struct devices : detail::query<std::vector<sycl::device>> {};
} // namespace context

namespace queue {
struct context : detail::query<sycl::context> {};
struct device : detail::query<sycl::device> {};
} // namespace queue

namespace event {
struct command_execution_status : detail::query<event_command_status> {};
} // namespace event

/// In nanoseconds.
namespace event_profiling {
struct command_submit : detail::query<std::uint64_t> {};
struct command_start : detail::query<std::uint64_t> {};
struct command_end : detail::query<std::uint64_t> {};
} // namespace event_profiling

} // namespace info
} // namespace sycl

#endif
