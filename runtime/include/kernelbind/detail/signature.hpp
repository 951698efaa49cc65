// The parameter types of kernel objects and of host functions.
#ifndef KERNELBIND_DETAIL_SIGNATURE_HPP
#define KERNELBIND_DETAIL_SIGNATURE_HPP

#include <kernelbind/kernel.hpp>

namespace kb::detail {

template <class... Types>
struct type_list {};

template <class Result, class... Parameters>
type_list<Parameters...> parameters_in(Result (*)(Parameters...));
template <class Result, class Class, class... Parameters>
type_list<Parameters...> parameters_in(Result (Class::*)(Parameters...));
template <class Result, class Class, class... Parameters>
type_list<Parameters...> parameters_in(Result (Class::*)(Parameters...) const);
template <class Function>
auto parameters_in(const Function &) -> decltype(parameters_in(&Function::operator()));

/// Does not exist for a generic or overloaded function.
template <class Function>
using parameters_of = decltype(parameters_in(std::declval<std::decay_t<Function>>()));

template <class... Parameters>
type_list<std::decay_t<Parameters>...> after_launch(type_list<const launch &, Parameters...>);

/// What a kernel object takes after its launch, without references.
template <class Kernel>
using kernel_parameters = decltype(after_launch(parameters_of<Kernel>()));

template <class T, class = void>
inline constexpr bool is_kernel = false;
template <class T>
inline constexpr bool is_kernel<T, std::void_t<decltype(T::handle()), kernel_parameters<T>>> = true;

/// Whether the lists are equally long, and Rule<Parameter, Given> holds for each pair.
template <template <class, class> class Rule, class... Parameters, class... Given>
constexpr bool each_suits(type_list<Parameters...>, type_list<Given...>) {
  if constexpr (sizeof...(Parameters) == sizeof...(Given))
    return (Rule<Parameters, Given>::value && ...);
  else
    return false;
}

/// The implicit conversion of a call.
template <class Parameter, class Given>
Parameter passed_as(Given &&given) {
  if constexpr (std::is_arithmetic_v<Parameter>)
    return static_cast<Parameter>(given);
  else
    return std::forward<Given>(given);
}

template <class Parameter>
inline constexpr bool is_object_parameter = std::is_base_of_v<object_argument<cl_mem>, Parameter> ||
                                            std::is_same_v<Parameter, arg::sampler>;

/// It points into `value`.
template <class Parameter>
kb_arg raw_argument(const Parameter &value) noexcept {
  if constexpr (is_object_parameter<Parameter> || std::is_same_v<Parameter, arg::half>)
    return value.raw();
  else
    return {&value, KB_IDENTITY_UNKNOWN};
}

} // namespace kb::detail

#endif
