// Kernels and host functions as tasks: ordered by what they read and write, on every device.
#ifndef KERNELBIND_GRAPH_HPP
#define KERNELBIND_GRAPH_HPP

#include <kernelbind/task.hpp>

#include <exception>
#include <optional>

namespace kb {

/// One of a graph's devices. Zero is the default of every number.
struct graph_device {
  graph_device(kb::device which) : device(std::move(which)) {}

  kb::device device;
  /// Default: that of a kb::queue made for the device.
  kb::context context;
  /// The most bytes of tracked data on it. Default: graph_options::memory_budget.
  std::size_t memory_budget = 0;
  /// How many tasks it runs at once. Default: as many as its compute units have room for.
  std::size_t instances = 0;
  /// What it costs to switch between two programs. Default: measured on an FPGA, else nothing.
  double reconfiguration_seconds = 0;
  /// Must be zero.
  std::uintptr_t reserved[4] = {};
};

struct graph_options {
  /// Default: all of kb::devices().
  std::optional<std::vector<graph_device>> devices;
  /// Default: one for each core that the process may use.
  std::optional<std::size_t> host_threads;
  /// The most bytes of tracked data on each device. Zero is all of its memory.
  std::size_t memory_budget = 0;
  /// submit() waits while this many tasks are unfinished.
  std::size_t max_pending = 8192;
  /// How many tasks, from the first, dot() shows.
  std::size_t recorded_tasks = 2048;
  /// Must be zero.
  std::uintptr_t reserved[8] = {};
};

/// What a device, or the host, has done for a graph.
struct graph_statistics {
  /// Empty for the host.
  kb::device device;
  std::string name;
  std::uint64_t tasks = 0;
  /// Tasks that were queued while one that they depend on was unfinished.
  std::uint64_t chained_tasks = 0;
  /// The most tasks that were under way side by side, on separate queues or threads.
  std::uint64_t peak_instances = 0;
  double busy_seconds = 0;
  std::uint64_t uploads = 0, uploaded_bytes = 0, downloads = 0, downloaded_bytes = 0;
  std::uint64_t evictions = 0, peak_bytes = 0, reconfigurations = 0;
  std::uint64_t reserved[8] = {};
};

/// A task has failed. what() gives its name and the cause, and counts what it cancelled.
class task_error : public error {
public:
  task_error(cl_int code, const std::string &message, const std::string &name,
             std::exception_ptr thrown)
      : error(code, message), name_(name), cause_(std::move(thrown)) {}

  const char *task_name() const noexcept { return name_.what(); }
  /// What the host function threw, or the kb::error of the launch or the copy.
  std::exception_ptr cause() const noexcept { return cause_; }

private:
  std::runtime_error name_; // A string whose copy cannot throw.
  std::exception_ptr cause_;
};

struct to_read_t {};
/// For wait(): the host will not change the data, so the devices keep their copies.
inline constexpr to_read_t to_read{};

/// Results equal running the tasks one by one, in the order submitted. Any thread may use a graph,
/// but its own host tasks may not submit or wait.
class graph {
  template <class Body>
  static constexpr bool is_kernel = detail::is_kernel<detail::body_of<Body>>;

  template <class First = void, class...>
  struct starts_with_launch : std::is_convertible<First, const launch &> {};

public:
  /// Every device, and the host's cores.
  graph() : graph(graph_options()) {}
  /// These devices, and the host's cores.
  KB_API explicit graph(const std::vector<device> &devices);
  KB_API explicit graph(const graph_options &options);
  KB_API graph(graph &&other) noexcept;
  KB_API graph &operator=(graph &&other) noexcept;

  /// Waits, and prints a failure that nobody has seen. While an exception is leaving its scope it
  /// cancels instead, and writes nothing back.
  KB_API ~graph();

  /// Tracks a contiguous range. From a submit() that names the memory until a wait() for it, the
  /// memory must stay, and only tasks may use it.
  template <class Range, class T = detail::element_of<Range>,
            detail::require<std::is_constructible_v<detail::lasting_span<T>, Range>> = 0>
  tracked<T> track(Range &&range) {
    return start_tracking<T>(std::forward<Range>(range), false);
  }
  template <class T>
  tracked<T> track(T *first, detail::count length) {
    return start_tracking<T>({first, length}, false);
  }

  /// The same for memory that never changes while it is tracked: devices keep it across waits.
  template <class Range, class T = const detail::element_of<Range>,
            detail::require<std::is_constructible_v<detail::lasting_span<T>, Range>> = 0>
  tracked<T> track_constant(Range &&range) {
    return start_tracking<T>(std::forward<Range>(range), true);
  }
  template <class T>
  tracked<const T> track_constant(T *first, detail::count length) {
    return start_tracking<const T>({first, length}, true);
  }

  /// Adds the launch of a kernel or of its kb::task, with tracked data for buffers. Values are
  /// copied.
  template <class Kernel, class... Given, detail::require<is_kernel<Kernel>> = 0>
  void submit(const Kernel &kernel, const launch &how, Given &&...given) {
    using body = detail::body_of<Kernel>;
    using fault = detail::fault_of<detail::kernel_takes, detail::kernel_parameters<body>, Given...>;
    if constexpr (std::is_void_v<fault>)
      convert(detail::kernel_parameters<body>(), detail::task_in(kernel), body::handle(), how,
              std::forward<Given>(given)...);
    else
      fault();
  }

  /// Adds a call of a host function or of its kb::task. It takes tracked data as a pointer,
  /// kb::span or kb::grid, which it reads if the elements are const, and else updates. Other
  /// arguments are copied.
  template <class Function, class... Given,
            detail::require<!(is_kernel<Function> && starts_with_launch<Given...>::value)> = 0>
  void submit(Function &&function, Given &&...given) {
    using body = detail::body_of<Function>;
    static_assert(!is_kernel<Function>, "a kb::launch must follow the kernel");
    static_assert(detail::has_parameters<body>,
                  "a task is a kernel, or a function that is neither generic nor overloaded");
    if constexpr (!is_kernel<Function> && detail::has_parameters<body>) {
      using fault = detail::fault_of<detail::host_takes, detail::parameters_of<body>, Given...>;
      if constexpr (!std::is_void_v<fault>)
        fault();
      else if constexpr (std::is_same_v<body, std::decay_t<Function>>)
        close_over(nullptr, std::forward<Function>(function), std::forward<Given>(given)...);
      else
        close_over(&function, function.body(), std::forward<Given>(given)...);
    }
  }

  /// Waits for every task, and hands all tracked memory back to the host, up to date. Throws a
  /// task_error for the first task that has failed since the last such wait.
  KB_API void wait();
  KB_API void wait(to_read_t);

  /// The same for one piece of data. It throws if a failure has left that data undefined.
  KB_API void wait(const detail::tracked_memory &data);
  KB_API void wait(const detail::tracked_memory &data, to_read_t);

  /// The host first, then each device.
  KB_API std::vector<graph_statistics> statistics() const;
  KB_API std::vector<device> devices() const;

  /// The tasks and their dependencies, for Graphviz.
  KB_API std::string dot() const;

private:
  struct state;

  template <class T>
  tracked<T> start_tracking(detail::lasting_span<T> memory, bool is_constant) {
    detail::check_element<T>();
    return tracked<T>(std::is_const_v<T> && !is_constant
                          ? track_const_bytes(memory.data, memory.bytes())
                          : track_bytes(memory.data, memory.bytes(), is_constant));
  }

  template <class... Parameters, class... Given>
  void convert(detail::type_list<Parameters...>, const detail::task_base *which,
               const kb_kernel *kernel, const launch &how, Given &&...given) {
    [&](const auto &...values) {
      const detail::task_argument arguments[] = {detail::raw_task_argument(values)..., {}};
      const kb_launch raw = how.raw();
      submit_kernel(which, kernel, raw, arguments);
    }(detail::converted<Parameters>(std::forward<Given>(given))...);
  }

  template <class Given>
  static detail::task_argument if_tracked([[maybe_unused]] const Given &given) noexcept {
    if constexpr (detail::traits_of<Given>::is_tracked)
      return detail::traits_of<Given>::raw(given);
    else
      return {};
  }

  template <class Function, class... Given>
  void close_over(const detail::task_base *which, Function &&function, Given &&...given) {
    using closure =
        detail::host_closure<std::decay_t<Function>, detail::parameters_of<Function>, Given...>;
    const detail::task_argument arguments[] = {if_tracked(given)..., {}};
    submit_function(
        which,
        std::make_shared<closure>(std::forward<Function>(function), std::forward<Given>(given)...),
        arguments, sizeof...(Given));
  }

  KB_API detail::tracked_memory track_bytes(const void *data, std::size_t size, bool is_constant);
  KB_API detail::tracked_memory track_const_bytes(const void *data, std::size_t size);
  KB_API void submit_kernel(const detail::task_base *which, const kb_kernel *kernel,
                            const kb_launch &how, const detail::task_argument *arguments);
  KB_API void submit_function(const detail::task_base *which,
                              std::shared_ptr<detail::host_function> function,
                              const detail::task_argument *arguments, std::size_t count);
  state &checked_state() const;

  std::unique_ptr<state> state_;
};

} // namespace kb

#endif
