// A scratch folder in which to run the command.
#pragma once

#include "support/catch.hpp"
#include "support/process.hpp"

namespace kernelbind::test {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words &second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline std::string fixture(const std::string &name) { return FIXTURES "/" + name; }

inline std::string replaced(std::string text, const std::string &from, const std::string &to) {
  REQUIRE(text.find(from) != std::string::npos);
  return text.replace(text.find(from), from.size(), to);
}

class Workshop : public ScratchFolder {
public:
  Outcome attempt(const Words &arguments) const {
    return run(Words{GENERATOR} + arguments, path());
  }

  Outcome succeed(const Words &arguments) const {
    Outcome outcome = attempt(arguments);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome;
  }

  /// Returns the error.
  std::string fail(const Words &arguments, int status = 1) const {
    const Outcome outcome = attempt(arguments);
    INFO(outcome.err);
    CHECK(outcome.status == status);
    return outcome.err;
  }

  bool has(const std::string &name) const { return std::filesystem::exists(*this / name); }

  /// Builds a C program with a generated module, and runs it.
  Outcome run_c(const std::string &module_file, const std::string &main) const {
    write("main.c", main + '\n');
    const std::string libraries = std::filesystem::path(RUNTIME_LIBRARY).parent_path();
    const Outcome built = run({C_COMPILER, "-std=c99", "-Wall", "-Wpedantic", "-Werror", "-I",
                               RUNTIME_HEADERS, "main.c", module_file, RUNTIME_LIBRARY, "-lOpenCL",
                               "-Wl,-rpath," + libraries, "-o", "main"},
                              path());
    INFO(built.err);
    REQUIRE(built.status == 0);
    return run({*this / "main"}, path());
  }
};

} // namespace kernelbind::test
