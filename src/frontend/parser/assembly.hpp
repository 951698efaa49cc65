// Lets Clang parse any vendor's inline assembly.
#pragma once

#include <clang/Lex/Token.h>

#include <vector>

namespace clang {
class Sema;
}

namespace kernelbind::frontend {

/// Clang checks constraints, clobbers and `%` escapes against its target, which for the parse has
/// no assembly language. This replaces them with strings that every target takes, and leaves the
/// operands as they are. It works on expanded tokens, so macros may make any part of a statement.
class AssemblyRewriter {
public:
  /// Takes each token on its way to the parser.
  void rewrite(clang::Token &token, const clang::Sema &sema);

private:
  enum Section : unsigned { Template, Outputs, Inputs, Clobbers };
  struct Statement {
    unsigned parentheses = 0;
    unsigned section = Template;
  };

  bool is_keyword(const clang::Token &token, const clang::Sema &sema) const;
  void rewrite_string(clang::Token &token, unsigned section) const;

  std::vector<Statement> open_; ///< An operand may hold another.
  clang::tok::TokenKind previous_ = clang::tok::semi;
};

} // namespace kernelbind::frontend
