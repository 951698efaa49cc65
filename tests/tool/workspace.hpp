#pragma once

#include "support/catch.hpp"
#include "support/process.hpp"

namespace kernelbind::test {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words &second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline const std::string saxpy =
    "kernel void saxpy(float a, global const float *x, global float *y) { y[0] += a * x[0]; }\n";

/// A folder in which to run the generator and compile its output.
struct Workspace : ScratchFolder {
  Outcome kernelbind(const Words &arguments) const {
    return run(Words{GENERATOR} + arguments, path());
  }

  void generate(const Words &arguments) const {
    const Outcome outcome = kernelbind(arguments);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
  }

  Outcome compile(const Words &compiler, const Words &arguments) const {
    return run(compiler +
                   Words{"-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I", RUNTIME_HEADERS} +
                   arguments,
               path());
  }

  void expect_clean(const Words &compiler, const Words &files) const {
    const Outcome outcome = compile(compiler, Words{"-fsyntax-only"} + files);
    INFO(compiler[0] << ' ' << compiler.back() << '\n' << outcome.err);
    CHECK(outcome.status == 0);
  }

  Words listing() const {
    Words names;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(path()))
      names.push_back(entry.path().lexically_relative(path()));
    std::sort(names.begin(), names.end());
    return names;
  }
};

inline const Words gcc_c{GCC, "-xc", "-std=c99"}, gcc_cpp{GCC, "-xc++", "-std=c++17"},
    clang_c{CLANG, "-xc", "-std=c99"}, clang_cpp{CLANG, "-xc++", "-std=c++17"};

} // namespace kernelbind::test
