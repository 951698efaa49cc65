#include "onnx/kernels/spelling.hpp"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace kernelbind::onnx {
namespace {

bool is_narrow(Element type) { return !is_real(type) && size_of(type) < 4; }

std::string with_width(std::string_view scalar, int width) {
  return width == 1 ? std::string(scalar) : fmt::format("{}{}", scalar, width);
}

std::string macro_name(const Function &function, Element type) {
  return fmt::format("{}_{}", function.name, is_real(type) ? "real" : "integer");
}

} // namespace

std::string buffer_type(Element type) {
  static const std::map<Element, std::string> names{
      {Element::F32, "float"}, {Element::F16, "half"},   {Element::F64, "double"},
      {Element::I8, "char"},   {Element::U8, "uchar"},   {Element::Bool, "uchar"},
      {Element::I16, "short"}, {Element::U16, "ushort"}, {Element::I32, "int"},
      {Element::U32, "uint"},  {Element::I64, "long"},   {Element::U64, "ulong"}};
  return names.at(type);
}

std::string Lanes::name() const {
  return with_width(is_narrow(type) ? "int" : buffer_type(computed_type(type)), width);
}

std::string Lanes::unsigned_name() const {
  return with_width(size_of(type) == 8 ? "ulong" : "uint", width);
}

std::string literal_text(const Expr &literal) {
  const Element type = literal->type;
  const std::string name = Lanes{type}.name();
  if (!is_real(type)) {
    const std::int64_t value = literal->numbers[0];
    return name == "int" && value >= 0 ? std::to_string(value)
           : std::abs(static_cast<double>(value)) < 0x1p31
               ? fmt::format("({})({})", name, value)
               : fmt::format("({})({:#x}UL)", name, static_cast<std::uint64_t>(value));
  }
  const double value = literal_value(literal).value();
  if (!std::isfinite(value))
    return fmt::format("({})({})", name,
                       std::isnan(value) ? "NAN"
                       : value < 0       ? "-INFINITY"
                                         : "INFINITY");
  const std::string digits = type == Element::F32 ? fmt::format("{:#}f", static_cast<float>(value))
                                                  : fmt::format("{:#}", value);
  return std::signbit(value) ? '(' + digits + ')' : digits;
}

std::string wrapped(const std::string &value, Lanes to) {
  if (to.type == Element::Bool)
    return fmt::format("convert_{}({} != 0) & 1", to.name(), value);
  if (!is_narrow(to.type))
    return value;
  return fmt::format("convert_{}(convert_{}({}))", to.name(),
                     with_width(buffer_type(to.type), to.width), value);
}

std::string conversion(const std::string &value, Element from, Lanes to) {
  if (to.type == Element::Bool)
    return wrapped(value, to);
  if (!is_real(from) || is_real(to.type))
    return wrapped(fmt::format("convert_{}({})", to.name(), value), to);
  // Out of range, a plain conversion is undefined. A clamp is quicker than a saturating one.
  if (!is_narrow(to.type))
    return fmt::format("convert_{}_sat({})", to.name(), value);
  return wrapped(fmt::format("convert_{0}(fmin(fmax({1}, ({2})-0x1p30f), ({2})0x1p30f))", to.name(),
                             value, Lanes{from, to.width}.name()),
                 to);
}

std::string Access::load() const {
  if (type == Element::F16)
    return is_aligned && width > 1
               ? fmt::format("load_halves{}({} + ({}))", width, buffer, place)
               : fmt::format("{}(0, {} + ({}))", with_width("vload_half", width), buffer, place);
  const std::string raw = width == 1 ? fmt::format("{}[{}]", buffer, place)
                          : is_aligned
                              ? fmt::format("*(global const {} *)({} + ({}))",
                                            with_width(buffer_type(type), width), buffer, place)
                              : fmt::format("vload{}(0, {} + ({}))", width, buffer, place);
  const std::string wide = fmt::format("convert_{}({})", Lanes{type, width}.name(), raw);
  return type == Element::Bool ? wrapped(wide, {type, width}) : is_narrow(type) ? wide : raw;
}

std::string Access::store(const std::string &value) const {
  if (type == Element::F16)
    return is_aligned && width > 1
               ? fmt::format("store_halves{}({}, {} + ({}));", width, value, buffer, place)
               : fmt::format("{}({}, 0, {} + ({}));", with_width("vstore_half", width), value,
                             buffer, place);
  const std::string stored = with_width(buffer_type(type), width);
  const std::string raw = is_narrow(type) ? fmt::format("convert_{}({})", stored, value) : value;
  return width == 1   ? fmt::format("{}[{}] = {};", buffer, place, raw)
         : is_aligned ? fmt::format("*(global {} *)({} + ({})) = {};", stored, buffer, place, raw)
                      : fmt::format("vstore{}({}, 0, {} + ({}));", width, raw, buffer, place);
}

std::string definition_of(const Function &function, Element type) {
  std::string parameters = "T";
  for (const llvm::StringRef parameter : llvm::split(function.parameters, ' '))
    parameters += ", " + parameter.split('=').first.str();
  return fmt::format("#define {}({}) ({})\n", macro_name(function, type), parameters,
                     is_real(type) ? function.of_reals : function.of_integers);
}

std::string call_text(const Function &function, Lanes type, std::vector<std::string> operands) {
  const bool is_unsigned = function.trait == Function::Trait::Wraps && !is_real(type.type);
  const std::string name = is_unsigned ? type.unsigned_name() : type.name();
  if (is_unsigned)
    for (std::string &operand : operands)
      operand = fmt::format("as_{}({})", name, operand);
  const std::string text =
      fmt::format("{}({}, {})", macro_name(function, type.type), name, fmt::join(operands, ", "));
  if (function.trait == Function::Trait::Condition)
    return fmt::format("convert_{}({}) & 1", Lanes{Element::Bool, type.width}.name(), text);
  return wrapped(is_unsigned ? fmt::format("as_{}({})", type.name(), text) : text, type);
}

const std::string_view program_preamble = R"(#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
// NVIDIA's vloada_half and vstorea_half move each half by itself.
#define HALVES(N, Bits) \
  static inline float##N load_halves##N(global const half *place) { \
    const Bits bits = *(global const Bits *)place; \
    return vload_half##N(0, (const half *)&bits); \
  } \
  static inline void store_halves##N(float##N value, global half *place) { \
    Bits bits; \
    vstore_half##N(value, 0, (half *)&bits); \
    *(global Bits *)place = bits; \
  }
HALVES(2, ushort2)
HALVES(4, uint2)
HALVES(8, uint4)
)";

} // namespace kernelbind::onnx
