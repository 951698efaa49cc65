// The parameter types of kernel objects and of host functions.
#ifndef KERNELBIND_DETAIL_SIGNATURE_HPP
#define KERNELBIND_DETAIL_SIGNATURE_HPP

#include <kernelbind/kernel.hpp>

KB_BEGIN_NAMES
namespace kb::detail {

template <class... Types>
struct type_list {
  static constexpr std::size_t size = sizeof...(Types);
};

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

template <class Function, class = void>
inline constexpr bool has_parameters = false;
template <class Function>
inline constexpr bool has_parameters<Function, std::void_t<parameters_of<Function>>> = true;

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

template <std::size_t Expected, std::size_t Given>
struct argument_count {
  static_assert(Given >= Expected, "too few arguments");
  static_assert(Given <= Expected, "too many arguments");
};

template <template <class, class> class Rule, class Parameters, class Given,
          std::size_t Position = 1>
struct find_fault {
  using type = void;
};
template <template <class, class> class Rule, class Parameter, class... Parameters, class First,
          class... Given, std::size_t Position>
struct find_fault<Rule, type_list<Parameter, Parameters...>, type_list<First, Given...>, Position> {
  static constexpr mismatch found = Rule<Parameter, First>::value;
  using rest = find_fault<Rule, type_list<Parameters...>, type_list<Given...>, Position + 1>;
  using wrong = wrong_argument<Parameter, std::decay_t<First>, found, Position>;
  using type = typename std::conditional_t<found == mismatch::none, rest, wrong>::type;
};

/// Void for a right call. Else a type that says what is wrong when it is instantiated. The function
/// that the user called does that itself, which keeps the compiler's backtrace short.
template <template <class, class> class Rule, class Parameters, class... Given>
using fault_of =
    std::conditional_t<Parameters::size == sizeof...(Given),
                       typename find_fault<Rule, Parameters, type_list<Given...>>::type,
                       argument_count<Parameters::size, sizeof...(Given)>>;

} // namespace kb::detail
KB_END_NAMES

#endif
