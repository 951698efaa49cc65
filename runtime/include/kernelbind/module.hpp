// Building modules by hand, and reaching their OpenCL objects. None of this is required.
// A kernel is given as its generated object, or as a const kb_kernel *.
#ifndef KERNELBIND_MODULE_HPP
#define KERNELBIND_MODULE_HPP

#include <kernelbind/detail/handle.hpp>
#include <kernelbind/module.h>
#include <kernelbind/options.hpp>

#include <string>

KB_BEGIN_NAMES
namespace kb {

/// One reference to a cl_program or a cl_kernel, which handle() gives.
using program_handle = detail::object<cl_program>;
using kernel_handle = detail::object<cl_kernel>;

/// What a kernel may do to a buffer, image or pipe.
enum class access : cl_uint {
  none = KB_ACCESS_NONE,
  read = KB_ACCESS_READ,
  write = KB_ACCESS_WRITE,
  read_write = KB_ACCESS_READ_WRITE
};

/// Sets the module's run-time build options, in place of any set before. kb::options(which) gives
/// them back.
inline void set_options(const kb_module *which, const std::string &text) {
  detail::check(kb_set_options(which, detail::whole_text(text, "the options")));
}

/// Builds the module's programs now, for the context and device of the queue `target`.
inline void build(const kb_module *which, detail::any<cl_command_queue> target = {}) {
  detail::check(kb_build(which, target.raw));
}

/// Starts that build on other threads, and returns. A launch or build() waits, and reports failure.
inline void start_build(const kb_module *which, detail::any<cl_command_queue> target = {}) {
  detail::check(kb_start_build(which, target.raw));
}

/// Releases the module's programs and kernels on every device. A later launch builds again.
inline void release_module(const kb_module *which) { detail::check(kb_release_module(which)); }

/// Finds a kernel by its wrapper's name without the module's.
inline const kb_kernel *find_kernel(const kb_module *which, const std::string &name) {
  return detail::check_result(kb_find_kernel(which, name.c_str()));
}

/// The built program that holds a kernel.
inline program_handle get_program(detail::any<const kb_kernel *> which,
                                  detail::any<cl_command_queue> target = {}) {
  cl_program built = nullptr;
  detail::check(kb_get_program(which.raw, target.raw, &built));
  return program_handle(built);
}

/// A new cl_kernel for your own use. Launches never touch its arguments.
inline kernel_handle create_kernel(detail::any<const kb_kernel *> which,
                                   detail::any<cl_command_queue> target = {}) {
  cl_kernel made = nullptr;
  detail::check(kb_create_kernel(which.raw, target.raw, &made));
  return kernel_handle(made);
}

/// What the kernel may do to its parameter `index` under the module's present options.
inline access get_access(detail::any<const kb_kernel *> which, cl_uint index) {
  cl_uint bits = KB_ACCESS_NONE;
  detail::check(kb_get_access(which.raw, index, &bits));
  return static_cast<access>(bits);
}

// The same functions for launches that have the options `with`.

inline void build_with(const kb_module *which, const options &with,
                       detail::any<cl_command_queue> target = {}) {
  detail::check(kb_build_with(which, with.raw().handle(), target.raw));
}

inline void start_build_with(const kb_module *which, const options &with,
                             detail::any<cl_command_queue> target = {}) {
  detail::check(kb_start_build_with(which, with.raw().handle(), target.raw));
}

inline program_handle get_program_with(detail::any<const kb_kernel *> which, const options &with,
                                       detail::any<cl_command_queue> target = {}) {
  cl_program built = nullptr;
  detail::check(kb_get_program_with(which.raw, with.raw().handle(), target.raw, &built));
  return program_handle(built);
}

inline kernel_handle create_kernel_with(detail::any<const kb_kernel *> which, const options &with,
                                        detail::any<cl_command_queue> target = {}) {
  cl_kernel made = nullptr;
  detail::check(kb_create_kernel_with(which.raw, with.raw().handle(), target.raw, &made));
  return kernel_handle(made);
}

inline access get_access_with(detail::any<const kb_kernel *> which, const options &with,
                              cl_uint index) {
  cl_uint bits = KB_ACCESS_NONE;
  detail::check(kb_get_access_with(which.raw, with.raw().handle(), index, &bits));
  return static_cast<access>(bits);
}

} // namespace kb
KB_END_NAMES

#endif
