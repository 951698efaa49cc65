// A forward jump sets a flag that skips what lies between. Drivers turn that back into a jump.
#include "printer/write/statement.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace kernelbind::printer {
namespace {

using namespace llvm;

constexpr std::size_t most_flags_at_once = 24;

class JumpReplacer {
public:
  JumpReplacer(const LoopDepths &loop_depths, Body &body)
      : loop_depths_(loop_depths), body_(body) {}

  bool run(Statements &statements) {
    replace_jumps(statements, 0);
    return !has_too_many_;
  }

private:
  std::string flag(int place) {
    std::string name = fmt::format("kb_skip{}", place);
    body_.types[name] = "bool ";
    return name;
  }

  /// The flags that may be set when control leaves a statement at its end, or by `break`.
  struct Flags {
    std::set<int> at_end, at_break;
  };

  Flags replace_jump(Statement statement, std::size_t depth, Statements &out) {
    Flags flags;
    if (statement.kind == Statement::Jump) {
      out.push_back({.variable = flag(statement.number), .text = "true"});
      const bool leaves = loop_depths_.at(statement.number) < depth;
      (leaves ? flags.at_break : flags.at_end).insert(statement.number);
      if (leaves)
        out.push_back({Statement::Break});
      return flags;
    }
    const bool is_loop = statement.kind == Statement::Loop;
    for (Arm &arm : statement.arms) {
      Flags inner = replace_jumps(arm.body, depth + is_loop);
      flags.at_end.merge(inner.at_end);
      for (const int place : inner.at_break)
        (is_loop && loop_depths_.at(place) == depth ? flags.at_end : flags.at_break).insert(place);
    }
    out.push_back(std::move(statement));
    if (is_loop)
      for (const int place : flags.at_break)
        out.push_back({.kind = Statement::If, .arms = {{flag(place), {{Statement::Break}}}}});
    return flags;
  }

  Flags replace_jumps(Statements &statements, std::size_t depth) {
    Flags flags;
    Statements out;
    std::map<int, std::size_t> first_jumps;
    std::multimap<std::size_t, int> resets;
    bool is_guarded = false;
    for (Statement &statement : statements) {
      if (statement.kind == Statement::Label) {
        if (const auto first = first_jumps.find(statement.number); first != first_jumps.end())
          resets.emplace(first->second, first->first);
        is_guarded &= !flags.at_end.erase(statement.number);
        continue;
      }
      if (has_too_many_ |= flags.at_end.size() + flags.at_break.size() > most_flags_at_once;
          has_too_many_)
        return {};
      if (!flags.at_end.empty() && !std::exchange(is_guarded, true)) {
        const auto unset = map_range(flags.at_end, [&](int place) { return "!" + flag(place); });
        out.push_back({.kind = Statement::If,
                       .arms = {{join(std::vector(unset.begin(), unset.end()), " && "), {}}}});
      }
      const std::size_t position = out.size() - is_guarded;
      Flags more =
          replace_jump(std::move(statement), depth, is_guarded ? out.back().arms[0].body : out);
      for (const int place : more.at_end)
        first_jumps.emplace(place, position);
      is_guarded &= more.at_end.empty();
      flags.at_end.merge(more.at_end);
      flags.at_break.merge(more.at_break);
    }
    statements.clear();
    for (std::size_t i = 0; i < out.size(); ++i) {
      for (const auto &reset : make_range(resets.equal_range(i)))
        statements.push_back({.variable = flag(reset.second), .text = "false"});
      statements.push_back(std::move(out[i]));
    }
    return flags;
  }

  const LoopDepths &loop_depths_;
  Body &body_;
  bool has_too_many_ = false;
};

} // namespace

bool replace_jumps_by_flags(Statements &statements, const LoopDepths &loop_depths, Body &body) {
  return JumpReplacer(loop_depths, body).run(statements);
}

} // namespace kernelbind::printer
