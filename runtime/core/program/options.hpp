// Build options: those given at generation, then those of kb_set_options, then a launch's.
#pragma once

#include <kernelbind/abi.h>

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kernelbind {

class Options {
public:
  /// A file that is supplied at run time.
  struct Include {
    std::string name;
    std::shared_ptr<const std::string> text;
    std::string digest; ///< of the text
    bool operator==(const Include &other) const {
      return name == other.name && digest == other.digest;
    }
  };

  Options() = default;
  explicit Options(const std::vector<std::string> &words);
  /// Splits `text` as a shell would: at white space, with quotes and backslashes.
  static Options parse(std::string_view text);
  /// The same, but it also refuses a word that is neither a flag nor a flag's value.
  static Options parse_strictly(std::string_view text);
  /// Those for all devices. DeviceOptions adds the rest.
  static Options generated_for(const kb_program &program);

  /// These options with `later` after them. Its macros, files and -cl-std replace ours. If it was
  /// made by adding to these, their flags are not repeated.
  Options followed_by(const Options &later) const;
  /// Macros and files stay.
  Options without_flags(const std::function<bool(std::string_view)> &is_dropped) const;

  /// `name` may have parameters, as in "TWICE(x)".
  void define(std::string_view name, std::string_view value);
  void include(std::string_view name, std::string_view text);

  /// The macros, as directives to put ahead of the source. Drivers disagree on how to quote a -D.
  std::string prologue() const;
  /// The rest, for clBuildProgram.
  std::string flags() const;
  /// The directive that defines a macro, or "".
  std::string_view definition_of(std::string_view name) const;
  /// The macros that are defined or undefined.
  std::vector<std::string_view> macro_names() const;
  /// In order of name.
  std::span<const Include> includes() const { return includes_; }

  /// As kb_options_text().
  std::string text() const;

  bool empty() const { return macros_.empty() && flags_.empty() && includes_.empty(); }
  bool operator==(const Options &) const = default;

private:
  struct Macro {
    std::string definition; ///< empty for -U
    std::string word;       ///< for text()
    bool operator==(const Macro &) const = default;
  };

  void add_macro(std::string_view flag, std::string_view text);
  void add(std::string flag);
  void add(Include file);

  /// By name, so that their order changes neither equality nor the cache's key.
  std::map<std::string, Macro, std::less<>> macros_;
  std::vector<std::string> flags_;
  std::vector<Include> includes_;
};

} // namespace kernelbind
