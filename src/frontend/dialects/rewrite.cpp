#include "frontend/dialects/rewrite.hpp"

#include "frontend/dialects/table.hpp"
#include "frontend/input/lexer.hpp"

#include <algorithm>
#include <utility>

namespace kernelbind::frontend {
namespace {

bool is_any(std::string_view token, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, token) != choices.end();
}

bool is_attribute(std::string_view token) {
  return is_any(token, {"__attribute__", "__attribute"});
}

/// Most files hold none of these, and need not be lexed.
bool may_hold_dialect(llvm::StringRef text) {
  static const auto signs = [] {
    std::vector<llvm::StringRef> all{"channel", "pipe", "ap_", "xcl_", "compute_units", "unroll"};
    for (const DialectRules &rules : dialect_table())
      for (const llvm::StringRef mark : rules.marks)
        if (llvm::none_of(all, [&](llvm::StringRef sign) { return mark.contains(sign); }))
          all.push_back(mark);
    return all;
  }();
  return llvm::any_of(signs, [&](llvm::StringRef sign) {
    return std::string_view(text).find(sign) != std::string_view::npos;
  });
}

class Rewriter {
public:
  explicit Rewriter(const std::string &text) : text_(text), lexer_(text) {}

  DialectText run() {
    bool starts_line = true;
    while (const auto token = lexer_.next()) {
      if (token->kind == Token::LineEnd) {
        starts_line = true;
        if (std::exchange(is_in_directive_, false))
          context_ = outer_context_;
      } else if (token->is_code()) {
        if (std::exchange(starts_line, false) && token->text == "#") {
          is_in_directive_ = true;
          outer_context_ = std::exchange(context_, {});
        }
        read(*token);
        context_.previous = token->text;
      }
    }
    return std::move(result_);
  }

private:
  struct Context {
    std::string_view previous;
    int parentheses = 0;
  };

  /// The next token after `lexer`, within the directive if there is one. Empty at the end.
  Token next(Lexer &lexer) const {
    while (const auto token = lexer.next()) {
      if (token->is_code())
        return *token;
      if (token->kind == Token::LineEnd && is_in_directive_)
        break;
    }
    lexer.seek(text_.size());
    return {Token::LineEnd, text_.size(), {}};
  }

  /// Reads up to the `closer` that ends a short list, whose opening bracket has been read.
  std::optional<Token> find_end(Lexer &lexer, std::string_view closer) const {
    constexpr int longest = 256;
    int depth = 0;
    for (int count = 0; count < longest; ++count) {
      const Token token = next(lexer);
      if (depth == 0 && token.text == closer)
        return token;
      depth += (token.text == "(") - (token.text == ")");
      if (depth < 0 || is_any(token.text, {"", ";", "{", "}"}) ||
          (closer == ">" && is_any(token.text, {"&", "|", "&&", "||"})))
        break;
    }
    return std::nullopt;
  }

  /// Overwrites the tokens from `begin` to `end` with blanks, and their start with `token`.
  void replace(std::size_t begin, std::size_t end, std::string_view token = {}) {
    std::string &out = result_.rewritten;
    if (out.empty())
      out = text_;
    for (std::size_t at = begin; at < end; ++at) {
      const bool joins_lines = text_[at] == '\\' && text_.substr(at + 1).starts_with('\n');
      if (text_[at] != '\n' && !joins_lines)
        out[at] = ' ';
    }
    out.replace(begin, token.size(), token);
  }

  void read(const Token &token) {
    const std::string_view name = token.text;
    if (token.kind == Token::Symbol) {
      context_.parentheses += (name == "(") - (name == ")");
      if (is_any(name, {";", "{", "}"}))
        context_.parentheses = 0;
    } else if (name == "channel") {
      read_channel(token);
    } else if (name == "pipe") {
      read_pipe(token);
    } else if (name == "ap_int" || name == "ap_uint") {
      read_wide_integer(token);
    } else if (is_attribute(name)) {
      read_attribute(token);
    } else if (context_.previous == "#" && name == "pragma") {
      read_pragma();
    } else if (context_.previous == "EXTENSION" &&
               is_any(name, {"cl_intel_channels", "cl_altera_channels"})) {
      enables_channels_ = true;
      result_.marks[ir::Dialect::Intel].push_back(token.begin);
    } else {
      for (const DialectRules &rules : dialect_table())
        if (llvm::is_contained(rules.marks, name))
          result_.marks[rules.dialect].push_back(token.begin);
    }
  }

  /// Whether a type and a name follow. If so, the token cannot be a variable or a typedef.
  bool qualifies_declaration() const {
    Lexer ahead = lexer_;
    const Token type = next(ahead);
    const Token name = next(ahead);
    return type.kind == Token::Identifier && !is_attribute(type.text) &&
           !is_any(type.text, {"const", "volatile", "restrict", "inline", "static"}) &&
           ((name.kind == Token::Identifier && !is_attribute(name.text)) || name.text == "{" ||
            (name.text == "(" && enables_channels_));
  }

  void read_channel(const Token &token) {
    const bool may_start = is_in_directive_
                               ? !is_any(context_.previous, {"define", "struct", "union", "enum"})
                               : is_any(context_.previous, {"", ";", "}", "(", ")", ",", "extern"});
    if (!may_start || !qualifies_declaration())
      return;
    replace(token.begin, token.end(), context_.parentheses > 0 ? "__kb_cp" : "__kb_ch");
    result_.marks[ir::Dialect::Intel].push_back(token.begin);
  }

  void read_pipe(const Token &token) {
    // In a macro it may well be a parameter of OpenCL 2.0, unless Xilinx's attribute goes with it.
    const bool may_start =
        is_in_directive_ ? sets_pipe_depths_ : is_any(context_.previous, {"", ";", "}", ")"});
    if (!may_start || context_.parentheses > 0 || !qualifies_declaration())
      return;
    replace(token.begin, token.end(), "__kp");
    result_.marks[ir::Dialect::Xilinx].push_back(token.begin);
    result_.declares_pipes = true;
  }

  void read_wide_integer(const Token &token) {
    Lexer ahead = lexer_;
    if (next(ahead).text != "<")
      return;
    if (const auto end = find_end(ahead, ">")) {
      replace(token.begin, end->end(), token.text == "ap_int" ? "__kb_i" : "__kb_u");
      result_.marks[ir::Dialect::Intel].push_back(token.begin);
      lexer_.seek(ahead.offset());
    }
  }

  /// Whether a label comes next, after any attributes.
  bool precedes_label(Lexer ahead) const {
    constexpr int most_attributes = 16;
    Token token = next(ahead);
    for (int i = 0; i < most_attributes && is_attribute(token.text); ++i, token = next(ahead))
      if (next(ahead).text != "(" || !find_end(ahead, ")"))
        return false;
    return token.kind == Token::Identifier && next(ahead).text == ":";
  }

  void read_attribute(const Token &token) {
    Lexer after = lexer_;
    const auto end = next(after).text == "(" ? find_end(after, ")") : std::nullopt;
    if (!end)
      return;
    Lexer inside = lexer_;
    for (Token part = next(inside); part.begin < end->begin; part = next(inside)) {
      if (part.text == "num_compute_units")
        result_.marks[ir::Dialect::Intel].push_back(part.begin);
      if (!part.text.starts_with("xcl_"))
        continue;
      // Their arguments are not expressions: `type="intra"`, `cyclic`.
      result_.marks[ir::Dialect::Xilinx].push_back(part.begin);
      Lexer arguments = inside;
      if (next(arguments).text == "(")
        if (const auto close = find_end(arguments, ")"))
          replace(part.end(), close->end());
    }
    if (precedes_label(after)) {
      replace(token.begin, end->end());
      result_.marks[ir::Dialect::Xilinx].push_back(token.begin);
    }
    lexer_.seek(after.offset());
  }

  /// FPGA compilers take `#pragma unroll` before a label, and with a count of 0.
  void read_pragma() {
    Lexer ahead = lexer_;
    const Token name = next(ahead);
    if (name.text != "unroll")
      return;
    const bool counts_zero = next(ahead).text == "0";
    Lexer below = lexer_;
    for (auto rest = below.next(); rest && rest->kind != Token::LineEnd;)
      rest = below.next();
    const auto label = below.next_code();
    const auto colon = below.next_code();
    if (counts_zero || (colon && label->kind == Token::Identifier && colon->text == ":"))
      replace(name.begin, name.end(), "kb_off");
  }

  std::string_view text_;
  Lexer lexer_;
  DialectText result_;
  Context context_;
  Context outer_context_;
  bool is_in_directive_ = false;
  bool enables_channels_ = false;
  bool sets_pipe_depths_ = text_.find("xcl_reqd_pipe_depth") != std::string_view::npos;
};

} // namespace

DialectText rewrite_dialects(const std::string &text) {
  return may_hold_dialect(text) ? Rewriter(text).run() : DialectText();
}

} // namespace kernelbind::frontend
