// Finds the fastest of several ways to do one job on one device, and remembers it.
#ifndef KERNELBIND_TUNER_HPP
#define KERNELBIND_TUNER_HPP

#include <kernelbind/detail/signature.hpp>

#include <functional>
#include <memory>

#ifdef KB_STATIC_RUNTIME
#error "kernelbind::tasks needs the shared runtime, but this code is compiled for the static one"
#endif

namespace kb {

/// Writes a line to the standard error stream.
KB_API void print_tuning_progress(const std::string &line);

struct tuner_options {
  /// How far a floating-point result may be from the first candidate's, relative to its size plus
  /// the typical size of the results. All other numbers must be equal.
  double tolerance = 1e-4;
  /// After this long, each candidate that is still close to the best gets no more than five runs.
  double seconds = 2;
  /// Whether to take a remembered winner. The new one is stored either way.
  bool use_remembered = true;
  /// Empty for silence.
  std::function<void(const std::string &line)> progress = print_tuning_progress;
  /// Must be zero.
  std::uintptr_t reserved[8] = {};
};

/// What became of one candidate.
struct tuning_trial {
  enum class outcome { timed, differs, cannot_launch };

  std::string name;
  outcome result = outcome::timed;
  /// Why it was dropped.
  std::string reason;
  /// The lower quartile of its runs, on the device's clock.
  double seconds = 0;
  std::size_t runs = 0;
  std::uint64_t reserved[4] = {};
};

namespace detail {

/// What a C++ type says of its numbers, for generated tables that do not describe their types.
struct number_layout {
  /// Zero if it is neither a number nor a vector of floats or doubles.
  unsigned char scalar_bytes = 0, lanes = 1;
  bool is_floating = false;
};

template <class T, class = void>
inline constexpr number_layout layout_of{};
template <class T>
inline constexpr number_layout layout_of<T, std::enable_if_t<std::is_arithmetic_v<T>>>{
    sizeof(T), 1, std::is_floating_point_v<T>};
template <class T, class... Vectors>
using if_one_of = std::enable_if_t<(std::is_same_v<T, Vectors> || ...)>;
template <class T>
inline constexpr number_layout
    layout_of<T, if_one_of<T, cl_float2, cl_float4, cl_float8, cl_float16, cl_double2, cl_double4,
                           cl_double8, cl_double16>>{sizeof(T::s[0]), sizeof(T) / sizeof(T::s[0]),
                                                     true};

struct tuner_argument {
  kb_arg raw;
  /// Of a buffer's elements, or of the value.
  number_layout elements;
};

template <class Parameter>
tuner_argument describe_argument(const Parameter &value) noexcept {
  return {raw_argument(value), layout_of<plain_t<Parameter>>};
}
template <class T>
tuner_argument describe_argument(const arg::buffer<T> &value) noexcept {
  return {value.raw(), layout_of<std::remove_cv_t<std::remove_all_extents_t<T>>>};
}

template <class Kernel, class... Given>
using launch_fault = fault_of<launch_takes, kernel_parameters<Kernel>, Given...>;

/// Calls `use` with an array that describes the arguments.
template <class Use, class... Parameters, class... Given>
auto with_arguments(Use use, type_list<Parameters...>, Given &&...given) {
  return [&](const Parameters &...values) {
    const tuner_argument arguments[] = {describe_argument(values)..., {}};
    return use(arguments);
  }(passed_as<Parameters>(std::forward<Given>(given))...);
}

} // namespace detail

/// The winner of a tuner's run. Its -D values apply to its own launches only.
class tuning {
public:
  /// Among all candidates, in the order added.
  KB_API std::size_t(index)() const; // In brackets, as <X11/Xos.h> has a macro index().
  KB_API const std::string &name() const;
  KB_API double seconds() const;
  /// Whether it came from the cache, in which case there are no trials.
  KB_API bool is_remembered() const;
  KB_API const std::vector<tuning_trial> &trials() const;

  /// With its -D values. It lasts as long as any copy of this object.
  KB_API const kb_kernel *kernel() const;
  /// As it was added.
  KB_API const kb::launch &launch() const;
  /// The same with all of the winner's options, for a call or a task of its kernel.
  KB_API const kb::launch &launch_with_options() const;
  /// What options() and define() gave it.
  KB_API const std::string &options() const;

  /// Launches the winner as it was added.
  KB_API event operator()() const;

  /// The same with other arguments, which are checked as for `like`: any kernel that has the
  /// winner's parameter types.
  template <class Kernel, class... Given, detail::require<detail::is_kernel<Kernel>> = 0>
  event operator()(const Kernel &like, Given &&...given) const {
    using fault = detail::launch_fault<Kernel, Given...>;
    if constexpr (std::is_void_v<fault>)
      return detail::with_arguments([&](auto *arguments) { return call(like.handle(), arguments); },
                                    detail::kernel_parameters<Kernel>(),
                                    std::forward<Given>(given)...);
    else
      throw fault();
  }

private:
  friend class tuner;
  struct state;

  explicit tuning(std::shared_ptr<const state> result) noexcept : state_(std::move(result)) {}
  KB_API event call(const kb_kernel *like, const detail::tuner_argument *arguments) const;

  std::shared_ptr<const state> state_;
};

/// The first candidate is the one that is known to be right.
class tuner {
  struct state;

public:
  /// What add() has added. It lasts as long as the tuner. With several lists of values,
  /// each combination is a candidate.
  class candidates {
  public:
    KB_API candidates named(std::string name) const;
    /// Build options, which follow the module's and the launch's.
    KB_API candidates options(std::string text) const;
    /// A candidate for each value of a macro.
    KB_API candidates define(std::string macro, std::vector<long long> values) const;
    /// A candidate for each size. An empty kb_range leaves the choice to the driver.
    KB_API candidates local_sizes(std::vector<kb_range> sizes) const;

  private:
    friend class tuner;
    candidates(state *owner, std::size_t index) noexcept : owner_(owner), index_(index) {}

    state *owner_;
    std::size_t index_;
  };

  KB_API explicit tuner(std::string job, tuner_options options = {});
  KB_API tuner(tuner &&other) noexcept;
  KB_API tuner &operator=(tuner &&other) noexcept;
  KB_API ~tuner();

  /// Takes what a direct launch does. All candidates must be for one device.
  template <class Kernel, class... Given, detail::require<detail::is_kernel<Kernel>> = 0>
  candidates add(const Kernel &, const launch &how, Given &&...given) {
    using fault = detail::launch_fault<Kernel, Given...>;
    if constexpr (std::is_void_v<fault>)
      return detail::with_arguments(
          [&](auto *arguments) { return add_raw(Kernel::handle(), how, arguments); },
          detail::kernel_parameters<Kernel>(), std::forward<Given>(given)...);
    else
      throw fault();
  }

  /// Compares a buffer's elements with `agree(first, other)` in place of the tolerance.
  template <class T, class Agree>
  void compare(const buffer<T> &results, Agree agree) {
    set_comparison(results.handle(), sizeof(T), [agree](const void *first, const void *other) {
      std::remove_const_t<T> pair[2];
      std::memcpy(&pair[0], first, sizeof(T));
      std::memcpy(&pair[1], other, sizeof(T));
      return static_cast<bool>(agree(pair[0], pair[1]));
    });
  }

  /// Does not compare a buffer or an image, as for scratch memory.
  KB_API void ignore(detail::any<cl_mem> scratch);

  /// The size to remember the winner under, in place of the integer and struct arguments. Use it
  /// when one of them is a seed or a counter.
  KB_API void set_size(const kb_range &size);

  /// Waits for the candidates' queue first. Buffers and images have their contents back afterwards,
  /// also if it throws, as it does when the first candidate cannot run.
  KB_API tuning run() const;

private:
  using comparison = std::function<bool(const void *first, const void *other)>;

  KB_API candidates add_raw(const kb_kernel *kernel, const launch &how,
                            const detail::tuner_argument *arguments);
  KB_API void set_comparison(cl_mem memory, std::size_t element_size, comparison agree);
  state &checked_state() const;

  std::unique_ptr<state> state_;
};

} // namespace kb

#endif
