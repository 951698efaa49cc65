// Random files that include each other, with kernels that tell which lines a compiler reached.
#pragma once

#include "snippet.hpp"

#include <random>

namespace kernelbind::test {

/// A kernel that records the line that a compiler thinks it is on, and the length of the file's
/// name.
inline std::string probe(const std::string &name) {
  return "__attribute__((reqd_work_group_size(__LINE__, sizeof(__FILE__) - 1, 1))) kernel void " +
         name + "(void) {}\n";
}

inline Strings probed_lines(const ir::Program &program) {
  Strings lines;
  for (const ir::Kernel &kernel : program.kernels)
    lines.push_back(kernel.name + ':' + std::to_string(kernel.required_group_size.value()[0]));
  return lines;
}

/// Directives, includes of later or guarded files, and probes, in nested conditionals.
inline std::string random_lines(std::mt19937 &random, unsigned file, int depth, int &includes) {
  std::string text;
  for (auto count = 1 + random() % 4; count > 0; --count) {
    const std::string macro(1, static_cast<char>('A' + random() % 3));
    const auto choice = random() % (depth < 2 ? 7 : 5);
    const bool is_include = choice < 2 && file < 4;
    includes += is_include;
    if (is_include)
      text += "#include \"" + std::to_string(file + 1 + random() % (4 - file)) + ".h\" /*\n*/\n";
    else if (choice == 2)
      text += (random() % 2 ? "#define " : "#undef \\\n") + macro + '\n';
    else if (choice < 5)
      text += probe("NAME(__COUNTER__)");
    else
      for (const std::string &line :
           {"#ifdef " + macro, std::string("#elif defined C"), std::string("#else")})
        text += line + '\n' + random_lines(random, file, depth + 1, includes) +
                (line == "#else" ? "#endif\n" : "");
  }
  return text;
}

/// With few includes, as their numbers multiply from level to level.
inline std::string random_text(std::mt19937 &random, unsigned file) {
  for (;;) {
    int includes = 0;
    std::string text = random_lines(random, file, 0, includes);
    if (includes <= 6)
      return text;
  }
}

/// What the main file must start with.
constexpr const char *probe_macros = "#define JOIN(n) k##n\n#define NAME(n) JOIN(n)\n";

/// With a guard, with #pragma once, or with neither.
inline std::string random_header(std::mt19937 &random, unsigned file) {
  const std::string number = std::to_string(file), text = random_text(random, file);
  const std::string forms[] = {text, "#pragma once\n" + text,
                               "#ifndef G" + number + "\n#define G" + number + '\n' + text +
                                   "#endif"};
  return forms[random() % 3];
}

} // namespace kernelbind::test
