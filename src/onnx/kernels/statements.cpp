#include "onnx/kernels/statements.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace kernelbind::onnx {
namespace {

std::string sum_text(const Linear &sum, const std::function<std::string(const Expr &)> &name_of) {
  std::vector<std::string> terms;
  if (sum.constant != 0 || sum.factors.empty())
    terms.push_back(std::to_string(sum.constant));
  for (const auto &[part, factor] : sum.factors)
    terms.push_back(factor == 1 ? name_of(part) : fmt::format("{} * {}", name_of(part), factor));
  return fmt::to_string(fmt::join(terms, " + "));
}

std::string lane_of(const std::string &vector, int lane, int width) {
  return width == 1 ? vector : fmt::format("{}.s{:x}", vector, lane);
}

} // namespace

void Statements::line(const std::string &statement) {
  text += fmt::format("{:{}}{}\n", "", 2 * depth_, statement);
}

void Statements::block(const std::string &head, const std::function<void()> &body) {
  line(head + " {");
  Scope outside = scope_;
  ++depth_;
  body();
  --depth_;
  scope_ = std::move(outside);
  line("}");
}

std::string Statements::fresh_name(char letter) { return letter + std::to_string(name_count_++); }

std::string Statements::declare(Lanes type, const std::string &initial) {
  std::string name = fresh_name('v');
  line(fmt::format("const {} {} = {};", type.name(), name, initial));
  return name;
}

void Statements::bind(const Index &variable, const std::string &name, int width) {
  scope_.names[variable] = name;
  if (width > 1) {
    scope_.lane_variable = variable;
    scope_.width = width;
  }
}

std::string Statements::decode(const Point &variables, const std::string &number, int width) {
  std::string last;
  std::int64_t stride = 1;
  for (const Index &each : llvm::reverse(variables)) {
    const int step = last.empty() ? width : 1;
    const std::int64_t count = (extent_of(each) + step - 1) / step;
    const std::string name = fresh_name('i');
    line(fmt::format("const int {} = {}{}{}{};", name, number,
                     stride > 1 ? fmt::format(" / {}u", stride) : "",
                     each != variables.front() ? fmt::format(" % {}u", count) : "",
                     step > 1 ? fmt::format(" * {}", step) : ""));
    bind(each, name, 1);
    if (last.empty())
      last = name;
    stride *= count;
  }
  return last;
}

Lanes Statements::lanes_of(const Expr &expr) const {
  const bool is_wide = scope_.lane_variable && depends_on(expr, scope_.lane_variable);
  return {expr->type, is_wide ? scope_.width : 1};
}

std::string Statements::value(const Expr &expr) {
  if (expr->kind == Term::Kind::Literal)
    return literal_text(expr);
  if (expr->is_index() && expr->low == expr->high)
    return literal_text(literal(Element::I32, static_cast<double>(expr->low)));
  if (expr == scope_.lane_variable) {
    std::vector<int> steps(scope_.width);
    std::iota(steps.begin(), steps.end(), 0);
    return fmt::format("({} + (int{})({}))", scope_.names.at(expr), scope_.width,
                       fmt::join(steps, ", "));
  }
  if (const auto known = scope_.names.find(expr); known != scope_.names.end())
    return known->second;
  std::string name =
      expr->kind == Term::Kind::Reduce ? reduced(expr) : declare(lanes_of(expr), computed(expr));
  return scope_.names[expr] = std::move(name);
}

std::string Statements::widened(const Expr &expr, int width) {
  return lanes_of(expr).width == width
             ? value(expr)
             : fmt::format("(({})({}))", Lanes{expr->type, width}.name(), value(expr));
}

std::string Statements::applied(const Function &function, Lanes type,
                                std::vector<std::string> operands) {
  macros.insert(definition_of(function, type.type));
  return call_text(function, type, std::move(operands));
}

std::string Statements::computed(const Expr &expr) {
  const Lanes type = lanes_of(expr);
  std::vector<std::string> parts;
  switch (expr->kind) {
  case Term::Kind::Sum:
    return sum_text(Linear(Index(expr)), [&](const Expr &part) { return value(part); });
  case Term::Kind::Quotient:
  case Term::Kind::Remainder:
    return fmt::format("as_{}(as_{}({}) {} {}u)", type.name(), type.unsigned_name(),
                       value(expr->operands[0]), expr->kind == Term::Kind::Quotient ? '/' : '%',
                       expr->numbers[0]);
  case Term::Kind::Clamp:
    return fmt::format("convert_{0}(clamp({1}, ({2})0, ({2}){3}))", type.name(),
                       value(expr->operands[0]), lanes_of(expr->operands[0]).name(),
                       expr->numbers[0]);
  case Term::Kind::Load:
    for (const Access &access : accesses(expr->storage, Index(expr->operands[0]), type.width))
      parts.push_back(access.load());
    return parts.size() == 1 ? parts[0]
                             : fmt::format("({})({})", type.name(), fmt::join(parts, ", "));
  case Term::Kind::Cast:
    return conversion(value(expr->operands[0]), expr->operands[0]->type, type);
  default:
    for (const Expr &operand : expr->operands)
      parts.push_back(widened(operand, type.width));
    return applied(*expr->function, {expr->operands[0]->type, type.width}, std::move(parts));
  }
}

std::string Statements::first_lane(const Index &index) {
  return sum_text(Linear(index), [&](const Expr &part) {
    return part == scope_.lane_variable ? scope_.names.at(part) : value(part);
  });
}

std::vector<Access> Statements::accesses(const StoragePtr &storage, Index place, int width) {
  const Pointer &pointer = buffers_.at(storage);
  place = place - pointer.offset;
  const Access one{pointer.name, "", storage->device_type()};
  const std::optional<std::int64_t> stride =
      width == 1 ? 1 : stride_along(place, scope_.lane_variable);
  if (stride == 1) {
    const Linear sum(place);
    const auto keeps_alignment = [&](const auto &term) {
      return term.first == scope_.lane_variable || term.second % width == 0;
    };
    // A CPU's buffer may be the host's memory, with any alignment.
    return {{one.buffer, first_lane(place), one.type, width,
             schedule_.style == Style::Gpu && sum.constant % width == 0 &&
                 std::ranges::all_of(sum.factors, keeps_alignment)}};
  }
  const std::string first = stride ? declare({Element::I32}, first_lane(place)) : value(place);
  std::vector<Access> each(width, one);
  for (int lane = 0; lane < width; ++lane)
    each[lane].place =
        stride ? fmt::format("{} + {}", first, lane * *stride) : lane_of(first, lane, width);
  return each;
}

void Statements::store_point(const Loop &loop, const StoragePtr &output) {
  const int width = scope_.width;
  const bool rounds = output->device_type() == Element::F16 && is_call(loop.value, "round_to_half");
  const std::string stored = widened(rounds ? loop.value->operands[0] : loop.value, width);
  const std::vector<Access> targets = accesses(output, loop.place, width);
  const std::string guard = loop.condition ? fmt::format("if ({}) ", value(loop.condition)) : "";
  for (int lane = 0; const Access &target : targets)
    line(guard + target.store(lane_of(stored, lane++, targets.size())));
}

void Statements::store(const Loop &loop, const StoragePtr &output) {
  for (const Expr &reduction : loop.reductions())
    if (std::ranges::includes(variables_of(schedule_.outer), reduction->variables))
      value(reduction);
  const auto store_all = [&] {
    // An update must read what the last step stored, so nothing is computed ahead of it.
    for_each_point(schedule_.inner, loop.is_update ? std::vector<Expr>() : loop.roots(),
                   [&] { store_point(loop, output); });
  };
  if (schedule_.team == 1)
    store_all();
  else
    block(schedule_.inner.empty() ? "if (is_active && member == 0)" : "if (is_active)", store_all);
}

void Statements::hoist(const std::vector<Expr> &needed) {
  std::set<std::uint64_t> bound;
  for (const auto &[expr, name] : scope_.names)
    if (expr->kind == Term::Kind::Variable)
      bound.insert(expr->serial);
  const auto is_bound = [&](const auto &free) { return bound.contains(free.first); };
  for (const Expr &expr : subexpressions(needed))
    if (expr->kind != Term::Kind::Sum && !is_call(expr, "round_to_half") &&
        std::ranges::all_of(expr->variables, is_bound))
      value(expr);
}

int Statements::inner_width(const Index &variable) const {
  return schedule_.has_outer_lanes || scope_.lane_variable
             ? 1
             : schedule_.width_for(extent_of(variable));
}

void Statements::for_each_point(const Point &variables, const std::vector<Expr> &needed,
                                const std::function<void()> &body) {
  if (variables.empty())
    return body();
  hoist(needed);
  const std::string name = fresh_name('i');
  if (schedule_.team > 1) {
    const int width = inner_width(variables.back());
    const std::int64_t steps = points_of(variables);
    line("#pragma unroll 4");
    return block(fmt::format("for (uint {0} = member; {0} < {1}; {0} += {2})", name, steps / width,
                             schedule_.team),
                 [&] {
                   bind(variables.back(), decode(variables, name, width), width);
                   body();
                 });
  }
  const auto walk = [&](std::int64_t first, std::int64_t end, int width) {
    if (first < end)
      block(fmt::format("for (int {0} = {1}; {0} < {2}; {0} += {3})", name, first, end, width),
            [&] {
              bind(variables.front(), name, width);
              for_each_point({variables.begin() + 1, variables.end()}, needed, body);
            });
  };
  const std::int64_t extent = extent_of(variables.front());
  const int width = variables.size() == 1 ? inner_width(variables.front()) : 1;
  walk(0, extent - extent % width, width);
  walk(extent - extent % width, extent, 1);
}

std::string Statements::reduced(const Expr &reduction) {
  const Function &function = *reduction->function;
  const Point variables = reduced_variables(reduction);
  const Expr &body = reduction->operands[0];
  const Lanes own = lanes_of(reduction);
  const auto start = [&](int width) {
    std::string name = fresh_name('r');
    line(fmt::format("{} {} = {};", Lanes{own.type, width}.name(), name,
                     literal_text(identity_of(function.name, own.type))));
    return name;
  };
  const int row_width = inner_width(variables.back());
  std::string total = start(own.width), row = row_width > 1 ? start(row_width) : "";
  for_each_point(variables, {body}, [&] {
    const bool joins_row = row_width > 1 && scope_.lane_variable;
    const Lanes type{own.type, joins_row ? row_width : own.width};
    const std::string &target = joins_row ? row : total;
    line(fmt::format("{} = {};", target,
                     applied(function, type, {target, widened(body, type.width)})));
  });
  for (int width = row_width / 2; width > 0; width /= 2)
    row = declare({own.type, width},
                  applied(function, {own.type, width}, {row + ".lo", row + ".hi"}));
  if (row_width > 1)
    line(fmt::format("{} = {};", total, applied(function, own, {total, row})));
  if (schedule_.team > 1)
    join_team(function, own, total);
  return total;
}

/// Some members each join a share of the team's totals, and then all join what those have.
void Statements::join_team(const Function &function, Lanes type, const std::string &total) {
  const std::string shared = fresh_name('s');
  if (local_bytes != 0)
    line("barrier(CLK_LOCAL_MEM_FENCE);");
  const std::size_t lane_bytes = std::max<std::size_t>(size_of(type.type), 4);
  local_bytes = std::max(local_bytes, lane_bytes * type.width * schedule_.group_size);
  line(fmt::format("local {0} *const {1} = (local {0} *)totals;", type.name(), shared));
  const int spacing = schedule_.has_outer_lanes ? schedule_.group_size / schedule_.team : 1;
  const int leaders = schedule_.team > 64 ? 16 : schedule_.team > 8 ? 8 : schedule_.team;
  const auto share = [&] { line(fmt::format("{}[get_local_id(0)] = {};", shared, total)); };
  const auto of_member = [&](std::string_view member) {
    return fmt::format("{}[team_start + {} * {}]", shared, member, spacing);
  };
  const auto join = [&](const std::string &head) {
    block(head, [&] {
      const std::string other = declare(type, of_member("other"));
      line(fmt::format("{} = {};", total, applied(function, type, {total, other})));
    });
  };
  share();
  // The row that was read may be overwritten next.
  line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
  if (leaders < schedule_.team) {
    block(fmt::format("if (member < {})", leaders), [&] {
      join(
          fmt::format("for (uint step = 1, other = member + {0}; step < {1}; ++step, other += {0})",
                      leaders, schedule_.team / leaders));
      share();
    });
    line("barrier(CLK_LOCAL_MEM_FENCE);");
  }
  line(fmt::format("{} = {};", total, of_member("0")));
  join(fmt::format("for (uint other = 1; other < {}; ++other)", leaders));
}

} // namespace kernelbind::onnx
