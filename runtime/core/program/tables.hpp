// Reading a module's generated tables: whether they can be used, and how errors name their rows.
#pragma once

#include "support/error.hpp"

namespace kernelbind {

/// The layer that serves the kernel, through <kernelbind/layer.h>. Null for an ordinary kernel.
inline const kb_server *server_of(const kb_kernel &kernel) {
  const auto *extension = static_cast<const kb_kernel_extension *>(kernel.extension);
  return extension ? extension->server : nullptr;
}

/// Whether it is one of the user's, which a module's builds and options are for.
inline bool is_ordinary(const kb_kernel &kernel) {
  return !server_of(kernel) && !(kernel.flags & KB_KERNEL_INTERNAL);
}

/// The options of a kernel that stands for another with options, as a tuner's winner does, or null.
inline const kb_option_set *options_of(const kb_kernel &kernel) {
  const auto *extension = static_cast<const kb_kernel_extension *>(kernel.extension);
  const bool has_options = extension && extension->version >= 2 && !extension->server;
  return has_options ? static_cast<const kb_option_set *>(extension->data) : nullptr;
}

/// The kernel that such a one stands for.
inline const kb_kernel &original_of(const kb_kernel &kernel) {
  return kernel.module->kernels[kernel.index];
}

/// Null unless the kernel was generated with --checked.
inline const kb_checked_kernel *checks_of(const kb_kernel &kernel) {
  const auto *extension = static_cast<const kb_kernel_extension *>(kernel.extension);
  const bool has_checks = extension && extension->version == 1 && kernel.flags & KB_KERNEL_CHECKED;
  return has_checks ? static_cast<const kb_checked_kernel *>(extension->data) : nullptr;
}

/// The kernel whose program the launches of this one run.
inline const kb_kernel &as_launched(const kb_kernel &kernel) {
  const kb_checked_kernel *checks = checks_of(kernel);
  return checks ? checks->kernel : kernel;
}

/// Whether its source was made from C++, with its macros and files expanded.
inline bool is_printed(const kb_program &program) {
  return program.extension && program.extension->flags & KB_PROGRAM_PRINTED;
}

/// How an error names a kernel: "kernel 'saxpy' (blas.cl:12)".
std::string describe(const kb_kernel &kernel);

/// How an error names an argument: "argument 2 'y' (global float *)".
std::string describe_argument(const kb_kernel &kernel, cl_uint index);

/// record_exception(), with the kernel as the subject.
[[gnu::cold]] cl_int record_exception_about(const kb_kernel *kernel) noexcept;

/// Throws unless this runtime reads the module's tables.
inline void check_version(const kb_module &module) {
  if (module.abi_version < KB_ABI_OLDEST || module.abi_version > KB_ABI_VERSION)
    fail(CL_INVALID_PROGRAM, "module '", module.name, "' has tables of version ",
         module.abi_version, ", which kernelbind ", kb_version(),
         " cannot read: generate it again");
}

/// Shared libraries may define one module's symbols with different code. The dynamic loader gives
/// all of them the first library's tables, `used`, so none may launch from those until the library
/// whose extension is `own` has been unloaded.
void add_collision(const kb_module_extension *own, const kb_module *used);
void remove_collision(const kb_module_extension *own);
void check_no_collision(const kb_module &module);

/// guard() for a function of a kernel.
cl_int guard_kernel(const kb_kernel *kernel, auto &&body) noexcept {
  try {
    require(kernel, "the kernel", CL_INVALID_KERNEL);
    check_version(*kernel->module);
    check_no_collision(*kernel->module);
    body();
    return CL_SUCCESS;
  } catch (...) {
    return record_exception_about(kernel);
  }
}

/// Calls `action`, and names the kernel in an Error that it throws.
void name_in_errors(const kb_kernel &kernel, auto action) {
  try {
    action();
  } catch (const Error &error) {
    throw error.about(describe(kernel));
  }
}

} // namespace kernelbind
