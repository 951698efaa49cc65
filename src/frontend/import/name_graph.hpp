// Which of a program's names may depend on which, judged from the tokens of all its branches.
#pragma once

#include "frontend/input/outline.hpp"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace kernelbind::frontend {

class NameGraph {
public:
  /// Adds the macros of `source`, which must outlive the graph, and those of the -D in `flags`.
  NameGraph(const std::string &source, const std::vector<std::string> &flags);

  /// `name` depends on the names in `span`, and on the conditionals around its start.
  void add_declaration(const std::string &name, Span span);

  /// The offset of the first token from `offset` on that is one of the characters of `symbols`.
  std::size_t next_symbol(std::size_t offset, std::string_view symbols) const;

  /// The roots and all that depend on one, each with that root.
  std::map<std::string, std::string> dependents(const std::set<std::string> &roots) const;

  /// The macros that may expand to more than an expression, or to another value at each use.
  std::set<std::string> unsafe_macros() const;

private:
  void add_macro(const std::string &name, const std::string &definition);
  void add_uses(const std::string &user, const std::string &text);
  const std::string &conditional_at(std::size_t offset) const;

  const std::string &source_;
  /// A conditional has a name here too, which is `#` and its offset.
  std::map<std::string, std::set<std::string>> users_;
  /// The innermost conditional from each offset on. Empty for none.
  std::map<std::size_t, std::string> conditionals_{{0, ""}};
  std::set<std::string> unsafe_{"_Pragma", "__LINE__", "__COUNTER__", "__INCLUDE_LEVEL__"};
};

} // namespace kernelbind::frontend
