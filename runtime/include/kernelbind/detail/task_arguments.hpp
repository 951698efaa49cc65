// What a task may be given, and how that reaches a kernel or a host function.
#ifndef KERNELBIND_DETAIL_TASK_ARGUMENTS_HPP
#define KERNELBIND_DETAIL_TASK_ARGUMENTS_HPP

#include <kernelbind/detail/signature.hpp>
#include <kernelbind/tracked.hpp>

#include <tuple>

namespace kb::detail {

/// Tracked data, or else what a direct launch would be given.
struct task_argument {
  kb_arg direct;
  const tracked_memory *data;
  bool discards;
};

template <class Given>
struct tracked_traits {
  static constexpr bool is_tracked = false;
};
template <class T>
struct tracked_traits<tracked<T>> {
  static constexpr bool is_tracked = true, discards = false;
  using element = T;
  static task_argument raw(const tracked<T> &given) noexcept { return {{}, &given, false}; }
};
template <class T>
struct tracked_traits<discarded<T>> {
  static constexpr bool is_tracked = true, discards = true;
  using element = T;
  static task_argument raw(const discarded<T> &given) noexcept { return {{}, &given.data, true}; }
};

template <class Given>
using traits_of = tracked_traits<std::decay_t<Given>>;

/// Whether a pointer to Wanted may be given this tracked data.
template <class Wanted, class Given>
constexpr mismatch data_mismatch =
    traits_of<Given>::discards && std::is_const_v<Wanted>
        ? mismatch::discarded
        : memory_mismatch<typename traits_of<Given>::element, Wanted>;

template <class Parameter, class Given, class = void>
struct kernel_takes_one : launch_takes<Parameter, Given> {};
template <class T, class Given>
struct kernel_takes_one<arg::buffer<T>, Given, std::enable_if_t<traits_of<Given>::is_tracked>> {
  static constexpr mismatch value = data_mismatch<T, Given>;
};
template <class Parameter, class Given>
struct kernel_takes : kernel_takes_one<Parameter, Given> {};

template <class Parameter, class Given>
decltype(auto) converted(Given &&given) {
  if constexpr (traits_of<Given>::is_tracked)
    return std::as_const(given);
  else
    return passed_as<Parameter>(std::forward<Given>(given));
}

template <class Converted>
task_argument raw_task_argument(const Converted &value) noexcept {
  if constexpr (traits_of<Converted>::is_tracked)
    return traits_of<Converted>::raw(value);
  else
    return {raw_argument(value), nullptr, false};
}

/// A host function's parameter that shows data: a pointer, a span or a grid.
template <class Parameter, class = void>
struct view_traits {
  static constexpr bool is_view = false, is_contiguous = false;
  using element = const void;
};
template <class T>
struct view_traits<T *> {
  static constexpr bool is_view = true, is_contiguous = true;
  using element = T;
  static T *of(const host_rows &rows) noexcept { return static_cast<T *>(rows.data); }
};
template <class T>
struct view_traits<grid<T>> {
  static constexpr bool is_view = true, is_contiguous = false;
  using element = T;
  static grid<T> of(const host_rows &rows) noexcept {
    return {static_cast<T *>(rows.data), rows.row_bytes / sizeof(T), rows.rows,
            rows.pitch / sizeof(T)};
  }
};
template <class Span>
struct view_traits<Span, std::enable_if_t<is_view<Span>::value>> {
  static constexpr bool is_view = true, is_contiguous = true;
  using element = typename Span::element_type;
  static Span of(const host_rows &rows) {
    return Span(static_cast<element *>(rows.data), rows.row_bytes * rows.rows / sizeof(element));
  }
};

template <class Parameter>
using view_of = view_traits<std::decay_t<Parameter>>;

struct host_parameter {
  bool writes, is_contiguous;
};

/// Its address stands for a type.
template <class>
inline constexpr char type_mark = 0;

class host_function {
public:
  virtual ~host_function() = default;

  /// `arguments` has an entry for each parameter. A value is at its `data`.
  virtual void run(const kb_range &global, const host_rows *arguments) = 0;

  /// Functions with equal identities share their measured times.
  const void *identity;
  const host_parameter *parameters;

protected:
  template <class Function, class... Parameters>
  host_function(const Function &function, type_list<Parameters...>) noexcept {
    static constexpr host_parameter table[] = {
        {!std::is_const_v<typename view_of<Parameters>::element>,
         view_of<Parameters>::is_contiguous}...,
        {}};
    parameters = table;
    if constexpr (std::is_pointer_v<Function>)
      identity = reinterpret_cast<const void *>(function);
    else
      identity = &type_mark<Function>;
  }
};

template <class Parameter, class Given>
constexpr mismatch host_takes_one() {
  if constexpr (!traits_of<Given>::is_tracked)
    return std::is_convertible_v<std::decay_t<Given> &&, Parameter> ? mismatch::none
                                                                    : mismatch::type;
  else if constexpr (view_of<Parameter>::is_view)
    return data_mismatch<typename view_of<Parameter>::element, Given>;
  else
    return mismatch::type;
}
template <class Parameter, class Given>
struct host_takes : std::integral_constant<mismatch, host_takes_one<Parameter, Given>()> {};

/// A plain host task's function, with a copy of each value that it was given. It runs once.
template <class Function, class Parameters, class... Given>
class host_closure;
template <class Function, class... Parameters, class... Given>
class host_closure<Function, type_list<Parameters...>, Given...> final : public host_function {
  struct nothing {
    template <class T>
    nothing(const T &) noexcept {}
  };
  template <class T>
  using kept = std::conditional_t<traits_of<T>::is_tracked, nothing, std::decay_t<T>>;

public:
  host_closure(Function function, Given &&...given)
      : host_function(function, type_list<Parameters...>()), function_(std::move(function)),
        values_(std::forward<Given>(given)...) {}

  void run(const kb_range &, const host_rows *arguments) override {
    call(arguments, std::index_sequence_for<Given...>());
  }

private:
  template <class Parameter, class Value>
  static decltype(auto) pass(Value &value, [[maybe_unused]] const host_rows &rows) {
    if constexpr (std::is_same_v<Value, nothing>)
      return view_of<Parameter>::of(rows);
    else
      return std::move(value);
  }

  template <std::size_t... Index>
  void call([[maybe_unused]] const host_rows *arguments, std::index_sequence<Index...>) {
    function_(pass<Parameters>(std::get<Index>(values_), arguments[Index])...);
  }

  Function function_;
  std::tuple<kept<Given>...> values_;
};

/// Whether a host function's parameter can stand for a kernel's.
template <class Parameter, class OfKernel>
struct stands_for : std::bool_constant<!is_object_parameter<OfKernel> &&
                                       std::is_same_v<std::decay_t<Parameter>, plain_t<OfKernel>>> {
};
template <class Parameter, class T>
struct stands_for<Parameter, arg::buffer<T>> {
  using element = typename view_of<Parameter>::element;
  static constexpr bool value = view_of<Parameter>::is_view &&
                                suits<std::remove_const_t<element>, T> &&
                                (std::is_const_v<element> || !std::is_const_v<T>);
};

/// A host function may take the launch's global size first.
template <class List>
struct range_first : std::false_type {
  using rest = List;
};
template <class... Rest>
struct range_first<type_list<kb_range, Rest...>> : std::true_type {
  using rest = type_list<Rest...>;
};
template <class... Rest>
struct range_first<type_list<const kb_range &, Rest...>>
    : range_first<type_list<kb_range, Rest...>> {};

template <class Function>
using alternative_parameters = typename range_first<parameters_of<Function>>::rest;

/// A host function in a kernel's place. Several threads may run it at once.
template <class Function, class = alternative_parameters<Function>>
class host_alternative;
template <class Function, class... Parameters>
class host_alternative<Function, type_list<Parameters...>> final : public host_function {
public:
  explicit host_alternative(Function function)
      : host_function(function, type_list<Parameters...>()), function_(std::move(function)) {}

  void run(const kb_range &global, const host_rows *arguments) override {
    call(global, arguments, std::index_sequence_for<Parameters...>());
  }

private:
  template <class Parameter>
  static Parameter pass(const host_rows &rows) {
    if constexpr (view_of<Parameter>::is_view) {
      return view_of<Parameter>::of(rows);
    } else {
      Parameter value;
      std::memcpy(&value, rows.data, sizeof value);
      return value;
    }
  }

  template <std::size_t... Index>
  void call([[maybe_unused]] const kb_range &global, [[maybe_unused]] const host_rows *arguments,
            std::index_sequence<Index...>) const {
    if constexpr (range_first<parameters_of<Function>>::value)
      function_(global, pass<std::decay_t<Parameters>>(arguments[Index])...);
    else
      function_(pass<std::decay_t<Parameters>>(arguments[Index])...);
  }

  Function function_;
};

} // namespace kb::detail

#endif
