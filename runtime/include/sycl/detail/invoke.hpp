// The members of handler that launch kernels.
#ifndef KERNELBIND_SYCL_DETAIL_INVOKE_HPP
#define KERNELBIND_SYCL_DETAIL_INVOKE_HPP

#include <sycl/detail/kernel_objects.hpp>

#include <string>

namespace sycl {
namespace detail {

/// The name of the kernels that finish reductions.
struct combine_partials;

struct handler_access {
  template <class Name, class Object>
  static void launch(handler &commands, const Object &kernel, const launch_shape &shape) {
    commands.add_launch<Name>(kernel, shape);
  }
  template <class T>
  static global_memory<T> scratch(handler &commands, std::size_t count) {
    return commands.scratch<T>(count == 0 ? 1 : count);
  }
  static const device_limits &limits(const handler &commands) { return commands.limits(); }
};

template <int N>
launch_shape shape_of(const range<N> &global, const range<N> &local = {},
                      const id<N> &offset = {}) {
  launch_shape shape{N, {1, 1, 1}, {}, {}};
  for (int d = 0; d < N; ++d) {
    shape.global[N - 1 - d] = global[d];
    shape.local[N - 1 - d] = local[d];
    shape.offset[N - 1 - d] = offset[d];
  }
  return shape;
}

template <int N>
std::string text_of(const range<N> &size) {
  std::string text = std::to_string(size[0]);
  for (int d = 1; d < N; ++d)
    text += 'x' + std::to_string(size[d]);
  return text;
}

template <int N>
[[noreturn]] void refuse_group(const range<N> &local, const std::string &why) {
  fail(errc::nd_range, ("a work-group of " + text_of(local) + ' ' + why).c_str());
}

template <int N>
void check_group(const range<N> &local, std::size_t most) {
  for (int d = 0; d < N; ++d)
    if (local[d] == 0)
      refuse_group(local, "has no work-items");
    else if (local[d] > most || local.size() > most)
      refuse_group(local, "is beyond the limit of " + std::to_string(most) + " work-items");
}

/// The work-group that a kernel requires, as a range.
template <class Required, int N>
range<N> required_size() {
  static_assert((N > 1 || Required::y <= 1) && (N > 2 || Required::z <= 1),
                "reqd_work_group_size has more dimensions than the range");
  constexpr std::size_t sizes[] = {Required::x, Required::y, Required::z};
  return make_index<range<N>>([&](int d) { return sizes[N - 1 - d]; });
}

/// The size of `size`'s global range, after checking that it can be launched.
template <class Required, int N>
std::size_t checked_size(const handler &commands, const nd_range<N> &size) {
  const range<N> global = size.get_global_range(), local = size.get_local_range();
  if (global.size() == 0)
    return 0;
  check_group(local, handler_access::limits(commands).max_group_size);
  if (global % local != 0)
    refuse_group(local, "does not divide the global range of " + text_of(global));
  if (Required::x != 0 && local != required_size<Required, N>())
    refuse_group(local, "is not the " + text_of(required_size<Required, N>()) +
                            " that the kernel requires");
  return global.size();
}

/// Launches `Body`, which holds the program's function `F`.
template <class Name, class F>
struct launcher {
  using Required = typename required_group<Name, F>::type;

  template <class Body>
  static void launch(handler &commands, const Body &body, const launch_shape &shape) {
    handler_access::launch<Name>(commands, entry<Required, Body>{body}, shape);
  }

  template <int N>
  static void over(handler &commands, const range<N> &size, const id<N> &offset,
                   const F &function) {
    if (size.size() == 0)
      return;
    const range_body<N, F> body{function, size, offset};
    launch_shape shape = shape_of(size, required_size<Required, N>(), offset), rest;
    shape.is_plain_range = true;
    bool is_cut = false;
    if constexpr (Required::x != 0)
      checked_size<Required>(commands, nd_range<N>(size, required_size<Required, N>()));
    else
      is_cut = choose_groups(shape, rest, handler_access::limits(commands));
    launch(commands, body, shape);
    if (is_cut)
      launch(commands, body, rest);
  }
};

/// The last argument of a parallel_for, which follows the reductions.
template <class First, class... Rest>
const auto &last_of(const First &first, const Rest &...rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    static_assert(is_reduction<First>, "only reductions may come between a range and its kernel");
    return detail::last_of(rest...);
  }
}

template <class Variable, class Partial>
void combine(handler &commands, const Variable &variable, global_memory<Partial> partials,
             std::size_t groups) {
  do {
    const reduction_plan plan = plan_combining(groups, handler_access::limits(commands));
    const global_memory<Partial> next =
        plan.groups > 1 ? handler_access::scratch<Partial>(commands, plan.groups * Variable::count)
                        : partials;
    handler_access::launch<combine_partials>(
        commands, combining_kernel<Variable>{variable, partials, next, groups, plan.each},
        plan.shape());
    partials = next;
    groups = plan.groups;
  } while (groups > 1);
}

/// Gives `body` a reducer for each reduction. Only the function follows them.
template <int N, class Body, class F>
Body with_reducers(handler &, std::size_t, const Body &body, const F &) {
  return body;
}
template <int N, class Body, class Target, class T, class Op, bool HasIdentity, std::size_t Count,
          class... Rest>
auto with_reducers(handler &commands, std::size_t groups, const Body &body,
                   const reduction_variable<Target, T, Op, HasIdentity, Count> &variable,
                   const Rest &...rest) {
  const auto inner = with_reducers<N>(commands, groups, body, rest...);
  using outer = with_reducer<N, T, Op, HasIdentity, Count, std::remove_const_t<decltype(inner)>>;
  return outer{inner, variable.combine,
               handler_access::scratch<typename outer::partial>(commands, groups * outer::count)};
}

template <class Kernel, class First, class... Rest>
void combine_all([[maybe_unused]] handler &commands, [[maybe_unused]] std::size_t groups,
                 const Kernel &kernel, const First &first, const Rest &...rest) {
  if constexpr (sizeof...(Rest) > 0) {
    detail::combine(commands, first, kernel.partials, groups);
    detail::combine_all(commands, groups, kernel.inner, rest...);
  }
}

/// Launches `groups` groups of `body`, and then finishes each reduction among `arguments`.
template <class Launcher, int N, class Body, class... Arguments>
void launch_groups(handler &commands, std::size_t groups, const launch_shape &shape,
                   const Body &body, const Arguments &...arguments) {
  const auto kernel = detail::with_reducers<N>(commands, groups, body, arguments...);
  if (groups > 0)
    Launcher::launch(commands, kernel, shape);
  detail::combine_all(commands, groups, kernel, arguments...);
}

template <class Name, int N, class First, class... Rest>
void launch_range(handler &commands, const range<N> &size, const First &first,
                  const Rest &...rest) {
  if constexpr (sizeof...(Rest) == 0) {
    launcher<Name, First>::over(commands, size, id<N>(), first);
  } else if constexpr (sizeof...(Rest) == 1 && !is_reduction<First>) {
    launcher<Name, Rest...>::over(commands, size, id<N>(first), rest...);
  } else {
    using F = std::decay_t<decltype(detail::last_of(first, rest...))>;
    static_assert(launcher<Name, F>::Required::x == 0,
                  "a reduction with reqd_work_group_size needs an nd_range");
    const reduction_plan plan = size.size() == 0
                                    ? reduction_plan()
                                    : plan_reduction(size.size(), handler_access::limits(commands));
    detail::launch_groups<launcher<Name, F>, 1>(
        commands, plan.groups, plan.shape(),
        range_loop_body<N, F>{detail::last_of(rest...), size, plan.each}, first, rest...);
  }
}

template <class Name, int N, class F>
void launch_work_groups(handler &commands, const range<N> &groups,
                        const std::common_type_t<range<N>> &group_size, const F &function) {
  static_assert(launcher<Name, F>::Required::x == 0, "reqd_work_group_size needs a parallel_for");
  if (groups.size() == 0)
    return;
  check_group(group_size, max_hierarchical_group);
  launcher<Name, F>::launch(commands, work_group_body<N, F>{function, group_size},
                            shape_of(groups, range<N>() + 1));
}
template <class Name, int N, class F>
void launch_work_groups(handler &commands, const range<N> &groups, const F &function) {
  detail::launch_work_groups<Name>(commands, groups, range<N>() + 1, function);
}

} // namespace detail

template <class Name, class F>
void handler::single_task(const F &kernel) {
  using Required = typename detail::launcher<Name, F>::Required;
  static_assert(Required::x * Required::y * Required::z <= 1,
                "a single task is a work-group of one");
  detail::launcher<Name, F>::launch(*this, kernel, detail::shape_of<1>(1, 1));
}

template <class Name, class... Rest>
void handler::parallel_for(range<1> size, Rest &&...rest) {
  detail::launch_range<Name>(*this, size, rest...);
}
template <class Name, class... Rest>
void handler::parallel_for(range<2> size, Rest &&...rest) {
  detail::launch_range<Name>(*this, size, rest...);
}
template <class Name, class... Rest>
void handler::parallel_for(range<3> size, Rest &&...rest) {
  detail::launch_range<Name>(*this, size, rest...);
}

template <class Name, int N, class... Rest>
void handler::parallel_for(nd_range<N> size, Rest &&...rest) {
  using F = std::decay_t<decltype(detail::last_of(rest...))>;
  using launcher = detail::launcher<Name, F>;
  const std::size_t items = detail::checked_size<typename launcher::Required>(*this, size);
  detail::launch_groups<launcher, N>(
      *this, items == 0 ? 0 : items / size.get_local_range().size(),
      detail::shape_of(size.get_global_range(), size.get_local_range(), size.get_offset()),
      detail::nd_range_body<N, F>{detail::last_of(rest...)}, rest...);
}

template <class Name, int N, class... Rest>
void handler::parallel_for_work_group(range<N> groups, Rest &&...rest) {
  detail::launch_work_groups<Name>(*this, groups, rest...);
}

} // namespace sycl

#endif
