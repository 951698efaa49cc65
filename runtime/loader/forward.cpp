// Defines kb_clNAME for each function of the table, with the type of clNAME.
#include "loader/table.hpp"

#include <CL/cl.h>

#include <tuple>
#include <type_traits>

namespace kernelbind::loader {
namespace {

template <class Type>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned CL_API_CALL(Parameters...)> {
  using Result = Returned;
  template <std::size_t Index>
  using Parameter = std::tuple_element_t<Index, std::tuple<Parameters...>>;

  template <Function Called>
  static Result call(Parameters... arguments) {
    // The runtime's first call, so its failure is the one that says why there is no OpenCL.
    if constexpr (Called == Function::clGetPlatformIDs)
      open();
    if (void *const address = address_of(Called)) [[likely]]
      return reinterpret_cast<Result(CL_API_CALL *)(Parameters...)>(address)(arguments...);
    return fail_as_absent(arguments...);
  }

  /// As a driver does for a feature that it lacks.
  static Result fail_as_absent([[maybe_unused]] Parameters... arguments) {
    constexpr std::size_t last = sizeof...(Parameters) - 1;
    if constexpr (std::is_same_v<Parameter<last>, cl_int *>)
      if (cl_int *const status = std::get<last>(std::tuple(arguments...)))
        *status = CL_INVALID_OPERATION;
    if constexpr (std::is_same_v<Result, cl_int>)
      return CL_INVALID_OPERATION;
    else
      return Result();
  }
};

} // namespace

#define KB_EACH_1(item, name) item(name, 0)
#define KB_EACH_2(item, name) KB_EACH_1(item, name), item(name, 1)
#define KB_EACH_3(item, name) KB_EACH_2(item, name), item(name, 2)
#define KB_EACH_4(item, name) KB_EACH_3(item, name), item(name, 3)
#define KB_EACH_5(item, name) KB_EACH_4(item, name), item(name, 4)
#define KB_EACH_6(item, name) KB_EACH_5(item, name), item(name, 5)
#define KB_EACH_7(item, name) KB_EACH_6(item, name), item(name, 6)
#define KB_EACH_8(item, name) KB_EACH_7(item, name), item(name, 7)
#define KB_EACH_9(item, name) KB_EACH_8(item, name), item(name, 8)
#define KB_EACH_10(item, name) KB_EACH_9(item, name), item(name, 9)
#define KB_EACH_11(item, name) KB_EACH_10(item, name), item(name, 10)
#define KB_EACH_12(item, name) KB_EACH_11(item, name), item(name, 11)
#define KB_EACH_13(item, name) KB_EACH_12(item, name), item(name, 12)
#define KB_EACH_14(item, name) KB_EACH_13(item, name), item(name, 13)
#define KB_PARAMETER(name, index) Signature<decltype(name)>::Parameter<index> argument##index
#define KB_ARGUMENT(name, index) argument##index

#define KB_FUNCTION(name, count)                                                                   \
  extern "C" Signature<decltype(name)>::Result CL_API_CALL kb_##name(                              \
      KB_EACH_##count(KB_PARAMETER, name)) {                                                       \
    return Signature<decltype(name)>::call<Function::name>(KB_EACH_##count(KB_ARGUMENT, name));    \
  }
#include "loader/functions.inc"
#undef KB_FUNCTION

} // namespace kernelbind::loader
