#include "frontend/parser/assembly.hpp"
#include "frontend/parser/callbacks.hpp"
#include "frontend/parser/sema.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>

namespace kernelbind::frontend {
namespace {

namespace tok = clang::tok;

std::uintptr_t stack_position() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

class LimitChecker : public clang::PPCallbacks {
public:
  LimitChecker(clang::CompilerInstance &compiler, const Reporter &reporter)
      : compiler_(compiler), preprocessor_(compiler.getPreprocessor()), reporter_(reporter) {}

  /// Gets the tokens of directives and of macros' arguments too, which Clang does not count.
  void on_token(const clang::Token &token) noexcept {
    step(token);
    if (preprocessor_.getTokenCount() == tokens_)
      return;
    tokens_ = preprocessor_.getTokenCount();
    if (tokens_ > limits::tokens)
      stop(fmt::format("the source expands to more than the limit of {} tokens", limits::tokens));
    // The preprocessor shows the very token that it is about to return, which is not const.
    assembly_.rewrite(const_cast<clang::Token &>(token), compiler_.getSema());
    if (name_ && token.is(tok::l_paren))
      declare_built_in(compiler_.getSema(), *name_);
    name_ = token.is(tok::identifier) ? token.getIdentifierInfo() : nullptr;
    follow_brackets(token);
  }

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange, const clang::MacroArgs *arguments) noexcept override {
    step(name);
    if (arguments && expansion_size(*definition.getMacroInfo(), *arguments) > limits::macro_tokens)
      stop(
          fmt::format("a macro expands to more than the limit of {} tokens", limits::macro_tokens));
  }

private:
  struct Bracket {
    tok::TokenKind kind = tok::unknown;
    /// An initialiser or an enum, whose commas are not operators.
    bool is_list = false;
    bool is_designator = false;
    /// The current expression's tokens so far, which bound the depth of the tree that Clang builds.
    std::size_t length = 0;
  };

  void step(const clang::Token &token) {
    location_ = token.getLocation();
    if (!token.isAnnotation())
      bytes_ += token.getLength();
    if (++steps_ > limits::preprocessor_steps || bytes_ > limits::expanded_bytes)
      stop(fmt::format("macros expand past the limit of {} steps or {} MiB",
                       limits::preprocessor_steps, limits::expanded_bytes / limits::mebibyte));
    if (stack_position() + limits::parser_stack_bytes < stack_base_)
      stop("the code is nested past the parser's limit");
    if (steps_ % 1024 == 0)
      check_memory();
  }

  void check_memory() {
    const clang::SourceManager &sources = preprocessor_.getSourceManager();
    constexpr unsigned half_of_locations = 1U << 30;
    if (compiler_.getASTContext().getASTAllocatedMemory() + sources.getDataStructureSizes() +
                preprocessor_.getTotalMemory() >
            limits::parser_bytes ||
        sources.getNextLocalOffset() > half_of_locations)
      stop(fmt::format("parsing needs more than the limit of {} MiB",
                       limits::parser_bytes / limits::mebibyte));
  }

  /// Clang substitutes all arguments in one go, so the size must be known before. Expanding an
  /// argument here costs nothing more, as Clang keeps the result.
  std::size_t expansion_size(const clang::MacroInfo &macro, const clang::MacroArgs &arguments) {
    const auto body = macro.tokens();
    std::size_t size = 0;
    for (std::size_t i = 0; i < body.size(); ++i) {
      const auto *name = body[i].getIdentifierInfo();
      const int index = name ? macro.getParameterNum(name) : -1;
      if (index < 0)
        continue;
      const clang::Token *written = arguments.getUnexpArgument(index);
      const bool is_verbatim = (i > 0 && body[i - 1].isOneOf(tok::hash, tok::hashhash)) ||
                               (i + 1 < body.size() && body[i + 1].is(tok::hashhash));
      if (is_verbatim)
        for (; written->isNot(tok::eof); ++written, ++size)
          step(*written);
      else if (arguments.ArgNeedsPreexpansion(written, preprocessor_))
        size += const_cast<clang::MacroArgs &>(arguments)
                    .getPreExpArgument(index, preprocessor_)
                    .size();
      else
        size += clang::MacroArgs::getArgLength(written);
      if (size > limits::macro_tokens)
        break;
    }
    return size;
  }

  void follow_brackets(const clang::Token &token) {
    const tok::TokenKind kind = token.getKind();
    Bracket &top = brackets_.back();
    if (kind == tok::l_paren || kind == tok::l_square || kind == tok::l_brace) {
      const bool is_list =
          kind == tok::l_brace && (top.is_list || previous_ == tok::equal || is_enum_next_);
      const bool is_designator = kind == tok::l_square && top.is_list &&
                                 (previous_ == tok::l_brace || previous_ == tok::comma);
      brackets_.push_back({kind, is_list, is_designator});
      open_braces_ += kind == tok::l_brace;
      if (brackets_.size() > limits::bracket_depth + 1)
        stop(fmt::format("brackets are nested deeper than the limit of {}", limits::bracket_depth));
    } else if (kind == tok::r_paren || kind == tok::r_square || kind == tok::r_brace) {
      close_bracket(kind);
    } else if (kind == tok::semi || (kind == tok::comma && top.is_list)) {
      top.length = 0;
    } else if (kind == tok::eof && open_braces_ > 0 &&
               compiler_.getFrontendOpts().SkipFunctionBodies) {
      // Clang would pass over the rest of the file as a body, kernels and all.
      stop("expected '}' before the end of the file");
    } else if (kind == tok::numeric_constant && top.is_designator) {
      check_designator(token);
    } else if (!token.isLiteral()) {
      ++top.length;
    }
    if (brackets_.back().length > limits::expression_tokens)
      stop(fmt::format("an expression is longer than the limit of {} tokens",
                       limits::expression_tokens));
    is_enum_next_ = kind == tok::kw_enum || (previous_ == tok::kw_enum && kind == tok::identifier);
    previous_ = kind;
  }

  void check_designator(const clang::Token &number) {
    std::uint64_t index = 0;
    const std::string digits = preprocessor_.getSpelling(number);
    if (!llvm::StringRef(digits).rtrim("uUlL").getAsInteger(0, index) &&
        index > limits::designator_index)
      stop(fmt::format("an initialiser's index is past the limit of {}", limits::designator_index));
  }

  void close_bracket(tok::TokenKind kind) {
    if (kind == tok::r_brace) {
      open_braces_ -= open_braces_ > 0;
      // It also ends the brackets that a faulty body left open.
      while (brackets_.size() > 1 && brackets_.back().kind != tok::l_brace)
        brackets_.pop_back();
    }
    if (brackets_.size() == 1)
      return;
    const std::size_t inner = brackets_.back().length;
    brackets_.pop_back();
    std::size_t &length = brackets_.back().length;
    const bool ends_block = kind == tok::r_brace && (previous_ == tok::semi || inner == 0) &&
                            brackets_.back().kind != tok::l_paren;
    length = ends_block ? 0 : std::max(length, inner) + 1;
  }

  [[noreturn]] void stop(std::string_view reason) const { reporter_.stop(location_, reason); }

  clang::CompilerInstance &compiler_;
  clang::Preprocessor &preprocessor_;
  const Reporter &reporter_;
  std::uintptr_t stack_base_ = stack_position();
  clang::SourceLocation location_;
  std::size_t steps_ = 0;
  std::size_t bytes_ = 0;
  unsigned tokens_ = 0;
  std::vector<Bracket> brackets_{1};
  std::size_t open_braces_ = 0;
  tok::TokenKind previous_ = tok::unknown;
  clang::IdentifierInfo *name_ = nullptr; ///< The last token, if it was a name.
  bool is_enum_next_ = false;
  AssemblyRewriter assembly_;
};

} // namespace

void enforce_limits(clang::CompilerInstance &compiler, const Reporter &reporter) {
  auto checker = std::make_unique<LimitChecker>(compiler, reporter);
  clang::Preprocessor &preprocessor = compiler.getPreprocessor();
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher(
      [&self = *checker](const clang::Token &token) { self.on_token(token); });
  preprocessor.addPPCallbacks(std::move(checker));
}

} // namespace kernelbind::frontend
