#include "frontend/parser/assembly.hpp"

#include <clang/Sema/Sema.h>

namespace kernelbind::frontend {

/// OpenCL C does not reserve `asm`, so it is a keyword only where it cannot be a name.
bool AssemblyRewriter::is_keyword(const clang::Token &token, const clang::Sema &sema) const {
  using namespace clang::tok;
  if (token.isNot(identifier))
    return token.is(kw_asm);
  const clang::IdentifierInfo &name = *token.getIdentifierInfo();
  return name.isStr("asm") && !name.getFETokenInfo() &&
         !llvm::isa_and_nonnull<clang::TagDecl>(sema.CurContext) &&
         (isAnnotation(previous_) ||
          llvm::is_contained({semi, l_brace, r_brace, r_paren, colon, kw_else, kw_do}, previous_));
}

void AssemblyRewriter::rewrite_string(clang::Token &token, unsigned section) const {
  const llvm::StringRef text(token.getLiteralData(), token.getLength());
  if (section == Template && !text.contains('%'))
    return; // It may be a declaration's label.
  // An input in memory must stay an lvalue, since the assembly gets its address.
  const bool is_in_memory =
      text.find_first_of("moV") != text.npos && text.find_first_not_of("\"moV<>%") == text.npos;
  const llvm::StringRef portable = section == Template                       ? R"(" ")"
                                   : previous_ == clang::tok::string_literal ? R"("")"
                                   : section == Outputs                      ? R"("=r")"
                                   : section != Inputs                       ? R"("memory")"
                                   : is_in_memory                            ? R"("m")"
                                                                             : R"("r")";
  token.setLiteralData(portable.data());
  token.setLength(portable.size());
  token.clearFlag(clang::Token::NeedsCleaning);
}

void AssemblyRewriter::rewrite(clang::Token &token, const clang::Sema &sema) {
  using namespace clang::tok;
  if (is_keyword(token, sema)) {
    token.setKind(kw_asm);
    open_.emplace_back();
  } else if (!open_.empty()) {
    Statement &statement = open_.back();
    if (token.is(l_paren)) {
      ++statement.parentheses;
    } else if (token.is(r_paren) && statement.parentheses > 1) {
      --statement.parentheses;
    } else if (token.is(r_paren) || (token.is(semi) && statement.parentheses <= 1)) {
      open_.pop_back();
    } else if (statement.parentheses == 1) {
      statement.section += token.is(colon) + 2 * token.is(coloncolon);
      if (token.is(string_literal))
        rewrite_string(token, statement.section);
    }
  }
  previous_ = token.getKind();
}

} // namespace kernelbind::frontend
