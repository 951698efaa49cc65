#include "frontend/access/all_tokens.hpp"

#include "support/limits.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <optional>
#include <span>

namespace kernelbind::frontend {
namespace {

namespace tok = clang::tok;
using llvm::is_contained;
using llvm::StringRef;

int depth_change(tok::TokenKind kind) {
  return is_contained({tok::l_paren, tok::l_square, tok::l_brace}, kind) -
         is_contained({tok::r_paren, tok::r_square, tok::r_brace}, kind);
}

bool is_qualifier(tok::TokenKind kind) {
  return is_contained({tok::kw_inline, tok::kw_static, tok::kw_restrict, tok::kw_volatile,
                       tok::kw___kernel, tok::kw___global, tok::kw___local, tok::kw___constant,
                       tok::kw___private},
                      kind);
}

bool is_constant_or_type(tok::TokenKind kind) {
  return tok::isLiteral(kind) ||
         is_contained({tok::kw_char, tok::kw_short, tok::kw_int, tok::kw_long, tok::kw_half,
                       tok::kw_float, tok::kw_double, tok::kw_signed, tok::kw_unsigned,
                       tok::kw_true, tok::kw_false, tok::l_paren, tok::r_paren},
                      kind);
}

bool is_arithmetic_operator(tok::TokenKind kind) {
  return is_contained({tok::plus, tok::minus, tok::star, tok::slash, tok::percent, tok::lessless,
                       tok::greatergreater, tok::pipe},
                      kind);
}

class BranchLexer {
public:
  BranchLexer(clang::ASTContext &context, const std::function<bool(Name)> &is_function)
      : context_(context), is_function_(is_function) {}

  void lex(const std::string &text) {
    clang::Lexer lexer({}, context_.getLangOpts(), text.data(), text.data(),
                       text.data() + text.size());
    clang::Token token;
    lexer.LexFromRawLexer(token);
    while (token.isNot(tok::eof) && all_.is_regular) {
      if (token.isNot(tok::hash) || !token.isAtStartOfLine()) {
        add_code(convert(token));
        lexer.LexFromRawLexer(token);
        continue;
      }
      Line line;
      for (lexer.LexFromRawLexer(token);
           token.isNot(tok::eof) && !token.isAtStartOfLine() && all_.is_regular;
           lexer.LexFromRawLexer(token)) {
        if (line.tokens.size() == 1 && token.is(tok::numeric_constant))
          line.number = {token.getLiteralData(), token.getLength()};
        if (line.tokens.size() == 2)
          line.has_parameters = token.is(tok::l_paren) && !token.hasLeadingSpace();
        line.tokens.push_back(convert(token));
      }
      if (!line.tokens.empty() && line.tokens[0].name)
        read_directive(line);
    }
  }

  AllTokens finish() {
    all_.tokens.push_back({.kind = tok::eof});
    all_.is_regular &= depth_ == 0 && open_.empty();
    all_.may_vary |= !all_.is_regular || users_.count(pasted_);
    for (const auto &[name, users] : users_) {
      all_.named_by_macros.insert(name);
      if (!(all_.traits.lookup(name) & IsMacro) && !is_arithmetic_type(name))
        for (const Name user : users)
          all_.traits[user] |= IsCode;
    }
    if (users_.count(pasted_))
      for (const auto &[name, traits] : all_.traits)
        if (traits & IsMacro && may_be_pasted(name->getName()))
          users_[name].push_back(pasted_);
    spread_traits();
    for (const Name name : conditional_)
      if (all_.traits[name] & IsCode || is_function_(name))
        all_.traits[name] |= Varies;
    spread_traits();
    return std::move(all_);
  }

private:
  struct Line {
    llvm::SmallVector<RawToken, 16> tokens;
    StringRef number; ///< The second token, if it is one.
    bool has_parameters = false;
  };
  struct OpenConditional {
    unsigned outer_branch;
    bool is_outer_dead;
    unsigned depth;
    bool starts_statement;
    std::optional<unsigned> end_depth{};
    bool is_split = false;
    /// One of the branches so far is on whenever those before it are off.
    bool is_exhausted = false;
  };

  RawToken convert(const clang::Token &token) {
    all_.is_regular &= ++count_ <= limits::tokens && !token.hasUCN();
    if (token.isNot(tok::raw_identifier))
      return {.kind = token.getKind()};
    StringRef spelling = token.getRawIdentifier();
    std::string joined;
    if (token.needsCleaning()) {
      llvm::copy_if(spelling, std::back_inserter(joined),
                    [](char c) { return !StringRef("\\?/ \t\n").contains(c); });
      spelling = joined;
    }
    const Name name = &context_.Idents.get(spelling);
    if (name->getTokenID() == tok::identifier &&
        (spelling.starts_with("__") || spelling.starts_with("cl_")))
      all_.traits[name] |= Reserved;
    return {.name = name, .kind = name->getTokenID()};
  }

  void add_code(RawToken token) {
    guard_ = nullptr;
    if (is_dead_)
      return;
    const int change = depth_change(token.kind);
    if (change < 0) {
      // A branch must not end the function that it starts in.
      all_.is_regular &= depth_ > (!open_.empty() && open_.back().depth > 0 ? 1U : 0U);
      if (!open_.empty() && depth_ <= open_.back().depth)
        open_.back().is_split = true;
      --depth_;
    }
    token.branch = branch_;
    token.depth = depth_;
    token.follows_split = std::exchange(follows_split_, false);
    depth_ += change > 0;
    starts_statement_ = is_contained({tok::semi, tok::l_brace, tok::r_brace}, token.kind);
    all_.tokens.push_back(token);
  }

  void read_directive(const Line &line) {
    const StringRef keyword = line.tokens[0].name->getName();
    const Name operand = line.tokens.size() > 1 ? line.tokens[1].name : nullptr;
    if (keyword == "line")
      return;
    const Name guard = std::exchange(guard_, nullptr);
    if (keyword == "if" || keyword == "ifdef" || keyword == "ifndef") {
      open_.push_back({branch_, is_dead_, depth_, starts_statement_});
      begin_branch(line, keyword);
    } else if ((keyword == "else" || keyword.starts_with("elif")) && !open_.empty()) {
      end_branch();
      begin_branch(line, keyword);
    } else if (keyword == "endif" && !open_.empty()) {
      end_conditional();
    } else if (is_dead_ || !operand) {
      return;
    } else if (keyword == "define" || keyword == "undef") {
      if (keyword == "define" && operand == guard && is_users_own(guard, line))
        branch_ = open_.back().outer_branch;
      all_.traits[operand] |= IsMacro | (branch_ ? Conditional : 0U) | (depth_ ? IsCode : 0U);
      if (branch_)
        conditional_.insert(operand);
      if (keyword == "define")
        define(operand, line);
    } else if (keyword == "pragma" && branch_) {
      all_.is_regular &= !operand->isStr("push_macro") && !operand->isStr("pop_macro");
    }
  }

  /// For `#ifndef X` and then `#define X`, which is an include guard or gives a default.
  bool is_users_own(Name name, const Line &definition) const {
    const auto starts = [&](StringRef prefix) { return name->getName().starts_with(prefix); };
    // Some devices define such macros. Those with a value are not mistaken for include guards.
    const bool has_value = definition.tokens.size() > 2;
    const bool may_be_predefined =
        starts("cl_") || starts("FP_FAST_") ||
        (has_value && !name->getName().ends_with("_F") && // Every device has M_PI_F and the like.
         std::ranges::any_of(std::array{"__", "CL_", "CLK_", "DBL_", "HALF_", "M_"}, starts));
    return depth_ == 0 && !conditional_.contains(name) && !is_function_(name) && !may_be_predefined;
  }

  void begin_branch(const Line &line, StringRef keyword) {
    OpenConditional &open = open_.back();
    const Name operand = line.tokens.size() == 2 ? line.tokens[1].name : nullptr;
    const StringRef number = line.tokens.size() == 2 ? line.number : "";
    const bool is_never =
        number == "0" || (keyword == "ifdef" && operand && operand->isStr("__cplusplus") &&
                          !context_.getLangOpts().CPlusPlus);
    const bool is_certain = keyword == "else" || number == "1";
    is_dead_ = open.is_outer_dead || open.is_exhausted || is_never;
    branch_ = is_certain && !open.end_depth ? open.outer_branch : ++branches_;
    open.is_exhausted |= is_certain;
    if (keyword == "ifndef")
      guard_ = operand;
  }

  void end_branch() {
    OpenConditional &open = open_.back();
    if (!is_dead_) {
      const bool has_code = !all_.tokens.empty() && all_.tokens.back().branch >= branch_ &&
                            branch_ != open.outer_branch;
      all_.is_regular &= open.end_depth.value_or(depth_) == depth_;
      all_.may_vary |= branch_ != open.outer_branch;
      open.end_depth = depth_;
      open.is_split |=
          has_code && (!open.starts_statement || !starts_statement_ || depth_ != open.depth);
    }
    depth_ = open.depth;
    starts_statement_ = open.starts_statement;
  }

  void end_conditional() {
    end_branch();
    const OpenConditional open = open_.pop_back_val();
    depth_ = open.end_depth.value_or(depth_);
    all_.is_regular &= open.is_exhausted || depth_ == open.depth;
    follows_split_ |= open.is_split;
    branch_ = open.outer_branch;
    is_dead_ = open.is_outer_dead;
  }

  void define(Name macro, Line line) {
    line.tokens.emplace_back();
    std::span<const RawToken> body(line.tokens.begin() + 2, line.tokens.end() - 1);
    unsigned traits = 0;
    llvm::SmallDenseSet<Name> parameters;
    for (bool is_open = line.has_parameters; is_open && !body.empty(); body = body.subspan(1)) {
      traits |= IsCode | (body[0].kind == tok::ellipsis ? Ambiguous : 0U);
      parameters.insert(body[0].name);
      is_open = body[0].kind != tok::r_paren;
    }
    int depth = 0;
    bool has_value = false;
    for (const RawToken &token : body) {
      depth += depth_change(token.kind);
      has_value |= !is_qualifier(token.kind);
      if (token.name && !parameters.contains(token.name) &&
          (token.kind == tok::identifier || all_.traits.count(token.name)))
        users_[token.name].push_back(macro);
      if (token.kind == tok::hashhash)
        users_[pasted_].push_back(macro);
      traits |= traits_of(token, depth, &token == &body.front(), &token == &body.back());
    }
    // `T *p = 0` is a declaration if T is a type, and a store if T is empty.
    if (has_value_.try_emplace(macro, has_value).first->second != has_value)
      traits |= IsCode;
    all_.traits[macro] |= traits | (depth != 0 ? Unbalanced : 0U);
  }

  static unsigned traits_of(const RawToken &token, int depth, bool is_first, bool is_last) {
    const tok::TokenKind kind = token.kind;
    if (depth < 0)
      return IsCode | Unbalanced;
    if (kind == tok::hashhash)
      return IsCode | Pastes;
    if (kind == tok::semi || kind == tok::l_brace)
      return IsCode | Declares;
    // Its left neighbour may be an empty argument.
    if ((kind == tok::comma && depth == 0) || token.may_start_assembly() ||
        (kind == tok::amp && (&token)[1].kind != tok::numeric_constant))
      return IsCode | Ambiguous;
    const bool is_value = kind == tok::identifier || is_qualifier(kind) ||
                          is_constant_or_type(kind) ||
                          (is_arithmetic_operator(kind) && !is_last &&
                           (&token)[1].kind != tok::r_paren && (!is_first || kind == tok::minus));
    return is_value ? 0U : IsCode;
  }

  bool is_arithmetic_type(Name name) const {
    const auto *alias =
        context_.getTranslationUnitDecl()->lookup(name).find_first<clang::TypedefNameDecl>();
    return alias && !alias->getUnderlyingType().isConstQualified() &&
           (alias->getUnderlyingType()->isArithmeticType() ||
            alias->getUnderlyingType()->isVectorType());
  }

  /// Whether the name starts with another of the program's names, and ends in one or in a number.
  bool may_be_pasted(StringRef name) const {
    constexpr std::size_t longest_searched = 128;
    if (name.size() > longest_searched)
      return true;
    const auto is_name = [&](StringRef part) {
      return context_.Idents.find(part) != context_.Idents.end();
    };
    bool has_start = false;
    for (std::size_t cut = 1; cut < name.size(); ++cut) {
      has_start = has_start || is_name(name.take_front(cut));
      if (has_start && (llvm::isDigit(name[cut]) || is_name(name.drop_front(cut))))
        return true;
    }
    return false;
  }

  /// Gives each macro the traits of those that it names. Each is visited once for each trait.
  void spread_traits() {
    std::vector<Name> pending;
    for (const auto &entry : all_.traits)
      pending.push_back(entry.first);
    while (!pending.empty()) {
      const Name name = pending.back();
      pending.pop_back();
      const unsigned traits = all_.traits.lookup(name);
      if (const auto users = users_.find(name); users != users_.end())
        for (const Name user : users->second)
          if (unsigned &known = all_.traits[user]; traits & ~known) {
            known |= traits;
            pending.push_back(user);
          }
    }
  }

  clang::ASTContext &context_;
  const std::function<bool(Name)> &is_function_;
  AllTokens all_;
  /// Stands for every macro whose name `##` may make.
  Name pasted_ = &context_.Idents.get("##");
  llvm::DenseMap<Name, std::vector<Name>> users_;
  llvm::DenseMap<Name, bool> has_value_;
  llvm::DenseSet<Name> conditional_;
  llvm::SmallVector<OpenConditional> open_;
  Name guard_ = nullptr; ///< X, just after `#ifndef X`.
  std::size_t count_ = 0;
  unsigned branches_ = 0;
  unsigned branch_ = 0;
  unsigned depth_ = 0;
  bool is_dead_ = false;
  bool starts_statement_ = true;
  bool follows_split_ = false;
};

} // namespace

std::string without_fpga_hints(StringRef text) {
  static const llvm::Regex hint(
      "^__attribute__\\(\\((xcl_pipeline_loop|xcl_array_partition|numbanks"
      "|register)(\\([a-z0-9, ]*\\))?\\)\\)$");
  std::string kept;
  for (const StringRef line : llvm::split(text, '\n')) {
    if (const StringRef code = line.trim(); !code.starts_with("__attribute__") || !hint.match(code))
      kept += line;
    kept += '\n';
  }
  return kept;
}

AllTokens lex_all_branches(const std::string &text, const std::string &macros,
                           clang::ASTContext &context,
                           const std::function<bool(Name)> &is_function) {
  BranchLexer lexer(context, is_function);
  lexer.lex(macros);
  lexer.lex(without_fpga_hints(text));
  return lexer.finish();
}

Name name_at(clang::SourceLocation location, const clang::ASTContext &context) {
  const clang::SourceManager &sources = context.getSourceManager();
  llvm::SmallString<32> buffer;
  return &context.Idents.get(clang::Lexer::getSpelling(sources.getExpansionLoc(location), buffer,
                                                       sources, context.getLangOpts()));
}

} // namespace kernelbind::frontend
