#include "core/program/options.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <optional>

namespace kernelbind {
namespace {

constexpr std::string_view white_space = " \t\n\r\v\f";

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_identifier(std::string_view name) {
  const auto allowed = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' ||
           c == '$' || static_cast<unsigned char>(c) > 127;
  };
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, allowed);
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  std::optional<char> quote;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (!quote && is_one_of(c, white_space)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true))
      words.emplace_back();
    const bool escapes = c == '\\' && quote != '\'' && i + 1 < text.size() &&
                         is_one_of(text[i + 1], quote ? "\"\\" : "\"'\\ ");
    if (escapes)
      words.back() += text[++i];
    else if (c == quote)
      quote.reset();
    else if (!quote && is_one_of(c, "\"'"))
      quote = c;
    else
      words.back() += c;
  }
  if (quote)
    fail(CL_INVALID_BUILD_OPTIONS, "a ", *quote, " is never closed in the options: ", text);
  return words;
}

/// Whether a directive that ends in `text` would continue on the next line.
bool continues_on_next_line(std::string_view text) {
  const std::string_view trimmed = text.substr(0, text.find_last_not_of(white_space) + 1);
  if (trimmed.ends_with('\\') || trimmed.ends_with("?\?/"))
    return true;
  const size_t comment = text.rfind("/*");
  return comment != std::string_view::npos &&
         text.find("*/", comment + 2) == std::string_view::npos &&
         std::ranges::count(text.substr(0, comment), '"') % 2 == 0;
}

} // namespace

Options Options::parse(std::string_view text) { return Options(split_words(text)); }

Options Options::generated_for(const kb_program &program) {
  const auto words = strings_of(program.options);
  return Options({words.begin(), words.end()});
}

Options::Options(const std::vector<std::string> &words) {
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const std::string_view flag = word.substr(0, 2);
    if (flag != "-D" && flag != "-U") {
      if (!word.empty())
        add(words[i]);
    } else if (word != flag) {
      add(read_macro(flag, word.substr(2)));
    } else if (++i < words.size()) {
      add(read_macro(flag, words[i]));
    } else {
      fail(CL_INVALID_BUILD_OPTIONS, "the options end in ", flag, " without a macro's name");
    }
  }
}

Options::Macro Options::read_macro(std::string_view flag, std::string_view text) {
  const bool defines = flag == "-D";
  const std::string name(defines ? text.substr(0, text.find_first_of("=(")) : text);
  if (!is_identifier(name))
    fail(CL_INVALID_BUILD_OPTIONS, '\'', flag, text, "' does not name a macro");
  if (text.find_first_of("\n\r") != std::string_view::npos || continues_on_next_line(text))
    fail(CL_INVALID_BUILD_OPTIONS, "the value of macro ", name, " must end on the line it starts");
  if (!defines)
    return {name, ""};
  const size_t equals = text.find('=');
  const std::string_view value = equals == std::string_view::npos ? "1" : text.substr(equals + 1);
  return {name, concat("#define ", text.substr(0, equals), ' ', value, '\n')};
}

void Options::add(Macro macro) {
  std::erase_if(macros_, [&](const Macro &earlier) { return earlier.name == macro.name; });
  macros_.push_back(std::move(macro));
}

void Options::add(std::string flag) {
  const auto is_standard = [](const std::string &word) { return word.starts_with("-cl-std="); };
  if (is_standard(flag))
    std::erase_if(flags_, is_standard);
  flags_.push_back(std::move(flag));
}

Options Options::followed_by(const Options &later) const {
  Options merged = *this;
  for (const Macro &macro : later.macros_)
    merged.add(macro);
  for (const std::string &flag : later.flags_)
    merged.add(flag);
  return merged;
}

std::string Options::prologue() const {
  std::string text;
  for (const Macro &macro : macros_)
    text += concat("#undef ", macro.name, '\n', macro.definition);
  return text;
}

std::string Options::flags() const {
  std::string text;
  for (const std::string &flag : flags_) {
    const bool has_space = flag.find_first_of(white_space) != std::string::npos;
    text += concat(text.empty() ? "" : " ", has_space ? concat('"', flag, '"') : flag);
  }
  return text;
}

std::string_view Options::definition_of(std::string_view name) const {
  const auto found = std::ranges::find(macros_, name, &Macro::name);
  return found == macros_.end() ? std::string_view() : found->definition;
}

} // namespace kernelbind
