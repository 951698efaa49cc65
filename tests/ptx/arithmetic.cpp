#include "kernel.hpp"

#include <CL/cl_half.h>

#include <bit>
#include <cmath>

// Each function takes four operands, whether or not it uses them.
#define GIVES(...)                                                                                 \
  [=]([[maybe_unused]] Bits a, [[maybe_unused]] Bits b, [[maybe_unused]] Bits c,                   \
      [[maybe_unused]] Bits d) -> Bits { return __VA_ARGS__; }

namespace ptx {
namespace {

float real(Bits bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }
Bits bits(float value) { return std::bit_cast<std::uint32_t>(value); }
float from_half(Bits half) { return cl_half_to_float(static_cast<cl_half>(half)); }
Bits to_half(float value) { return cl_half_from_float(value, CL_HALF_RTE); }

Function of_reals(const std::string &name) {
  const std::map<std::string, Function> functions{
      {"add", GIVES(bits(real(a) + real(b)))},
      {"sub", GIVES(bits(real(a) - real(b)))},
      {"mul", GIVES(bits(real(a) * real(b)))},
      {"div", GIVES(bits(real(a) / real(b)))},
      {"fma", GIVES(bits(std::fma(real(a), real(b), real(c))))},
      {"min", GIVES(bits(std::fmin(real(a), real(b))))},
      {"max", GIVES(bits(std::fmax(real(a), real(b))))},
      {"abs", GIVES(bits(std::abs(real(a))))},
      {"neg", GIVES(bits(-real(a)))},
      {"rcp", GIVES(bits(1 / real(a)))},
      {"sqrt", GIVES(bits(std::sqrt(real(a))))},
      {"ex2", GIVES(bits(std::exp2(real(a))))},
      {"copysign", GIVES(bits(std::copysign(real(b), real(a))))}};
  return functions.contains(name) ? functions.at(name) : nullptr;
}

Bits permute(Bits bytes, Bits choice) {
  Bits result = 0;
  for (unsigned i = 0; i < 4; ++i, choice >>= 4) {
    const Bits byte = bytes >> 8 * (choice & 7) & 255;
    result |= (choice & 8 ? byte / 128 * 255 : byte) << 8 * i;
  }
  return result;
}

Bits dot(Bits a, char a_kind, Bits b, char b_kind) {
  Bits sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += Type{a_kind, 8}.extend(a >> shift) * Type{b_kind, 8}.extend(b >> shift);
  return sum;
}

/// Bits past the type's width mean nothing, in operands and in results.
Function of_integers(const Instruction &instruction, Type type) {
  const auto whole = [=](Bits operand) { return type.extend(operand); };
  const auto number = [=](Bits operand) { return static_cast<std::int64_t>(whole(operand)); };
  const auto count = [](Bits operand) { return std::min<Bits>(operand & 0xffffffff, 63); };
  const auto field = [=](Bits length) { return (Bits{1} << count(length)) - 1; };
  const bool is_signed = type.kind == 's';
  const auto less = [=](Bits a, Bits b) {
    return is_signed ? number(a) < number(b) : whole(a) < whole(b);
  };
  const auto quotient = [=](Bits a, Bits b) {
    return whole(b) == 0 ? ~Bits{0}
           : is_signed   ? static_cast<Bits>(number(a) / number(b))
                         : whole(a) / whole(b);
  };
  const char other_kind = instruction.types.back().kind;
  const unsigned shift = instruction.has("hi") ? type.width : 0;
  if (shift == 64)
    return nullptr;
  const std::map<std::string, Function> functions{
      {"add", GIVES(a + b)},
      {"sub", GIVES(a - b)},
      {"neg", GIVES(0 - a)},
      {"abs", GIVES(less(a, 0) ? 0 - a : a)},
      {"mul", GIVES(whole(a) * whole(b) >> shift)},
      {"mad", GIVES((whole(a) * whole(b) >> shift) + c)},
      {"div", GIVES(quotient(a, b))},
      {"rem", GIVES(a - quotient(a, b) * b)},
      {"min", GIVES(less(a, b) ? a : b)},
      {"max", GIVES(less(a, b) ? b : a)},
      {"and", GIVES(a & b)},
      {"or", GIVES(a | b)},
      {"xor", GIVES(a ^ b)},
      {"not", GIVES(~a)},
      {"shl", GIVES(a << count(b))},
      {"shr", GIVES(is_signed ? static_cast<Bits>(number(a) >> count(b)) : whole(a) >> count(b))},
      {"bfe", GIVES(Type{type.kind, static_cast<unsigned>(count(c))}.extend(whole(a) >> count(b)))},
      {"bfi", GIVES((b & ~(field(d) << count(c))) | (a & field(d)) << count(c))},
      {"dp4a", GIVES(dot(a, type.kind, b, other_kind) + c)},
      {"prmt", GIVES(permute(b << 32 | whole(a), c))}};
  const auto found = functions.find(instruction.words[0]);
  return found == functions.end() ? nullptr : found->second;
}

Function comparison(const Instruction &instruction, Type type) {
  // Whether each holds if a is less, equal, greater or unordered.
  static const std::map<std::string, const char *> tables{
      {"lt", "1000"},  {"le", "1100"},  {"eq", "0100"},  {"ne", "1010"},  {"ge", "0110"},
      {"gt", "0010"},  {"ltu", "1001"}, {"leu", "1101"}, {"equ", "0101"}, {"neu", "1011"},
      {"geu", "0111"}, {"gtu", "0011"}, {"num", "1110"}, {"nan", "0001"}};
  const auto outcome = [table = tables.at(instruction.words[1])](auto a, auto b) {
    return table[a < b ? 0 : a == b ? 1 : a > b ? 2 : 3] == '1';
  };
  const Bits sign = type.kind == 's' ? Bits{1} << 63 : 0;
  if (type.kind == 'f')
    return GIVES(outcome(real(a), real(b)));
  return GIVES(outcome(type.extend(a) ^ sign, type.extend(b) ^ sign));
}

Function conversion(const Instruction &instruction, Type to, Type from) {
  if (instruction.has("f16x2"))
    return GIVES(to_half(real(a)) << 16 | to_half(real(b)));
  if (to.kind == 't') {
    const bool ties_away = instruction.has("rna");
    return GIVES(std::isnan(real(a)) ? 0x7fffe000
                                     : (a + 0xfff + (ties_away ? 1 : a >> 13 & 1)) & ~Bits{0x1fff});
  }
  if (to.kind != 'f' && from.kind != 'f')
    return instruction.has("sat") ? Function() : GIVES(to.extend(from.extend(a)));
  const bool to_nearest = instruction.has("rni"), to_zero = instruction.has("rzi");
  const bool down = instruction.has("rmi"), saturates = instruction.has("sat");
  return [=](Bits a, Bits, Bits, Bits) {
    double value = from.kind != 'f' ? static_cast<double>(static_cast<std::int64_t>(from.extend(a)))
                   : from.width == 16 ? from_half(a)
                                      : real(a);
    value = to_nearest ? std::nearbyint(value)
            : to_zero  ? std::trunc(value)
            : down     ? std::floor(value)
                       : value;
    if (to.kind != 'f') {
      const double end = std::ldexp(1, static_cast<int>(to.width) - (to.kind == 's'));
      return static_cast<Bits>(std::llrint(
          std::isnan(value) ? 0 : std::clamp(value, to.kind == 's' ? -end : 0, end - 1)));
    }
    const auto result = static_cast<float>(saturates ? std::fmin(std::fmax(value, 0), 1) : value);
    return to.width == 16 ? to_half(result) : bits(result);
  };
}

} // namespace

Function arithmetic(const Instruction &instruction) {
  const std::string &name = instruction.words[0];
  if (instruction.types.empty() || instruction.has("f64"))
    return nullptr;
  const Type type = instruction.types[0];
  if (name == "selp")
    return GIVES(c & 1 ? a : b);
  if (name == "cvta" ||
      (name == "mov" && instruction.operands[0].size() + instruction.operands[1].size() == 2))
    return GIVES(a);
  if (name == "cvt")
    return conversion(instruction, type, instruction.types.at(1));
  if (name == "mul" && instruction.has("f16x2"))
    return GIVES(to_half(from_half(a >> 16) * from_half(b >> 16)) << 16 |
                 to_half(from_half(a) * from_half(b)));
  if (type.kind == 'f' && (type.width != 32 || instruction.has("sat")))
    return nullptr;
  if (name == "setp")
    return comparison(instruction, type);
  return type.kind == 'f' ? of_reals(name) : of_integers(instruction, type);
}

} // namespace ptx
