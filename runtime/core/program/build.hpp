// One program of a module, under one set of options, on one device of one context.
#pragma once

#include "core/device/context.hpp"
#include "core/program/build_inputs.hpp"
#include "core/program/tables.hpp"

#include <optional>

namespace kernelbind {

class Build {
public:
  Build(Recipe recipe, const Queue &queue);

  /// Builds at the first call, for which other callers wait. After a failure the next call tries
  /// again. `waiting` is the caller's queue, if it has one.
  const Program &program(cl_command_queue waiting);

  /// Throws unless the built kernel is the one that its wrapper was generated for.
  Ref<cl_kernel> create_kernel(const kb_kernel &kernel, cl_command_queue waiting = nullptr);

  /// Throws if the program, which must be built, would ignore this global offset.
  void check_offset(const kb_range &offset) const;

  const DeviceFacts &device() const { return device_; }
  const Context &context() const { return *context_; }

  /// Set when the runtime has let go of the build: whoever caches this object should too.
  std::atomic<bool> retired = false;

private:
  std::shared_ptr<Context> context_;
  DeviceFacts device_;
  /// Keeps the handle of a sub-device from being reused.
  Ref<cl_device_id> device_reference_;
  std::mutex mutex_;
  std::optional<Recipe> recipe_; ///< until it is built
  Program program_;
};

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

} // namespace kernelbind
