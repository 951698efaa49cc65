#include "core/program/options.hpp"

#include "formats/option_words.hpp"
#include "support/digest.hpp"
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
  // The text may be a file's, with a byte-order mark and continued lines.
  for (size_t i = text.starts_with("\xef\xbb\xbf") ? 3 : 0; i < text.size(); ++i) {
    const char c = text[i];
    if (const auto rest = text.substr(i);
        quote != '\'' && (rest.starts_with("\\\n") || rest.starts_with("\\\r\n"))) {
      i += rest.find('\n');
      continue;
    }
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

/// The inverse of split_words(), for one word.
std::string quoted_word(std::string_view word) {
  if (word.find_first_of(" \t\n\r\v\f\"'\\") == std::string_view::npos)
    return std::string(word);
  std::string text = "'";
  for (const char c : word)
    text += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
  return text + '\'';
}

/// How text() starts the word for an included file.
constexpr std::string_view include_marker = "<include ";

} // namespace

Options Options::parse(std::string_view text) { return Options(split_words(text)); }

Options Options::parse_strictly(std::string_view text) {
  const std::vector<std::string> words = split_words(text);
  Options options(words);
  if (const std::string_view word = stray_word(words); !word.empty())
    fail(CL_INVALID_BUILD_OPTIONS, '\'', word, "' is not an option, in: ", text);
  // The driver would take whatever follows for the value.
  if (!words.empty() && (words.back() == "-I" || words.back() == "-include"))
    fail(CL_INVALID_BUILD_OPTIONS, "the options end in ", words.back(), " without a path");
  return options;
}

Options Options::generated_for(const kb_program &program) {
  std::vector<std::string> words;
  for (const std::string_view word : strings_of(program.options))
    if (!word.starts_with(require_prefix) && !word.starts_with(options_for_prefix))
      words.emplace_back(word);
  return Options(words);
}

Options::Options(const std::vector<std::string> &words) {
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const std::string_view flag = word.substr(0, 2);
    if (word.starts_with(include_marker))
      fail(CL_INVALID_BUILD_OPTIONS,
           "an included file cannot be given as text, and belongs to a launch's options: ", word);
    if (flag != "-D" && flag != "-U") {
      if (!word.empty())
        add(words[i]);
    } else if (word != flag) {
      add_macro(flag, word.substr(2));
    } else if (++i < words.size()) {
      add_macro(flag, words[i]);
    } else {
      fail(CL_INVALID_BUILD_OPTIONS, "the options end in ", flag, " without a macro's name");
    }
  }
}

void Options::add_macro(std::string_view flag, std::string_view text) {
  const bool defines = flag == "-D";
  const std::string name(defines ? text.substr(0, text.find_first_of("=(")) : text);
  if (!is_identifier(name))
    fail(CL_INVALID_BUILD_OPTIONS, '\'', flag, text, "' does not name a macro");
  if (text.find_first_of("\n\r") != std::string_view::npos || continues_on_next_line(text))
    fail(CL_INVALID_BUILD_OPTIONS, "the value of macro ", name, " must end on the line it starts");
  if (!defines) {
    macros_[name] = {"", "-U" + name};
    return;
  }
  const size_t equals = text.find('=');
  const std::string_view value = equals == std::string_view::npos ? "1" : text.substr(equals + 1);
  const std::string_view head = text.substr(0, equals);
  macros_[name] = {concat("#define ", head, ' ', value, '\n'),
                   quoted_word(concat("-D", head, '=', value))};
}

void Options::define(std::string_view name, std::string_view value) {
  if (!is_identifier(name.substr(0, name.find('('))) || contains(name, "=") ||
      (contains(name, "(") && name.find(')') != name.size() - 1))
    fail(CL_INVALID_BUILD_OPTIONS, '\'', name, "' does not name a macro");
  add_macro("-D", concat(name, '=', value));
}

void Options::include(std::string_view name, std::string_view text) {
  if (name.empty() || name.find_first_of("\"<>\n\r") != std::string_view::npos)
    fail(CL_INVALID_BUILD_OPTIONS, '\'', name, "' does not name an included file");
  add(Include{std::string(name), std::make_shared<const std::string>(text),
              to_hex(Hasher().add(text.data(), text.size()).digest())});
}

void Options::add(Include file) {
  const auto place = std::ranges::lower_bound(includes_, file.name, {}, &Include::name);
  if (place != includes_.end() && place->name == file.name)
    *place = std::move(file);
  else
    includes_.insert(place, std::move(file));
}

void Options::add(std::string flag) {
  const auto is_standard = [](const std::string &word) { return word.starts_with("-cl-std="); };
  if (is_standard(flag))
    std::erase_if(flags_, is_standard);
  flags_.push_back(std::move(flag));
}

Options Options::followed_by(const Options &later) const {
  Options merged = *this;
  for (const auto &[name, macro] : later.macros_)
    merged.macros_[name] = macro;
  if (!std::ranges::search(later.flags_, flags_).empty())
    merged.flags_.clear();
  for (const std::string &flag : later.flags_)
    merged.add(flag);
  for (const Include &file : later.includes_)
    merged.add(file);
  return merged;
}

Options Options::without_flags(const std::function<bool(std::string_view)> &is_dropped) const {
  Options kept = *this;
  std::erase_if(kept.flags_, is_dropped);
  return kept;
}

std::string Options::prologue() const {
  std::string text;
  for (const auto &[name, macro] : macros_)
    text += concat("#undef ", name, '\n', macro.definition);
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
  const auto found = macros_.find(name);
  return found == macros_.end() ? std::string_view() : found->second.definition;
}

std::vector<std::string_view> Options::macro_names() const {
  std::vector<std::string_view> names;
  names.reserve(macros_.size());
  for (const auto &[name, macro] : macros_)
    names.emplace_back(name);
  return names;
}

std::string Options::text() const {
  std::string text;
  const auto append = [&](std::string_view word) {
    text.append(text.empty() ? "" : " ").append(word);
  };
  for (const std::string &flag : flags_)
    append(quoted_word(flag));
  for (const auto &[name, macro] : macros_)
    append(macro.word);
  for (const Include &file : includes_)
    append(quoted_word(concat(include_marker, file.name, ' ', file.digest, '>')));
  return text;
}

} // namespace kernelbind
