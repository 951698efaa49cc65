// Random functions for prelude.inc's CASE, which end and have no undefined behaviour.
#pragma once

#include <fmt/format.h>

#include <random>
#include <string>

namespace kernelbind::test {

class RandomCode {
public:
  explicit RandomCode(unsigned seed) : random_(seed) {}

  std::string function(unsigned number) {
    std::string text = fmt::format("CASE(random{}) {{\n  u64 own[4] = {{}}, *p = own;\n", number);
    for (int i = 0; i < variables; ++i)
      text += fmt::format("  {} v{} = in[{}];\n", type(), i, i);
    text += "  [&] {\n" + statements(3, 0) + "  }();\n";
    for (int i = 0; i < variables; ++i)
      text += fmt::format("  out[{0}] += v{0};\n", i);
    return text + "  out[7] += own[0] + 3 * own[1] + 5 * own[2] + 7 * own[3] + *p;\n}\n";
  }

private:
  static constexpr int variables = 6;

  // C++ does not order a call's arguments, so each draw is a statement or in a braced list.
  int below(int end) { return static_cast<int>(random_() % end); }
  template <class T = const char *>
  T one_of(std::initializer_list<T> all) {
    return all.begin()[below(static_cast<int>(all.size()))];
  }
  const char *type() {
    return one_of({"u64", "long", "u32", "int", "u16", "short", "u8", "s8", "bool"});
  }
  std::string variable() { return fmt::format("v{}", below(variables)); }

  std::string expression(int depth) {
    if (depth == 0)
      return below(4) ? variable() : one_of({"1", "-1", "7", "255u", "(1ul << 63)", "*p"});
    const std::string a = expression(depth - 1), b = expression(below(depth)), cast = type();
    const char *form =
        one_of({"{2}(u64({0}) + {1})", "{2}(u32({0}) - {1} % 9u)", "{2}(u64({0}) * {1})",
                "(short({0}) * short({1}))", "({0} ^ {1})", "({0} & {1})", "({0} | ~long({1}))",
                "({0} >> ({1} & 31))", "{2}(u32({0}) << ({1} & 31))", "({0} / (({1} & 63) + 1))",
                "({0} % (({1} & 63) + 1))", "({0} < {1})", "({0} == {2}({1}))",
                "({0} & 1 && {1} & 2)", "({0} & 1 || in[{1} & 7] & 2)", "({0} & 4 ? {1} : {0})",
                "own[{0} & 3]", "in[{0} & 7]", "{2}({0})"});
    return fmt::format(fmt::runtime(form), a, b, cast);
  }

  std::string statements(int depth, int loops) {
    std::string text;
    for (int count = 1 + below(3); count > 0; --count)
      text += statement(depth, loops) + "\n";
    return text;
  }

  std::string statement(int depth, int loops) {
    const std::string a = expression(2), b = expression(1), target = variable(), other = variable();
    const int name = ++names_;
    const auto with = [&](const char *form, int blocks = 0, int more_loops = 0) {
      std::string inner[3];
      for (int i = 0; i < blocks; ++i)
        inner[i] = statements(depth - 1, loops + more_loops);
      return fmt::format(fmt::runtime(form), a, b, target, other, name, inner[0], inner[1],
                         inner[2]);
    };
    switch (below(depth == 0 ? 3 : 9)) {
    case 0:
      return with(one_of({"{2} = {0};", "{{ const auto old = {2}; {2} = {3}; {3} = old; }}"}));
    case 1:
      return with(one_of({"out[{1} & 7] += {0};", "own[{1} & 3] = {0};", "*p ^= {0};",
                          "p = ({1} & 1 ? own : out) + ({0} & 3);"}));
    case 2:
      return with(loops == 0 || below(4) == 0 ? "if ({0} % 7 == 1) return;"
                                              : one_of({"if ({0} % 3 == 1) break;",
                                                        "if ({0} & 1) {{ {2} ^= 1; continue; }}"}));
    case 3:
      return with("if ({0} & 1) {{\n{5}}}", 1);
    case 4:
      return with(one_of({"if ({0} & 1 && in[{1} & 7] & 1) {{\n{5}}} else {{\n{6}}}",
                          "if ({0} & 1 || own[{1} & 3] & 1) {{\n{5}}} else {{\n{6}}}"}),
                  2);
    case 5:
      return with("for (int i{4} = 0, n{4} = {0} & 3; i{4} < n{4}; ++i{4}) {{\n{2} ^= i{4};\n{5}}}",
                  1, 1);
    case 6:
      return with("{{ int i{4} = 0; do {{\n{5}}} while (++i{4} < 3 && {0} & 1); }}", 1, 1);
    case 7:
      return with("switch ({0} & 7) {{\ncase 1: {{\n{5}}}\ncase 2: case 5: {{\n{6}}} "
                  "break;\ndefault: {{\n{7}}}\ncase 0:;\n}}",
                  3);
    default:
      // A return from here leaves several loops at once, and then goes on.
      return "[&] {\n" + statements(depth - 1, 0) + "}();";
    }
  }

  std::mt19937 random_;
  int names_ = 0;
};

} // namespace kernelbind::test
