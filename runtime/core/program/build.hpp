// One program of a module, under one set of options, on one device of one context.
#pragma once

#include "core/device/context.hpp"
#include "core/program/source_edits.hpp"
#include "core/program/tables.hpp"

namespace kernelbind {

class Build {
public:
  Build(const kb_program &program, Options run_time_options, std::optional<SourceEdits> edits,
        const Queue &queue);

  /// The first call makes it: from a binary, else from the cache, else from source. Other callers
  /// wait for that, and after a failure the next one tries again. `waiting` is the caller's queue,
  /// if it has one.
  const Program &program(cl_command_queue waiting);

  /// Throws unless the built kernel is the one that its wrapper was generated for.
  Ref<cl_kernel> create_kernel(const kb_kernel &kernel, cl_command_queue waiting = nullptr);

  /// Throws if the program, which must be built, would ignore this global offset.
  void check_offset(const kb_range &offset) const;

  /// The module's, followed by the launch's.
  const Options &run_time_options() const { return run_time_options_; }
  /// Whether it may have files that the options supply, or that KERNELBIND_SOURCE_DIR holds. What
  /// the generator proved of the kernels' bodies then does not hold.
  bool has_other_files() const { return has_other_files_; }
  const DeviceFacts &device() const { return device_; }
  const Context &context() const { return *context_; }

  /// Set when the runtime has let go of the build: whoever caches this object should too.
  std::atomic<bool> retired = false;
  /// Set when it is built, if its program has a Tenancy.
  std::atomic<bool> is_tenant = false;

private:
  std::shared_ptr<Context> context_;
  DeviceFacts device_;
  /// Keeps the handle of a sub-device from being reused.
  Ref<cl_device_id> device_reference_;
  Options run_time_options_;
  bool has_other_files_;
  std::mutex mutex_;
  std::optional<SourceEdits> edits_;  ///< until it is built
  std::optional<BuildInputs> inputs_; ///< until it is built
  Program program_;
};

} // namespace kernelbind
