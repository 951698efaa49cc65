#include "emit/inspect/formulas.hpp"

#include <fmt/ranges.h>

#include <map>

namespace kernelbind::emit {
namespace {

using bounds::Op;
using bounds::TermId;

class FormulaPrinter {
public:
  FormulaPrinter(const ir::Program &program, const ir::Kernel &kernel)
      : program_(program), kernel_(kernel), formulas_(kernel.bounds.formulas) {}

  std::string name_of(std::uint32_t target) const {
    if (target >= kernel_.parameters.size())
      return formulas_.arrays[target - kernel_.parameters.size()].name;
    const std::string &name = kernel_.parameters[target].name;
    return name.empty() ? fmt::format("parameter{}", target) : name;
  }

  std::string place(const bounds::Access &access) {
    const std::size_t parameters = kernel_.parameters.size();
    const auto element = static_cast<std::int64_t>(std::max<std::uint64_t>(
        1, access.target < parameters
               ? program_.types[kernel_.parameters[access.target].type].size
               : formulas_.arrays[access.target - parameters].element_bytes));
    room_ = most_terms;
    std::vector<std::string> indices, bytes;
    std::int64_t fixed = 0;
    split(access.offset, element, indices, bytes, fixed);
    if (fixed / element != 0 || indices.empty())
      indices.push_back(std::to_string(fixed / element));
    const std::string start =
        fmt::format("{}[{}]", name_of(access.target), fmt::join(indices, " + "));
    const std::int64_t within = fixed % element;
    if (bytes.empty() && within == 0 && access.bytes == element)
      return start;
    if (bytes.empty() && within >= 0 && access.target < parameters)
      if (const auto path =
              member_path(kernel_.parameters[access.target].type, within, access.bytes))
        return start + *path;
    if (within != 0)
      bytes.push_back(std::to_string(within));
    return fmt::format("{} bytes at {}{}", access.bytes, start,
                       bytes.empty() ? "" : fmt::format(" + {} bytes", fmt::join(bytes, " + ")));
  }

  std::string condition(TermId guard) {
    room_ = most_terms;
    std::vector<std::string> parts;
    std::set<TermId> seen;
    for (std::vector<TermId> pending{guard}; !pending.empty() && room_ > 0;) {
      const TermId id = pending.back();
      pending.pop_back();
      const bounds::Term &term = formulas_.terms[id];
      if (!seen.insert(id).second || term.op == Op::constant)
        continue;
      if (term.op == Op::both)
        pending.insert(pending.end(), {term.operands[1], term.operands[0]});
      else if (std::string part = text(id, 3); std::ranges::count(parts, part) == 0)
        parts.push_back(std::move(part));
    }
    return fmt::format("{}", fmt::join(parts, " && "));
  }

private:
  /// Terms are shared, so a formula's text can be far larger than the formula.
  static constexpr int most_terms = 120;

  /// Sorts the summands of an offset into whole elements and the rest.
  void split(TermId id, std::int64_t element, std::vector<std::string> &indices,
             std::vector<std::string> &bytes, std::int64_t &fixed) {
    const auto &[op, type, operands] = formulas_.terms[id];
    const bounds::Term &factor = formulas_.terms[op == Op::multiply ? operands[1] : id];
    if (op == Op::constant) {
      fixed += factor.value();
    } else if (((op == Op::add && type == bounds::wide) ||
                (op == Op::convert && type.bits == 32)) &&
               --room_ > 0) {
      for (unsigned i = 0; i < arity(op); ++i)
        split(operands[i], element, indices, bytes, fixed);
    } else if (factor.op == Op::constant && factor.value() % element == 0) {
      const std::int64_t scale = factor.value() / element;
      indices.push_back(scale == 1 ? text(operands[0], 8)
                                   : fmt::format("{} * {}", text(operands[0], 10), scale));
    } else {
      (element == 1 ? indices : bytes).push_back(text(id, 9));
    }
  }

  /// As in `.size.x`, if those bytes of the type are one of its parts.
  std::optional<std::string> member_path(ir::TypeId id, std::uint64_t offset,
                                         std::uint64_t bytes) const {
    const ir::Type &type = program_.types[id];
    const auto inside = [&](const std::string &step, ir::TypeId part, std::uint64_t start) {
      const auto rest = member_path(part, offset - start, bytes);
      return rest ? std::optional(step + *rest) : rest;
    };
    if (offset == 0 && bytes == type.size)
      return "";
    if (offset + bytes > type.size)
      return std::nullopt;
    if (const auto *vector = std::get_if<ir::Vector>(&type.shape)) {
      const std::uint64_t lane = type.size / (vector->lanes == 3 ? 4 : vector->lanes);
      if (offset == 0 && bytes == lane * vector->lanes)
        return "";
      if (bytes == lane && offset % lane == 0)
        return vector->lanes <= 4 ? fmt::format(".{}", "xyzw"[offset / lane])
                                  : fmt::format(".s{:x}", offset / lane);
    } else if (const auto *array = std::get_if<ir::Array>(&type.shape)) {
      const std::uint64_t size = program_.types[array->element].size;
      return inside(fmt::format("[{}]", offset / size), array->element, offset / size * size);
    } else if (const auto *record = std::get_if<ir::Record>(&type.shape)) {
      for (const ir::Field &field : record->fields)
        if (offset - field.offset < program_.types[field.type].size)
          return inside(field.name.empty() ? "" : '.' + field.name, field.type, field.offset);
    }
    return std::nullopt;
  }

  std::string leaf(const bounds::Term &term) const {
    static constexpr std::array functions{"global_id",  "local_id",   "group_id",     "global_size",
                                          "local_size", "num_groups", "global_offset"};
    const auto [first, second, unused] = term.operands;
    switch (term.op) {
    case Op::unknown:
      return "?";
    case Op::constant:
      return std::to_string(term.value());
    case Op::argument:
      return name_of(first) +
             member_path(kernel_.parameters[first].type, second, term.type.bits / 8).value_or("");
    case Op::buffer:
      return name_of(first);
    case Op::counter:
      return fmt::format("#{}", first + 1);
    case Op::work_dim:
      return "work_dim()";
    default:
      return fmt::format("{}({})",
                         functions.at(static_cast<int>(term.op) - static_cast<int>(Op::global_id)),
                         first);
    }
  }

  /// In parentheses if it binds less tightly than `least`. Conversions of 24 bits or more are left
  /// out.
  std::string text(TermId id, int least) {
    static const std::map<Op, std::pair<const char *, int>> operators{
        {Op::either, {"||", 2}},   {Op::both, {"&&", 3}},     {Op::bit_or, {"|", 4}},
        {Op::bit_xor, {"^", 4}},   {Op::bit_and, {"&", 4}},   {Op::equal, {"==", 6}},
        {Op::less, {"<", 6}},      {Op::add, {"+", 9}},       {Op::shift_right, {">>", 7}},
        {Op::subtract, {"-", 9}},  {Op::multiply, {"*", 10}}, {Op::divide, {"/", 10}},
        {Op::remainder, {"%", 10}}};
    bounds::Term term = formulas_.terms[id];
    if (--room_ < 0)
      return "...";
    if (arity(term.op) == 0)
      return leaf(term);
    if (term.op == Op::convert && term.type.bits >= 24)
      return text(term.operands[0], least);
    // Such a condition only says where the value is defined.
    if (term.op == Op::select && formulas_.terms[term.operands[2]].op == Op::unknown &&
        formulas_.terms[term.operands[0]].op != Op::equal)
      return text(term.operands[1], least);
    if (term.op == Op::convert)
      return fmt::format("({}{}){}", term.type.is_signed ? "" : "u",
                         term.type.bits == 8 ? "char" : "short", text(term.operands[0], 11));
    const bool is_negated = term.op == Op::negation;
    if (is_negated) {
      const bounds::Term &inner = formulas_.terms[term.operands[0]];
      if (inner.op != Op::less && inner.op != Op::equal)
        return '!' + text(term.operands[0], 11);
      term = inner;
    }
    const auto found = operators.find(term.op);
    const int level = found != operators.end() ? found->second.second : 0;
    const bool is_mixed = level == 4; // Few people know how these bind.
    const std::string a = text(term.operands[0], is_mixed ? 11 : term.op == Op::select ? 2 : level);
    const std::string b = text(term.operands[1], is_mixed ? 11 : level + 1);
    std::string whole;
    if (term.op == Op::select)
      whole = fmt::format("{} ? {} : {}", a, b, text(term.operands[2], 0));
    else if (found == operators.end())
      return fmt::format("{}({}, {})",
                         term.op == Op::min   ? "min"
                         : term.op == Op::max ? "max"
                                              : "pow",
                         a, b);
    else if (is_negated)
      whole = fmt::format("{} {} {}", a, term.op == Op::less ? ">=" : "!=", b);
    else
      whole = fmt::format("{} {} {}", a, found->second.first, b);
    return level < least ? '(' + whole + ')' : whole;
  }

  const ir::Program &program_;
  const ir::Kernel &kernel_;
  const bounds::Formulas &formulas_;
  int room_ = 0;
};

} // namespace

std::vector<DescribedAccess> describe_accesses(const ir::Program &program,
                                               const ir::Kernel &kernel) {
  FormulaPrinter printer(program, kernel);
  const auto &[formulas, gaps] = kernel.bounds;
  std::multimap<std::uint32_t, DescribedAccess> by_target;
  for (const bounds::Access &access : formulas.accesses)
    if (formulas.terms[access.offset].op != Op::unknown)
      by_target.insert({access.target,
                        {printer.name_of(access.target),
                         access.is_write,
                         {access.file, access.line},
                         printer.place(access),
                         printer.condition(access.guard),
                         ""}});
  for (const ir::Gap &gap : gaps)
    by_target.insert({gap.target,
                      {printer.name_of(gap.target), gap.is_write, gap.location, "", "",
                       ir::obstacle_texts.at(static_cast<std::size_t>(gap.obstacle))}});
  std::vector<DescribedAccess> all;
  for (auto &[target, access] : by_target)
    all.push_back(std::move(access));
  return all;
}

} // namespace kernelbind::emit
