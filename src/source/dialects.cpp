#include "source/dialects.hpp"

#include "source/words.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace kernelbind::source {
namespace {

bool is_any(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

bool is_attribute(std::string_view word) { return is_any(word, {"__attribute__", "__attribute"}); }

bool is_intel_function(std::string_view name) {
  if (name == "__fpga_reg")
    return true;
  return (name.starts_with("read_channel_") || name.starts_with("write_channel_")) &&
         is_any(name.substr(name.find("l_") + 2), {"intel", "nb_intel", "altera", "nb_altera"});
}

/// Most files hold none of these, and need not be read word by word.
bool may_hold_dialect(std::string_view text) {
  constexpr std::array signs{"channel", "pipe",       "ap_",           "ihc_apint",
                             "xcl_",    "__fpga_reg", "compute_units", "unroll"};
  return std::ranges::any_of(
      signs, [&](const char *sign) { return text.find(sign) != std::string_view::npos; });
}

class Rewriter {
public:
  explicit Rewriter(std::string_view text) : text_(text), lexer_(text) {}

  DialectText run() {
    bool starts_line = true;
    while (const auto word = lexer_.next()) {
      if (word->kind == Word::LineEnd) {
        starts_line = true;
        if (std::exchange(is_in_directive_, false))
          context_ = outer_context_;
      } else if (word->is_code()) {
        if (std::exchange(starts_line, false) && word->text == "#") {
          is_in_directive_ = true;
          outer_context_ = std::exchange(context_, {});
        }
        read(*word);
        context_.previous = word->text;
      }
    }
    return std::move(result_);
  }

private:
  struct Context {
    std::string_view previous;
    int parentheses = 0;
  };

  /// The next word after `lexer`, within the directive if there is one. Empty at the end.
  Word next(Lexer &lexer) const {
    while (const auto word = lexer.next()) {
      if (word->is_code())
        return *word;
      if (word->kind == Word::LineEnd && is_in_directive_)
        break;
    }
    lexer.seek(text_.size());
    return {Word::LineEnd, text_.size(), {}};
  }

  /// Reads up to the `closer` that ends a short list, whose opening bracket has been read.
  std::optional<Word> find_end(Lexer &lexer, std::string_view closer) const {
    constexpr int longest = 256;
    int depth = 0;
    for (int count = 0; count < longest; ++count) {
      const Word word = next(lexer);
      if (depth == 0 && word.text == closer)
        return word;
      depth += (word.text == "(") - (word.text == ")");
      if (depth < 0 || is_any(word.text, {"", ";", "{", "}"}) ||
          (closer == ">" && is_any(word.text, {"&", "|"})))
        break;
    }
    return std::nullopt;
  }

  /// Overwrites the words from `begin` to `end` with blanks, and their start with `word`.
  void replace(std::size_t begin, std::size_t end, std::string_view word = {}) {
    std::string &out = result_.rewritten;
    if (out.empty())
      out = text_;
    for (std::size_t at = begin; at < end; ++at) {
      const bool joins_lines = text_[at] == '\\' && text_.substr(at + 1).starts_with('\n');
      if (text_[at] != '\n' && !joins_lines)
        out[at] = ' ';
    }
    out.replace(begin, word.size(), word);
  }

  void read(const Word &word) {
    const std::string_view name = word.text;
    if (word.kind == Word::Symbol) {
      context_.parentheses += (name == "(") - (name == ")");
      if (is_any(name, {";", "{", "}"}))
        context_.parentheses = 0;
    } else if (name == "channel") {
      read_channel(word);
    } else if (name == "pipe") {
      read_pipe(word);
    } else if (name == "ap_int" || name == "ap_uint") {
      read_wide_integer(word);
    } else if (is_attribute(name)) {
      read_attribute(word);
    } else if (context_.previous == "#" && name == "pragma") {
      read_pragma();
    } else if (context_.previous == "EXTENSION" &&
               is_any(name, {"cl_intel_channels", "cl_altera_channels"})) {
      enables_channels_ = true;
      result_.intel_marks.push_back(word.begin);
    } else if (is_intel_function(name) || is_any(name, {"\"ihc_apint.h\"", "ihc_apint"})) {
      result_.intel_marks.push_back(word.begin);
    } else if (is_any(name, {"read_pipe_block", "write_pipe_block"})) {
      result_.xilinx_marks.push_back(word.begin);
    }
  }

  /// A type and a name follow, as they never do after a variable or a typedef.
  bool qualifies_declaration() const {
    Lexer ahead = lexer_;
    const Word type = next(ahead);
    const Word name = next(ahead);
    return type.kind == Word::Name && !is_attribute(type.text) &&
           !is_any(type.text, {"const", "volatile", "restrict", "inline", "static"}) &&
           ((name.kind == Word::Name && !is_attribute(name.text)) || name.text == "{" ||
            (name.text == "(" && enables_channels_));
  }

  void read_channel(const Word &word) {
    const bool may_start = is_in_directive_
                               ? !is_any(context_.previous, {"define", "struct", "union", "enum"})
                               : is_any(context_.previous, {"", ";", "}", "(", ")", ",", "extern"});
    if (!may_start || !qualifies_declaration())
      return;
    replace(word.begin, word.end(), context_.parentheses > 0 ? "__kb_cp" : "__kb_ch");
    result_.intel_marks.push_back(word.begin);
  }

  void read_pipe(const Word &word) {
    // In a macro it may well be a parameter of OpenCL 2.0, unless Xilinx's attribute goes with it.
    const bool may_start =
        is_in_directive_ ? sets_pipe_depths_ : is_any(context_.previous, {"", ";", "}", ")"});
    if (!may_start || context_.parentheses > 0 || !qualifies_declaration())
      return;
    replace(word.begin, word.end(), "__kp");
    result_.xilinx_marks.push_back(word.begin);
    result_.declares_pipes = true;
  }

  void read_wide_integer(const Word &word) {
    Lexer ahead = lexer_;
    if (next(ahead).text != "<")
      return;
    if (const auto end = find_end(ahead, ">")) {
      replace(word.begin, end->end(), word.text == "ap_int" ? "__kb_i" : "__kb_u");
      result_.intel_marks.push_back(word.begin);
      lexer_ = ahead;
    }
  }

  /// Whether a label comes next, after any attributes.
  bool precedes_label(Lexer ahead) const {
    constexpr int most_attributes = 16;
    Word word = next(ahead);
    for (int i = 0; i < most_attributes && is_attribute(word.text); ++i, word = next(ahead))
      if (next(ahead).text != "(" || !find_end(ahead, ")"))
        return false;
    return word.kind == Word::Name && next(ahead).text == ":";
  }

  void read_attribute(const Word &word) {
    Lexer after = lexer_;
    const auto end = next(after).text == "(" ? find_end(after, ")") : std::nullopt;
    if (!end)
      return;
    Lexer inside = lexer_;
    for (Word part = next(inside); part.begin < end->begin; part = next(inside)) {
      if (part.text == "num_compute_units")
        result_.intel_marks.push_back(part.begin);
      if (!part.text.starts_with("xcl_"))
        continue;
      // Their arguments are not expressions: `type="intra"`, `cyclic`.
      result_.xilinx_marks.push_back(part.begin);
      Lexer arguments = inside;
      if (next(arguments).text == "(")
        if (const auto close = find_end(arguments, ")"))
          replace(part.end(), close->end());
    }
    if (precedes_label(after)) {
      replace(word.begin, end->end());
      result_.xilinx_marks.push_back(word.begin);
    }
    lexer_ = after;
  }

  /// FPGA compilers take `#pragma unroll` before a label, and with a count of 0.
  void read_pragma() {
    Lexer ahead = lexer_;
    const Word name = next(ahead);
    if (name.text != "unroll")
      return;
    const bool counts_zero = next(ahead).text == "0";
    Lexer below = lexer_;
    for (auto rest = below.next(); rest && rest->kind != Word::LineEnd;)
      rest = below.next();
    const auto label = below.next_code();
    const auto colon = below.next_code();
    if (counts_zero || (colon && label->kind == Word::Name && colon->text == ":"))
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

DialectText rewrite_dialects(std::string_view text) {
  return may_hold_dialect(text) ? Rewriter(text).run() : DialectText();
}

} // namespace kernelbind::source
