#include "source/advice.hpp"

#include "source/words.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

namespace kernelbind::source {
namespace {

bool matches(llvm::StringRef pattern, llvm::StringRef text) {
  return llvm::Regex(pattern).match(text);
}

/// Jinja, Mako, CMake's configure_file, and Python's % formats.
bool has_placeholder(std::string_view line) {

  return matches(R"(\{\{ [A-Za-z_][^{},;]* \}\}|[^=,{) ] *\{\{[A-Za-z_][^{},;]*\}\}|)"
                 R"(\{%|\$\{|<%[ =!]|^ *% *(for|if) .*:|)"
                 R"(@[A-Za-z_][A-Za-z_0-9]*@|%\([A-Za-z_0-9]+\)[sdif])",
                 line);
}

/// The macro whose argument is the whole file, as in `STRINGIFY( ... )`, or an empty name.
std::string_view enclosing_macro(std::string_view text) {
  Lexer lexer(text);
  const auto name = lexer.next_code();
  const auto open = lexer.next_code();
  if (!open || name->kind != Word::Name || open->text != "(" || name->text.starts_with("__attr"))
    return {};
  int depth = 1;
  bool holds_code = false;
  for (auto word = lexer.next_code(); word && depth > 0; word = lexer.next_code()) {
    depth += (word->text == "(") - (word->text == ")");
    holds_code |= word->text == "{" || word->text == "#" || word->text == ";";
  }
  return holds_code ? name->text : std::string_view();
}

/// The type of OpenCL C that `name` is one slip of the fingers away from, or an empty one.
std::string similar_type(llvm::StringRef name) {
  const llvm::StringRef stem = name.rtrim("0123456789");
  for (const llvm::StringRef type :
       {"bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float",
        "double", "size_t", "sampler_t", "image2d_t", "image3d_t"}) {
    const bool is_shuffled = std::ranges::is_permutation(stem, type);
    if (stem != type && stem.size() >= 3 && (is_shuffled || stem.edit_distance(type, true, 1) == 1))
      return (type + name.substr(stem.size())).str();
  }
  return {};
}

} // namespace

std::string advise_on_text(Place place, int language_version) {
  if (!place.file)
    return {};
  constexpr std::size_t longest = 1000;
  const llvm::StringRef line = line_at(place).substr(0, longest);
  if (has_placeholder(line))
    return "this looks like a template; run the template engine first, and give kernelbind what "
           "it writes";
  if (language_version < 200 && matches("_only +pipe ", line))
    return "a pipe as a parameter needs -cl-std=CL2.0 or -cl-std=CL3.0";
  const std::string_view macro = enclosing_macro(place.file->text);
  const auto first = Lexer(place.file->text).next_code();
  const bool is_at_start = first && place.offset < first->end() + 2;
  if (line.ltrim().starts_with("\\n") || (is_at_start && !macro.empty()))
    return fmt::format(
        "this looks like the argument of a stringifying macro{}; run the stringifier "
        "first, and give kernelbind the text that it makes",
        macro.empty() ? "" : fmt::format(", {}", macro));
  if (line.ltrim().starts_with("\"") && line.contains("\\n\""))
    return "this looks like the text of a C string; give kernelbind what the string holds, or a "
           "C++ raw string";
  return {};
}

std::string advise_on_name(std::string_view name, int language_version) {
  if (matches("^(__core_num|__cache_.*|EdmaMgr_.*)$", name))
    return fmt::format("'{}' is part of TI's OpenCL C; pass --dialect ti", name);
  if (matches("^u?int(8|16|32|64)_t$", name))
    return fmt::format("OpenCL C has no '{}'; add a typedef, or pass --dialect ti if the kernel is "
                       "for a TI DSP",
                       name);
  if (language_version < 200 &&
      matches("^(pipe|generic|queue_t|ndrange_t|clk_event_t|enqueue_kernel|memory_(order|scope).*|"
              "atomic_(u?int|u?long|float|double|flag|init|load.*|store.*|fetch_.*)|"
              "work_group_.*|get_(global|local)_linear_id|get_enqueued_local_size)$",
              name))
    return fmt::format("'{}' needs -cl-std=CL2.0 or -cl-std=CL3.0", name);
  if (const std::string type = similar_type(name); !type.empty())
    return fmt::format("did you mean '{}'? Fix the spelling, or pass -D {}=... if it is a macro",
                       type, name);
  return fmt::format("check the spelling; if the host defines '{0}' when it builds the program, "
                     "pass -D {0}=...; if a "
                     "header declares it, pass -include",
                     name);
}

} // namespace kernelbind::source
