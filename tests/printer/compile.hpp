// C++ through Clang and the printer.
#pragma once

#include "support/catch.hpp"
#include "support/process.hpp"

namespace kernelbind::test {

inline void compile(const ScratchFolder &folder, std::vector<std::string> flags) {
  flags.insert(flags.begin(), {CLANG, "-x", "c++", "-std=c++17", "-w", "-fno-math-errno", "-I",
                               FIXTURES, "source.cpp"});
  const Outcome outcome = run(flags, folder.path());
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
}

/// Leaves the source in `folder`. The OpenCL C is the outcome's `out`, and the problems its `err`.
inline Outcome printed(const ScratchFolder &folder, const std::string &source) {
  folder.write("source.cpp", "#include \"prelude.inc\"\n#line 1\n" + source);
  std::vector<std::string> flags{"--target=spir64",
                                 "-Xclang",
                                 "-fsycl-is-device",
                                 "-Xclang",
                                 "-aux-triple",
                                 "-Xclang",
                                 HOST_TRIPLE,
                                 "-Xclang",
                                 "-disable-O0-optnone",
                                 "-gline-tables-only",
                                 "-fno-discard-value-names",
                                 "-emit-llvm",
                                 "-c",
                                 "-o",
                                 "source.bc"};
  for (std::istringstream folders(HOST_INCLUDES); std::getline(folders, flags.emplace_back(), ':');)
    flags.back().insert(0, "-isystem");
  flags.pop_back();
  compile(folder, flags);
  return run({PRINT_IR, "source.bc"}, folder.path());
}

} // namespace kernelbind::test
