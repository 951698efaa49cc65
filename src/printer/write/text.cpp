#include "printer/write/statement.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

namespace kernelbind::printer {
namespace {

using namespace llvm;

bool continues(const Statements &statements) {
  return any_of(statements, [](const Statement &each) {
    return each.kind == Statement::Continue ||
           (each.kind == Statement::If &&
            any_of(each.arms, [](const Arm &arm) { return continues(arm.body); }));
  });
}

/// Makes `else if`, and moves each loop's test and step into its head, where vendors' tools look
/// for them.
void tidy(Statements &statements) {
  for (Statement &statement : statements) {
    for (Arm &arm : statement.arms)
      tidy(arm.body);
    if (statement.kind == Statement::If)
      if (Statements &last = statement.arms.back().body;
          statement.arms.back().condition.empty() && last.size() == 1 &&
          last[0].kind == Statement::If && !last[0].location) {
        std::vector<Arm> more = std::move(last[0].arms);
        statement.arms.pop_back();
        std::ranges::move(more, std::back_inserter(statement.arms));
      }
    if (statement.kind != Statement::Loop)
      continue;
    Statements &body = statement.arms[0].body;
    if (!body.empty() && body[0].kind == Statement::If && body[0].arms.size() == 1)
      if (const Arm &test = body[0].arms[0]; test.body.size() == 1 &&
                                             test.body[0].kind == Statement::Break &&
                                             !test.negation.empty()) {
        statement.arms[0].condition = test.negation;
        statement.location = body[0].location;
        body.erase(body.begin());
      }
    if (!body.empty() && !body.back().variable.empty() && !body.back().location &&
        is_contained(words_of(statement.arms[0].condition), body.back().variable) &&
        !continues(body)) {
      statement.variable = body.back().variable;
      statement.text = body.back().text;
      body.pop_back();
    }
  }
}

class Layout {
public:
  Layout(const StringMap<std::string> &types, function_ref<SourceLine(const DILocation *)> line_of)
      : types_(types), line_of_(line_of) {}

  std::string run(const Statements &statements) {
    find_scopes(statements);
    for (const StringRef name : order_)
      declared_at_[scopes_[name].back().first].push_back(name);
    write(statements, 1);
    return std::move(text_);
  }

private:
  struct Step {
    const Statements *block;
    const Statement *first, *last;
  };

  void note_uses(StringRef text) {
    for (const StringRef word : words_of(text)) {
      if (!types_.count(word))
        continue;
      const auto [entry, is_new] = scopes_.try_emplace(word, path_);
      if (is_new)
        order_.push_back(entry->first());
      std::vector<Step> &scope = entry->second;
      scope.erase(std::mismatch(scope.begin(), scope.end(), path_.begin(), path_.end(),
                                [](Step a, Step b) { return a.block == b.block; })
                      .first,
                  scope.end());
      for (std::size_t i = 0; i < scope.size(); ++i)
        scope[i].last = path_[i].last;
    }
  }

  void find_scopes(const Statements &statements) {
    for (const Statement &statement : statements) {
      path_.push_back({&statements, &statement, &statement});
      note_uses(statement.variable);
      note_uses(statement.text);
      for (const Arm &arm : statement.arms) {
        note_uses(arm.condition);
        find_scopes(arm.body);
      }
      path_.pop_back();
    }
  }

  void line(unsigned depth, StringRef text) {
    text_.append(2 * std::size_t{depth}, ' ').append(text) += '\n';
    ++next_.line;
  }

  void locate(const DILocation *location) {
    SourceLine wanted = location ? line_of_(location) : SourceLine();
    if (wanted.line == 0 || (wanted.line == next_.line && wanted.file == next_.file))
      return;
    text_ += line_directive({wanted.file == next_.file ? "" : wanted.file, wanted.line});
    next_ = std::move(wanted);
  }

  void write(const Statements &statements, unsigned depth) {
    std::string start;
    for (const Statement &statement : statements) {
      std::string head;
      for (const StringRef name : declared_at_.lookup(&statement))
        if (statement.kind == Statement::Plain && name == statement.variable)
          head = types_.lookup(name);
        else
          line(depth, types_.lookup(name) + name.str() + ";");
      const std::string action =
          head + (statement.variable.empty() ? "" : statement.variable + " = ") + statement.text;
      if (const Statement *next = &statement + 1;
          &statement != &statements.back() && statement.kind == Statement::Plain &&
          !statement.location && next->kind == Statement::Loop && !next->variable.empty() &&
          next->variable == statement.variable &&
          (head.empty() || scopes_[statement.variable].back().last == next)) {
        start = action;
        continue;
      }
      if (statement.kind == Statement::Loop && statement.number != 0)
        write_pipelining(statement.number, depth);
      else if (!statement.pragma.empty())
        line(0, "#pragma " + statement.pragma);
      locate(statement.location);
      write(statement, std::exchange(start, {}), action, depth);
    }
  }

  void write_pipelining(int interval, unsigned depth) {
    line(0, "#if defined(__xilinx__)");
    line(depth, fmt::format("__attribute__((xcl_pipeline_loop({})))", interval));
    line(0, "#elif defined(INTELFPGA_CL)");
    line(0, fmt::format("#pragma ii {}", interval));
    line(0, "#endif");
  }

  void write(const Statement &statement, const std::string &start, const std::string &action,
             unsigned depth) {
    switch (statement.kind) {
    case Statement::Plain:
      return line(depth, action + ";");
    case Statement::Break:
      return line(depth, "break;");
    case Statement::Continue:
      return line(depth, "continue;");
    case Statement::Return:
      return line(depth, "return;");
    case Statement::Jump:
      return line(depth, fmt::format("goto block{};", statement.number));
    case Statement::Label:
      return line(0, fmt::format("block{}:;", statement.number));
    case Statement::Loop: {
      const std::string &test = statement.arms[0].condition;
      line(depth, test.empty()     ? "for (;;) {"
                  : action.empty() ? fmt::format("while ({}) {{", test)
                                   : fmt::format("for ({}; {}; {}) {{", start, test, action));
      write(statement.arms[0].body, depth + 1);
      return line(depth, "}");
    }
    case Statement::If:
      for (const Arm &arm : statement.arms) {
        line(depth, (&arm == &statement.arms[0] ? "" : "} else ") +
                        (arm.condition.empty() ? "" : "if (" + arm.condition + ") ") + "{");
        write(arm.body, depth + 1);
      }
      return line(depth, "}");
    }
  }

  const StringMap<std::string> &types_;
  function_ref<SourceLine(const DILocation *)> line_of_;
  std::vector<Step> path_;
  /// The way to each variable's first use, as far as all its uses share the blocks.
  StringMap<std::vector<Step>> scopes_;
  std::vector<StringRef> order_;
  DenseMap<const Statement *, SmallVector<StringRef, 1>> declared_at_;
  SourceLine next_;
  std::string text_;
};

} // namespace

SmallVector<StringRef> words_of(StringRef text) {
  const auto is_part = [](char each) { return isAlnum(each) || each == '_' || each == '.'; };
  SmallVector<StringRef> found;
  while (!(text = text.drop_until(is_part)).empty()) {
    const StringRef word = text.take_while(is_part);
    found.push_back(word.split('.').first);
    text = text.drop_front(word.size());
  }
  return found;
}

std::string string_literal(StringRef bytes) {
  std::string text = "\"";
  for (const char each : bytes)
    if (each == '"' || each == '\\' || each == '?')
      text += {'\\', each};
    else if (isPrint(each))
      text += each;
    else
      text += each == '\n' ? "\\n" : fmt::format("\\{:03o}", static_cast<unsigned char>(each));
  return text + '"';
}

std::string line_directive(const SourceLine &line) {
  return fmt::format("#line {}{}\n", line.line,
                     line.file.empty() ? "" : " " + string_literal(line.file));
}

std::string text_of(Statements statements, const StringMap<std::string> &types,
                    function_ref<SourceLine(const DILocation *)> line_of) {
  tidy(statements);
  return Layout(types, line_of).run(statements);
}

} // namespace kernelbind::printer
