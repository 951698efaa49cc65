#include "formats/bounds/table.hpp"

#include <algorithm>

namespace kernelbind::bounds {
namespace {

constexpr std::uint32_t wraps_bit = 64, signed_bit = 128, bits_unit = 256;

unsigned stored_operands(Op op) {
  return op == Op::constant || op == Op::argument ? 2 : std::max(arity(op), 1U);
}

} // namespace

std::uint32_t TableWriter::name(const std::string &text) {
  const auto [entry, is_new] = name_indices_.try_emplace(text, names_.size());
  if (is_new)
    names_.push_back(text);
  return entry->second;
}

std::uint32_t TableWriter::add(const Formulas &formulas) {
  if (formulas.accesses.empty())
    return 0;
  const auto start = static_cast<std::uint32_t>(numbers_.size());
  const auto put = [&](auto... each) {
    (numbers_.push_back(static_cast<std::uint32_t>(each)), ...);
  };
  put(formulas.terms.size(), formulas.accesses.size(), formulas.arrays.size());
  for (const auto &[op, type, operands] : formulas.terms) {
    put(static_cast<unsigned>(op) + wraps_bit * type.wraps + signed_bit * type.is_signed +
        bits_unit * type.bits);
    for (unsigned i = 0; i < stored_operands(op); ++i)
      put(operands[i]);
  }
  for (const Access &access : formulas.accesses)
    put(2 * access.target + access.is_write, access.offset, access.guard, access.bytes, access.line,
        name(access.file));
  for (const Array &array : formulas.arrays)
    put(name(array.name), array.bytes, array.element_bytes);
  return start;
}

Formulas read_table(const std::uint32_t *numbers, const char *const *names, std::uint32_t start) {
  Formulas formulas;
  if (start == 0 || numbers[0] > format_version)
    return formulas;
  const std::uint32_t *next = numbers + start;
  formulas.terms.resize(*next++);
  formulas.accesses.resize(*next++);
  formulas.arrays.resize(*next++);
  for (auto &[op, type, operands] : formulas.terms) {
    const std::uint32_t head = *next++;
    op = static_cast<Op>(head % wraps_bit);
    type = {static_cast<std::uint8_t>(head / bits_unit), (head & signed_bit) != 0,
            (head & wraps_bit) != 0};
    for (unsigned i = 0; i < stored_operands(op); ++i)
      operands[i] = *next++;
  }
  for (Access &access : formulas.accesses) {
    access = {next[0] / 2, next[1], next[2], next[3], next[0] % 2 != 0, next[4], names[next[5]]};
    next += 6;
  }
  for (Array &array : formulas.arrays) {
    array = {names[next[0]], next[1], next[2]};
    next += 3;
  }
  return formulas;
}

} // namespace kernelbind::bounds
