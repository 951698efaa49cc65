// Prints the layout of each type, and the value of each constant, that passes between a program and
// the SYCL library. It is compiled without access control.
#include "layouts.hpp"

#include <sycl/sycl.hpp>

int main() {
  using namespace sycl;
  SHOW_TYPE(context);
  SHOW_TYPE(device);
  SHOW_TYPE(platform);
  SHOW_TYPE(event);
  SHOW_TYPE(property_list);
  SHOW_TYPE(exception_list);
  SHOW_TYPE(handler);
  SHOW_TYPE(detail::chosen_device);
  SHOW_TYPE(detail::type_selector);

  SHOW_TYPE(queue);
  SHOW_MEMBER(queue, properties_);
  SHOW_MEMBER(queue, state_);

  SHOW_TYPE(exception);
  SHOW_MEMBER(exception, code_);
  SHOW_MEMBER(exception, message_);
  SHOW_MEMBER(exception, context_);

  SHOW_TYPE(interop_handle);
  SHOW_MEMBER(interop_handle, buffers_);
  SHOW_MEMBER(interop_handle, queue_);
  SHOW_MEMBER(interop_handle, device_);
  SHOW_MEMBER(interop_handle, context_);

  SHOW_TYPE(detail::accessed_box);
  SHOW_MEMBER(detail::accessed_box, memory);
  SHOW_MEMBER(detail::accessed_box, element_size);
  SHOW_MEMBER(detail::accessed_box, part.whole);
  SHOW_MEMBER(detail::accessed_box, part.size);
  SHOW_MEMBER(detail::accessed_box, part.offset);

  SHOW_TYPE(detail::argument);
  SHOW_MEMBER(detail::argument, kind);
  SHOW_MEMBER(detail::argument, offset);

  // The library owns it, so it may grow.
  SHOW_MEMBER(detail::device_limits, max_group_size);
  SHOW_MEMBER(detail::device_limits, compute_units);
  SHOW_MEMBER(detail::device_limits, local_bytes);
  SHOW_MEMBER(detail::device_limits, is_cpu);

  SHOW_TYPE(detail::event_list);
  SHOW_MEMBER(detail::event_list, first_);
  SHOW_MEMBER(detail::event_list, count_);

  SHOW_TYPE(detail::event_state);
  SHOW_MEMBER(detail::event_state, source);
  SHOW_MEMBER(detail::event_state, task);
  SHOW_MEMBER(detail::event_state, serial);

  SHOW_TYPE(detail::launch_shape);
  SHOW_MEMBER(detail::launch_shape, dimensions);
  SHOW_MEMBER(detail::launch_shape, global);
  SHOW_MEMBER(detail::launch_shape, local);
  SHOW_MEMBER(detail::launch_shape, offset);
  SHOW_MEMBER(detail::launch_shape, is_plain_range);

  SHOW_TYPE(detail::outlined_kernel);
  SHOW_MEMBER(detail::outlined_kernel, version);
  SHOW_MEMBER(detail::outlined_kernel, kernel);
  SHOW_MEMBER(detail::outlined_kernel, arguments);
  SHOW_MEMBER(detail::outlined_kernel, loads_pointers);

  SHOW_TYPE(detail::requirement);
  SHOW_MEMBER(detail::requirement, memory);
  SHOW_MEMBER(detail::requirement, writes);
  SHOW_MEMBER(detail::requirement, discards);
  SHOW_MEMBER(detail::requirement, is_for_host_task);

  SHOW_TYPE(detail::selector_by_aspects);
  SHOW_MEMBER(detail::selector_by_aspects, wanted);
  SHOW_MEMBER(detail::selector_by_aspects, denied);

  SHOW_VALUE(aspect::cpu);
  SHOW_VALUE(aspect::gpu);
  SHOW_VALUE(aspect::accelerator);
  SHOW_VALUE(aspect::custom);
  SHOW_VALUE(aspect::emulated);
  SHOW_VALUE(aspect::host_debuggable);
  SHOW_VALUE(aspect::fp16);
  SHOW_VALUE(aspect::fp64);
  SHOW_VALUE(aspect::atomic64);
  SHOW_VALUE(aspect::image);
  SHOW_VALUE(aspect::online_compiler);
  SHOW_VALUE(aspect::online_linker);
  SHOW_VALUE(aspect::queue_profiling);
  SHOW_VALUE(aspect::usm_device_allocations);
  SHOW_VALUE(aspect::usm_host_allocations);
  SHOW_VALUE(aspect::usm_atomic_host_allocations);
  SHOW_VALUE(aspect::usm_shared_allocations);
  SHOW_VALUE(aspect::usm_atomic_shared_allocations);
  SHOW_VALUE(aspect::usm_system_allocations);

  SHOW_VALUE(errc::success);
  SHOW_VALUE(errc::runtime);
  SHOW_VALUE(errc::kernel);
  SHOW_VALUE(errc::accessor);
  SHOW_VALUE(errc::nd_range);
  SHOW_VALUE(errc::event);
  SHOW_VALUE(errc::kernel_argument);
  SHOW_VALUE(errc::build);
  SHOW_VALUE(errc::invalid);
  SHOW_VALUE(errc::memory_allocation);
  SHOW_VALUE(errc::platform);
  SHOW_VALUE(errc::profiling);
  SHOW_VALUE(errc::feature_not_supported);
  SHOW_VALUE(errc::kernel_not_supported);
  SHOW_VALUE(errc::backend_mismatch);

  SHOW_VALUE(usm::alloc::host);
  SHOW_VALUE(usm::alloc::device);
  SHOW_VALUE(usm::alloc::shared);
  SHOW_VALUE(usm::alloc::unknown);

  SHOW_VALUE(detail::argument_kind::value);
  SHOW_VALUE(detail::argument_kind::global_memory);
  SHOW_VALUE(detail::argument_kind::local_memory);
  SHOW_VALUE(detail::argument_kind::pointer);
  SHOW_VALUE(detail::argument_kind::pointer_offset);

  SHOW_VALUE(info::device_type::cpu);
  SHOW_VALUE(info::device_type::gpu);
  SHOW_VALUE(info::device_type::accelerator);
  SHOW_VALUE(info::device_type::custom);
  SHOW_VALUE(info::device_type::automatic);
  SHOW_VALUE(info::device_type::host);
  SHOW_VALUE(info::device_type::all);

  SHOW_VALUE(info::local_mem_type::none);
  SHOW_VALUE(info::local_mem_type::local);
  SHOW_VALUE(info::local_mem_type::global);

  SHOW_VALUE(info::global_mem_cache_type::none);
  SHOW_VALUE(info::global_mem_cache_type::read_only);
  SHOW_VALUE(info::global_mem_cache_type::read_write);

  SHOW_VALUE(info::fp_config::denorm);
  SHOW_VALUE(info::fp_config::inf_nan);
  SHOW_VALUE(info::fp_config::round_to_nearest);
  SHOW_VALUE(info::fp_config::round_to_zero);
  SHOW_VALUE(info::fp_config::round_to_inf);
  SHOW_VALUE(info::fp_config::fma);
  SHOW_VALUE(info::fp_config::correctly_rounded_divide_sqrt);
  SHOW_VALUE(info::fp_config::soft_float);

  SHOW_VALUE(info::event_command_status::submitted);
  SHOW_VALUE(info::event_command_status::running);
  SHOW_VALUE(info::event_command_status::complete);

  SHOW_VALUE(property::queue::in_order::bit);
  SHOW_VALUE(property::queue::enable_profiling::bit);
}
