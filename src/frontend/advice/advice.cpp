#include "frontend/advice/advice.hpp"

#include "frontend/input/lexer.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

namespace kernelbind::frontend {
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
std::string_view enclosing_macro(const std::string &text) {
  Lexer lexer(text);
  const auto name = lexer.next_code();
  const auto open = lexer.next_code();
  if (!open || name->kind != Token::Identifier || open->text != "(" ||
      name->text.starts_with("__attr"))
    return {};
  int depth = 1;
  bool holds_code = false;
  for (auto token = lexer.next_code(); token && depth > 0; token = lexer.next_code()) {
    depth += (token->text == "(") - (token->text == ")");
    holds_code |= token->text == "{" || token->text == "#" || token->text == ";";
  }
  return holds_code ? name->text : std::string_view();
}

/// The type of OpenCL C that `name` differs from by one typing error, or an empty one.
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

/// The line with its string literals and comments blanked.
std::string code_of(const std::string &line) {
  std::string code(line);
  Lexer lexer(line);
  while (const auto token = lexer.next())
    if (token->kind == Token::Literal || !token->is_code())
      code.replace(token->begin, token->text.size(), token->text.size(), ' ');
  return code;
}

std::string pass_flag(std::string_view flag, const AdviceContext &context) {
  return fmt::format("pass {}{}", flag, context.needs_separator ? " after '--'" : "");
}

std::string define_macro(std::string_view name, const AdviceContext &context) {
  if (!context.takes_flags)
    return "#define it";
  // MetaCL's wrappers take no options, and so have no --require.
  return pass_flag(context.needs_separator
                       ? fmt::format("-D {}=...", name)
                       : fmt::format("-D {0}=... or --require {0}=SAMPLE", name),
                   context);
}

std::string needs_version_2(std::string_view subject, const AdviceContext &context) {
  return context.takes_flags
             ? fmt::format("{} needs OpenCL C 2.0 or later; {}", subject,
                           pass_flag("-cl-std=CL2.0 or -cl-std=CL3.0", context))
             : fmt::format("{} is not in OpenCL C 1.2, the language of a registry", subject);
}

} // namespace

std::string advise_on_host_code(const File &file) {
  const auto advice = [](std::string_view where) {
    return fmt::format("this looks like C or C++ for the host, with its kernels in {}; move their "
                       "text to a file of its own, and give kernelbind that",
                       where);
  };
  const llvm::Regex starts_kernel("(^|[^A-Za-z0-9_]|\\\\n)(__)?kernel[ \t]+(void|__attribute__)");
  std::string found;
  std::vector<std::string_view> calls; // For each open parenthesis, the name that it follows.
  // Whether the statement so far is an expression, where a kernel cannot be defined.
  bool is_value = false;
  std::string_view previous;
  Lexer lexer(file.text);
  for (auto token = lexer.next_code(); token; previous = token->text, token = lexer.next_code()) {
    if (const Directive *directive = file.outline.directive_at(token->begin)) {
      lexer.seek(directive->span.end);
    } else if (token->kind == Token::Literal && previous.ends_with('R')) {
      const llvm::StringRef rest = llvm::StringRef(file.text).substr(token->begin + 1);
      const std::string closer = ')' + rest.take_front(16).split('(').first.str() + '"';
      const llvm::StringRef text = rest.split(closer).first;
      if (found.empty() && starts_kernel.match(text))
        found = "a raw string";
      lexer.seek(std::min(token->begin + 1 + text.size() + closer.size(), file.text.size()));
    } else if (token->kind == Token::Literal) {
      if (found.empty() && (is_value || !calls.empty()) && starts_kernel.match(token->text))
        found = "strings";
    } else if (token->text == "kernel" || token->text == "__kernel") {
      if (const auto next = Lexer(lexer).next_code();
          !next || (next->text != "void" && next->text != "__attribute__"))
        continue;
      if (!is_value || calls.empty())
        return {};
      return advice(fmt::format("the argument of a stringifying macro, {}", calls.back()));
    } else if (token->text == "(") {
      calls.push_back(previous);
    } else if (token->text == ")" && !calls.empty()) {
      calls.pop_back();
    } else if (calls.empty() && (token->text == ";" || token->text == "}")) {
      is_value = false;
    } else if (calls.empty() && (token->text.ends_with('=') || token->text == "return")) {
      is_value = true;
    }
  }
  return found.empty() ? "" : advice(found);
}

std::string advise_on_text(Place place, const AdviceContext &context) {
  if (!place.file)
    return {};
  constexpr std::size_t longest = 1000;
  const llvm::StringRef line = support::Position(place).line().substr(0, longest);
  const llvm::StringRef ahead = llvm::StringRef(place.file->text).substr(place.offset, 3);
  if (has_placeholder(code_of(line.str())) || matches("^%[sd]([^A-Za-z0-9_]|$)", ahead))
    return "this looks like a template; run the template engine first, and give kernelbind what "
           "it writes";
  if (context.language_version < 200 && matches("_only +pipe ", line))
    return needs_version_2("a pipe as a parameter", context);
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

std::string advise_on_name(std::string_view name, bool is_misspelt, const AdviceContext &context) {
  if (context.takes_dialect && matches("^(__core_num|__cache_.*|EdmaMgr_.*)$", name))
    return fmt::format("'{}' is part of TI's OpenCL C; pass --dialect ti", name);
  if (matches("^u?int(8|16|32|64)_t$", name))
    return fmt::format(
        "OpenCL C has no '{}'; add a typedef{}", name,
        context.takes_dialect ? ", or pass --dialect ti if the kernel is for a TI DSP" : "");
  if (matches("^(char|uchar|short|ushort|half|float)32$", name))
    return fmt::format(
        "OpenCL C has no '{}'; add a typedef, or for Qualcomm's vector of 32 "
        "elements add '#pragma OPENCL EXTENSION cl_qcom_extra_vector_types : enable'",
        name);
  if (matches("^__(global|device|shared)__$", name))
    return fmt::format("'{}' is part of CUDA; kernelbind reads OpenCL C", name);
  if (!context.is_cpp && matches("^(template|namespace|class|using|constexpr)$", name))
    return fmt::format("'{}' is part of C++{}", name,
                       context.takes_flags
                           ? "; for C++ for OpenCL, " + pass_flag("-cl-std=CLC++2021", context)
                           : "");
  if (context.language_version < 200 &&
      matches("^(pipe|generic|queue_t|ndrange_t|clk_event_t|enqueue_kernel|memory_(order|scope).*|"
              "atomic_(u?int|u?long|float|double|flag|init|load.*|store.*|fetch_.*)|"
              "work_group_(all|any|barrier|broadcast|(reduce|scan)_.*)|"
              "get_(global|local)_linear_id|get_enqueued_local_size)$",
              name))
    return needs_version_2(fmt::format("'{}'", name), context);
  const std::string define = define_macro(name, context);
  if (is_misspelt && llvm::StringRef(name).upper() != name && !name.ends_with("_t"))
    return fmt::format("fix the spelling of '{}', or {} if it is a macro", name, define);
  if (const std::string type = similar_type(name); !type.empty())
    return fmt::format("did you mean '{}'? Fix the spelling, or {} if it is a macro", type, define);
  if (!context.takes_flags)
    return fmt::format("check the spelling of '{}', or include the header that declares it", name);
  return fmt::format("check the spelling; if the host defines '{}' when it builds the program, {}; "
                     "if a header declares it, {}",
                     name, define, pass_flag("-include", context));
}

std::string advise_on_syntax(Place place, const AdviceContext &context) {
  if (!place.file)
    return {};
  const auto token = Lexer(place.file->text, place.offset).next_code();
  if (!token || !matches("^[A-Z_][A-Z0-9_]+$", token->text))
    return {};
  return fmt::format("if the host defines '{}' or replaces it with text, {} with that text, which "
                     "may be empty or start with a comma",
                     token->text, define_macro(token->text, context));
}

std::string advise_on_header(std::string_view name, const AdviceContext &context) {
  const bool is_hosts = matches(
      R"(^((assert|ctype|errno|float|inttypes|limits|math|std(arg|bool|def|int|io|lib)|string|time)\.h|)"
      R"(c(assert|float|limits|math|std(def|int|io|lib)|string)|algorithm|array|iostream|memory|)"
      R"(string|vector|(CL|OpenCL)/.*)$)",
      name);
  const bool is_tis = context.takes_dialect && matches(R"(^(stdint|dsp|dsp_c|edmamgr)\.h$)", name);
  if (is_hosts)
    return fmt::format("'{}' has the name of a header for the host; if it is that, put its "
                       "#include under '#ifndef __OPENCL_VERSION__'{}",
                       name, is_tis ? ", or pass --dialect ti if the kernel is for a TI DSP" : "");
  if (is_tis)
    return fmt::format(
        "if '{}' is TI's, pass --dialect ti; if it is yours, pass -I with its folder", name);
  if (name.starts_with('/'))
    return "an absolute path is not searched for; correct it";
  if (!context.takes_flags)
    return "put it beside this file, or at the top of a registry";
  return pass_flag("-I", context) + " with the folder that holds it";
}

} // namespace kernelbind::frontend
