#include "onnx/loops/functions.hpp"

#include "onnx/model/tensor.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace kernelbind::onnx {
namespace {

using enum Function::Trait;

template <class T, class Fold>
T with_operands(const T *operands) {
  if constexpr (std::is_invocable_v<Fold, T>)
    return Fold()(operands[0]);
  else if constexpr (std::is_invocable_v<Fold, T, T>)
    return Fold()(operands[0], operands[1]);
  else
    return Fold()(operands[0], operands[1], operands[2]);
}

template <class OfReals, class OfIntegers>
constexpr Function::Folds folds(OfReals, OfIntegers) {
  return {with_operands<double, OfReals>, with_operands<std::int64_t, OfIntegers>};
}
template <class Fold>
constexpr Function::Folds folds(Fold fold) {
  return folds(fold, fold);
}
template <class Fold>
constexpr Function::Folds real_fold(Fold) {
  return {with_operands<double, Fold>, nullptr};
}
template <class Fold>
constexpr Function::Folds integer_fold(Fold) {
  return {nullptr, with_operands<std::int64_t, Fold>};
}

// Constant integers are mostly sizes, for which an overflow is a fault of the model.
template <class Operation>
struct Checked {
  std::int64_t operator()(std::int64_t x, std::int64_t y) const {
    if (y == 0 &&
        (std::is_same_v<Operation, std::divides<>> || std::is_same_v<Operation, std::modulus<>>))
      refuse("it divides by zero");
    __extension__ const __int128 result = Operation()(static_cast<__int128>(x), y);
    if (result != static_cast<std::int64_t>(result))
      refuse("its result overflows");
    return static_cast<std::int64_t>(result);
  }
};
template <class Operation>
constexpr Function::Folds arithmetic() {
  return folds(Operation(), Checked<Operation>());
}

constexpr auto negated_integer = [](std::int64_t x) { return Checked<std::minus<>>()(0, x); };
constexpr auto largest_of = [](auto x, auto y) { return x > y || std::isnan(x) ? x : y; };
constexpr auto least_of = [](auto x, auto y) { return x < y || std::isnan(x) ? x : y; };

// A processor traps on a division by zero, and on that of the least integer by -1.
#define IS_MINUS_ONE "(y < 0 && y == (T)-1)"
#define SAFE_DIVISOR "(y == 0 || " IS_MINUS_ONE " ? (T)1 : y)"
#define SIGN "x > 0 ? (T)1 : x < 0 ? (T)-1 : x"
#define CLIP "x < low && low < high ? low : x > high || low >= high ? high : x"
#define SOFTPLUS "(fmax(x, (T)0) + log1p(exp(-fabs(x))))"
#define HALF_STEP "(ilogb(fmin(fmax(fabs(x), (T)0x1p-14f), (T)0x1p15f)) - 10)"
#define WITH_SIGN_OF "x != 0 && (x < 0) != (y < 0) ? x + y : x"

// clang-format off
constexpr Function function_table[] = {
    {"Add", "x y", "x + y", "x + y", Wraps, arithmetic<std::plus<>>()},
    {"Sub", "x y", "x - y", "x - y", Wraps, arithmetic<std::minus<>>()},
    {"Mul", "x y", "x * y", "x * y", Wraps, arithmetic<std::multiplies<>>()},
    {"Div", "x y", "x / y", "y == 0 ? (T)0 : " IS_MINUS_ONE " ? -x : x / " SAFE_DIVISOR, Plain,
     arithmetic<std::divides<>>()},
    {"Neg", "x", "-x", "-x", Wraps, folds(std::negate(), negated_integer)},
    {"Abs", "x", "fabs(x)", "x < 0 ? -x : x", Plain,
     folds([](double x) { return std::abs(x); },
           [](std::int64_t x) { return x < 0 ? negated_integer(x) : x; })},
    {"Sign", "x", SIGN, SIGN, Plain, folds([](auto x) { return x > 0 ? 1 : x < 0 ? -1 : x; })},
    {"Max", "x y", "x > y || isnan(x) ? x : y", "max(x, y)", Plain, folds(largest_of)},
    {"Min", "x y", "x < y || isnan(x) ? x : y", "min(x, y)", Plain, folds(least_of)},
    {"Floor", "x", "floor(x)", "", Plain, real_fold([](double x) { return std::floor(x); })},
    {"Ceil", "x", "ceil(x)", "", Plain, real_fold([](double x) { return std::ceil(x); })},
    {"Round", "x", "rint(x)", "", Plain, real_fold([](double x) { return std::rint(x); })},
    {"Reciprocal", "x", "1 / x", "", Plain, real_fold([](double x) { return 1 / x; })},
    {"Sqrt", "x", "sqrt(x)", "", Costly, real_fold([](double x) { return std::sqrt(x); })},
    {"Exp", "x", "exp(x)", "", Costly, real_fold([](double x) { return std::exp(x); })},
    {"Log", "x", "log(x)", "", Costly, real_fold([](double x) { return std::log(x); })},
    {"Sin", "x", "sin(x)", "", Costly, real_fold([](double x) { return std::sin(x); })},
    {"Cos", "x", "cos(x)", "", Costly, real_fold([](double x) { return std::cos(x); })},
    {"Tan", "x", "tan(x)", "", Costly},
    {"Asin", "x", "asin(x)", "", Costly},
    {"Acos", "x", "acos(x)", "", Costly},
    {"Atan", "x", "atan(x)", "", Costly},
    {"Sinh", "x", "sinh(x)", "", Costly},
    {"Cosh", "x", "cosh(x)", "", Costly},
    {"Tanh", "x", "tanh(x)", "", Costly, real_fold([](double x) { return std::tanh(x); })},
    {"Asinh", "x", "asinh(x)", "", Costly},
    {"Acosh", "x", "acosh(x)", "", Costly},
    {"Atanh", "x", "atanh(x)", "", Costly},
    {"Erf", "x", "erf(x)", "", Costly, real_fold([](double x) { return std::erf(x); })},

    {"Relu", "x", "x < 0 ? (T)0 : x", "max(x, (T)0)", Plain,
     folds([](auto x) { return x < 0 ? 0 : x; })},
    {"LeakyRelu", "x alpha=0.01", "x < 0 ? alpha * x : x", ""},
    {"PRelu", "x slope", "x < 0 ? slope * x : x", "x < 0 ? slope * x : x"},
    {"ThresholdedRelu", "x alpha=1", "x > alpha ? x : (T)0", ""},
    {"Elu", "x alpha=1", "x < 0 ? alpha * expm1(x) : x", "", Costly},
    {"Celu", "x alpha=1", "x < 0 ? alpha * expm1(x / alpha) : x", "", Costly},
    {"Selu", "x alpha=1.67326319217681884765625 gamma=1.05070102214813232421875",
     "gamma * (x < 0 ? alpha * expm1(x) : x)", "", Costly},
    {"Sigmoid", "x", "1 / (1 + exp(-x))", "", Costly,
     real_fold([](double x) { return 1 / (1 + std::exp(-x)); })},
    {"HardSigmoid", "x alpha=0.2 beta=0.5", "clamp(alpha * x + beta, (T)0, (T)1)", "", Plain,
     real_fold([](double x, double a, double b) { return std::clamp(a * x + b, 0.0, 1.0); })},
    {"HardSwish", "x", "x * clamp(x / 6 + 0.5f, (T)0, (T)1)", "", Plain,
     real_fold([](double x) { return x * std::clamp(x / 6 + 0.5, 0.0, 1.0); })},
    {"Swish", "x alpha=1", "x / (1 + exp(-alpha * x))", "", Costly},
    {"Softplus", "x", "isnan(x) ? x : " SOFTPLUS, "", Costly},
    {"Softsign", "x", "x / (1 + fabs(x))", ""},
    {"Mish", "x", "x * tanh(" SOFTPLUS ")", "", Costly},
    {"Shrink", "x lambd=0.5 bias=0", "x < -lambd ? x + bias : x > lambd ? x - bias : (T)0", ""},

    {"Equal", "x y", "x == y", "x == y", Condition, folds(std::equal_to())},
    {"Less", "x y", "x < y", "x < y", Condition, folds(std::less())},
    {"Greater", "x y", "x > y", "x > y", Condition, folds(std::greater())},
    {"LessOrEqual", "x y", "x <= y", "x <= y", Condition, folds(std::less_equal())},
    {"GreaterOrEqual", "x y", "x >= y", "x >= y", Condition, folds(std::greater_equal())},
    {"IsNaN", "x", "isnan(x)", "", Condition, real_fold([](double x) { return std::isnan(x); })},
    {"IsInf", "x detect_negative=1 detect_positive=1",
     "isinf(x) && (x < 0 ? detect_negative : detect_positive) != 0", "", Condition},
    {"Not", "x", "", "x == 0", Condition, integer_fold(std::logical_not())},
    {"And", "x y", "", "x & y", Plain, integer_fold(std::bit_and())},
    {"Or", "x y", "", "x | y", Plain, integer_fold(std::bit_or())},
    {"Xor", "x y", "", "x ^ y", Plain, integer_fold(std::bit_xor())},
    {"BitwiseNot", "x", "", "~x", Plain, integer_fold(std::bit_not())},
    {"BitwiseAnd", "x y", "", "x & y", Plain, integer_fold(std::bit_and())},
    {"BitwiseOr", "x y", "", "x | y", Plain, integer_fold(std::bit_or())},
    {"BitwiseXor", "x y", "", "x ^ y", Plain, integer_fold(std::bit_xor())},

    {"choose", "x y z", "x != 0 ? y : z", "x != 0 ? y : z", Plain,
     folds([](auto x, auto y, auto z) { return x != 0 ? y : z; })},
    // It ignores a NaN, and is quicker than Max.
    {"larger", "x y", "y > x ? y : x", "max(x, y)", Plain,
     folds([](auto x, auto y) { return y > x ? y : x; })},
    {"clip", "x low high", CLIP, CLIP, Plain,
     folds([](auto x, auto low, auto high) { return std::min(std::max(x, low), high); })},
    {"power", "x y", "pow(x, y)", "", Costly,
     real_fold([](double x, double y) { return std::pow(x, y); })},
    {"truncated_mod", "x y", "fmod(x, y)", "x % " SAFE_DIVISOR, Costly,
     folds([](double x, double y) { return std::fmod(x, y); }, Checked<std::modulus<>>())},
    {"with_sign_of", "x y", WITH_SIGN_OF, WITH_SIGN_OF, Plain,
     folds([](auto x, auto y) { return x != 0 && (x < 0) != (y < 0) ? x + y : x; })},
    {"shift_left", "x y", "", "y < 8 * (int)sizeof(T) / vec_step(T) ? x << y : (T)0", Wraps},
    {"shift_right", "x y", "", "y < 8 * (int)sizeof(T) / vec_step(T) ? x >> y : (T)0"},
    // A device may divide 2.5 ulp wrongly, which would move a tie. This corrects an estimate, and
    // for a constant y needs no division.
    {"exact_quotient", "x y",
     "!(fabs(y) > 0x1p-100f && fabs(y) < 0x1p100f) ? x / y : fabs(x * (1 / y)) < 0x1p20f ? "
     "fma(fma(-x * (1 / y), y, x), 1 / y, x * (1 / y)) : x * (1 / y)", "", Plain,
     real_fold(std::divides())},
    // For floats below 2^22. A NaN gives 0.
    {"round_within", "x low high",
     "(x < low ? low : x > high ? high : x == x ? x : (T)0) + 0x1.8p23f - 0x1.8p23f", "", Plain,
     real_fold([](double x, double low, double high) {
       return std::isnan(x) ? 0 : std::rint(std::clamp(x, low, high));
     })},
    {"round_to_half", "x",
     "fabs(x) >= 65520 ? x * INFINITY : ldexp(rint(ldexp(x, -" HALF_STEP ")), " HALF_STEP ")",
     "", Costly,
     real_fold([](double x) { return Tensor::of(Element::F16, std::vector{x}).real(0); })}};
// clang-format on

#undef IS_MINUS_ONE
#undef SAFE_DIVISOR
#undef SIGN
#undef CLIP
#undef SOFTPLUS
#undef HALF_STEP
#undef WITH_SIGN_OF

} // namespace

std::span<const Function> all_functions() { return function_table; }

const Function *find_function(std::string_view name) {
  const auto *found = std::ranges::find(function_table, name, &Function::name);
  return found == std::end(function_table) ? nullptr : found;
}

} // namespace kernelbind::onnx
