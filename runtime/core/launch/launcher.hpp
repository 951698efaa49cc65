// A kernel made ready for one queue and one set of options. It has a cl_kernel of its own, so one
// thread uses it at a time.
#pragma once

#include "core/launch/arguments.hpp"
#include "core/launch/bounds_check.hpp"
#include "core/launch/submit.hpp"
#include "core/program/build.hpp"
#include "core/program/option_set.hpp"

namespace kernelbind {

/// The launches that a launcher takes from kb_enqueue_packed(). With a null kernel, there are none.
struct PackedKey {
  const kb_kernel *packed_kernel = nullptr;
  cl_command_queue packed_queue = nullptr;
};

class Launcher : public PackedKey {
public:
  /// Builds the kernel's program if need be. A null `queue` is the default one, and `options` may
  /// be null.
  Launcher(const kb_kernel &kernel, cl_command_queue queue, const kb_option_set *options);

  bool is_for(const kb_kernel *kernel, cl_command_queue queue, OptionsKey options) const {
    return key_ == (options ? options : kernel) && queue == given_queue_ &&
           (!options || kernel == kernel_);
  }
  const kb_kernel *kernel() const { return kernel_; }
  cl_command_queue given_queue() const { return given_queue_; }
  OptionsKey options_key() const { return options_.get(); }

  /// The module's run-time options followed by the launch's, as its build has them.
  const Options &run_time_options() const { return build_->run_time_options(); }

  /// Whether its build or its queue is no longer the one that a launch should get.
  bool is_stale() const;

  /// Whether a launch's sizes suit enqueue_fast(), and nothing is being traced.
  [[gnu::always_inline]] static bool has_ordinary_sizes(const kb_launch &how) {
    return !trace::on() && are_ordinary(how.global, how.local);
  }

  /// Zero if the launch needs nothing else, `checks_bounds` if it needs only that, and otherwise
  /// neither. Its options are left to the caller.
  [[gnu::always_inline]] uintptr_t extras(const kb_launch &how) const {
    return (how.wait_count | how.blocking | how.indirect_count | how.offset.dimensions) |
           own_extras_ | how.flags | how.reserved[0] | how.reserved[1];
  }
  bool has_bounds() const { return bounds_ != nullptr; }
  static constexpr uintptr_t checks_bounds = ~(UINTPTR_MAX >> 1);

  /// Each sort of kernel has an instance, so one with nothing to check pays nothing.
  template <bool has_bounds>
  [[gnu::always_inline]] void enqueue_fast(const kb_launch &how, const kb_arg *args) {
    const kb_arg *const end = set_arguments(args);
    if (has_bounds && !bounds_->has_passed(how.global, how.local, args)) [[unlikely]]
      bounds_->check_anew(how.global, how.local, args);
    if (const cl_int status = call_driver(how.global, sizes_of(how.local), how.event)) [[unlikely]]
      fail_fast_path(status, how, end);
  }

  /// The same for a launch that its PackedKey names. False if the sizes are not ordinary, or the
  /// driver has refused an argument: enqueue() knows what to do or say then.
  [[gnu::always_inline]] bool enqueue_packed(const kb_range *sizes, const kb_packed_arg *args,
                                             cl_event *event) {
    const kb_range &global = sizes[0], &local = sizes[1];
    // OpenCL's failures are negative, so one test finds both a refusal and a check to make.
    const cl_int state = arguments_.set_packed(args) | has_bounds_;
    const auto enqueue = [&](const size_t *local_size) {
      if (const cl_int status = call_driver(global, local_size, event)) [[unlikely]]
        fail_packed(status, sizes, args);
      return true;
    };
    if (state == 0) [[likely]] {
      if (local.dimensions == 0) [[likely]]
        return is_populated(global) && enqueue(nullptr);
      return are_ordinary(global, local) && enqueue(local.size);
    }
    if (state < 0) [[unlikely]] {
      arguments_.forget();
      return false;
    }
    if (!bounds_->has_passed(global, local, args)) [[unlikely]] {
      if (!are_ordinary(global, local))
        return false;
      bounds_->check_anew(global, local, args);
    }
    return enqueue(sizes_of(local));
  }

  /// Any launch that passes check_members(). What is left to do is the submission's finish(), which
  /// may wait for long.
  std::optional<Submission> enqueue(const kb_launch &how, const kb_arg *args);

private:
  /// A call with nine arguments that may throw would cost its caller a register, for the frame.
  [[gnu::always_inline]] cl_int call_driver(const kb_range &global, const size_t *local,
                                            cl_event *event) noexcept {
    return clEnqueueNDRangeKernel(queue_handle_, handle_.get(), global.dimensions, nullptr,
                                  global.size, local, 0, nullptr, event);
  }

  [[gnu::always_inline]] const kb_arg *set_arguments(const kb_arg *args) {
    // `all` is `args` again. It is passed in so that the loop need not keep `args` in a register.
    return arguments_.set(args, [this](const kb_arg *all) { return start_over(all); });
  }

  [[noreturn, gnu::cold]] void fail_fast_path(cl_int status, const kb_launch &how,
                                              const kb_arg *end_of_args) const;
  [[noreturn, gnu::cold]] void fail_packed(cl_int status, const kb_range *sizes,
                                           const kb_packed_arg *packed) const;
  [[noreturn, gnu::cold]] void fail_enqueue(cl_int status, const Geometry &geometry,
                                            const kb_arg *args) const;
  [[gnu::cold]] const kb_arg *start_over(const kb_arg *args);
  [[gnu::cold]] void set_arguments_in_banks(const kb_arg *args);
  [[gnu::cold]] void keep_arguments(const kb_arg *args, cl_event event) const;
  void choose_paths();
  void check_local_memory() const;
  void set_indirect_svm(const kb_launch &how);

  const kb_kernel *kernel_;
  cl_command_queue given_queue_;
  SharedOptions options_;
  /// Its options, or else its kernel, so that a launch with none has one comparison fewer.
  const void *key_ = options_ ? options_key() : kernel_;
  std::shared_ptr<Queue> queue_;
  cl_command_queue queue_handle_;
  bool debug_;
  std::shared_ptr<Build> build_;
  Ref<cl_kernel> handle_;
  GeometryRules rules_;
  Arguments arguments_;
  cl_ulong own_local_bytes_;
  /// The most that the local pointers may add up to, unless each one's own check is enough. It is
  /// negative if the kernel's own variables are too large by themselves.
  std::optional<cl_long> local_room_;
  bool has_partners_;
  bool reconfigures_;
  bool keeps_arguments_;
  bool needs_event_ = has_partners_ || keeps_arguments_;
  bool has_indirect_svm_ = false;
  std::unique_ptr<bounds::Check> bounds_;
  uintptr_t own_extras_ = 0;
  cl_int has_bounds_ = bounds_ != nullptr;
};

} // namespace kernelbind
