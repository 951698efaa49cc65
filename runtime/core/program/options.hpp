// Build options: those given at generation, then those of kb_set_options.
#pragma once

#include <kernelbind/abi.h>

#include <string>
#include <string_view>
#include <vector>

namespace kernelbind {

class Options {
public:
  Options() = default;
  /// Splits `text` as a shell would: at white space, with quotes and backslashes.
  static Options parse(std::string_view text);
  static Options generated_for(const kb_program &program);

  /// These options with `later` after them. Its macros and its -cl-std replace ours.
  Options followed_by(const Options &later) const;

  /// The macros, as directives to put ahead of the source. Drivers disagree on how to quote a -D.
  std::string prologue() const;
  /// The rest, for clBuildProgram.
  std::string flags() const;
  /// The directive that defines a macro, or "".
  std::string_view definition_of(std::string_view name) const;

  bool empty() const { return macros_.empty() && flags_.empty(); }
  bool operator==(const Options &) const = default;

private:
  struct Macro {
    std::string name;
    std::string definition; ///< empty for -U
    bool operator==(const Macro &) const = default;
  };

  explicit Options(const std::vector<std::string> &words);
  static Macro read_macro(std::string_view flag, std::string_view text);
  void add(Macro macro);
  void add(std::string flag);

  std::vector<Macro> macros_;
  std::vector<std::string> flags_;
};

} // namespace kernelbind
