#include "frontend/import/name_graph.hpp"

#include "frontend/input/lexer.hpp"

namespace kernelbind::frontend {

NameGraph::NameGraph(const std::string &source, const std::vector<std::string> &flags)
    : source_(source) {
  for (const llvm::StringRef flag : flags)
    if (flag.starts_with("-D"))
      add_macro(flag.slice(2, flag.find_first_of("=(")).str(), flag.substr(2).str());
  std::vector<std::string> open{""};
  for (const Outline lines = outline(source).value_or(Outline());
       const Directive &line : lines.directives) {
    if (line.kind == Directive::If) {
      const std::string name = '#' + std::to_string(line.span.begin);
      users_[open.back()].insert(name);
      open.push_back(name);
    } else if (line.kind == Directive::Endif && open.size() > 1) {
      open.pop_back();
    } else if (line.kind == Directive::Define || line.kind == Directive::Undef) {
      users_[open.back()].emplace(line.macro());
      add_macro(std::string(line.macro()), line.operand);
    }
    if (line.kind == Directive::If || line.kind == Directive::Elif)
      add_uses(open.back(), line.operand);
    conditionals_[line.span.begin] = open.back();
  }
}

void NameGraph::add_macro(const std::string &name, const std::string &definition) {
  add_uses(name, definition);
  int depth = 0;
  bool is_expression = true;
  for (Lexer lexer(definition); const auto token = lexer.next_code();) {
    const std::string word = token->spelling();
    depth += (word == "(" || word == "[") - (word == ")" || word == "]");
    is_expression &= depth >= 0 && word != "{" && word != "}" && word != ";";
  }
  if (!is_expression || depth != 0)
    unsafe_.insert(name);
}

void NameGraph::add_uses(const std::string &user, const std::string &text) {
  for (Lexer lexer(text); const auto token = lexer.next_code();)
    if (token->kind == Token::Identifier)
      users_[token->spelling()].insert(user);
}

const std::string &NameGraph::conditional_at(std::size_t offset) const {
  return std::prev(conditionals_.upper_bound(offset))->second;
}

void NameGraph::add_declaration(const std::string &name, Span span) {
  users_[conditional_at(span.begin)].insert(name);
  if (span.begin < span.end)
    add_uses(name, source_.substr(span.begin, span.end - span.begin));
}

std::size_t NameGraph::next_symbol(std::size_t offset, std::string_view symbols) const {
  for (Lexer lexer(source_, std::min(offset, source_.size()));
       const auto token = lexer.next_code();)
    if (token->text.size() == 1 && symbols.find(token->text[0]) != symbols.npos)
      return token->begin;
  return source_.size();
}

std::map<std::string, std::string> NameGraph::dependents(const std::set<std::string> &roots) const {
  std::map<std::string, std::string> reached;
  for (const std::string &root : roots)
    reached.emplace(root, root);
  for (std::vector<std::string> pending(roots.begin(), roots.end()); !pending.empty();) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    if (const auto users = users_.find(name); users != users_.end())
      for (const std::string &user : users->second)
        if (reached.emplace(user, reached.at(name)).second)
          pending.push_back(user);
  }
  return reached;
}

std::set<std::string> NameGraph::unsafe_macros() const {
  std::set<std::string> names;
  for (const auto &[name, root] : dependents(unsafe_))
    names.insert(name);
  return names;
}

} // namespace kernelbind::frontend
