#include "frontend/outliner/parse/flags.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>

namespace kernelbind::outliner {
namespace {

/// The value of each of these may be the next word.
constexpr const char *flags_with_values = "^(-[DUI]|--(un)?define-macro|--include-directory|-"
                                          "include|-imacros|-isystem|-iquote|-idirafter|-"
                                          "isysroot|--sysroot|-stdlib\\+\\+-isystem)";
constexpr const char *flags_with_meaning =
    "^(@.*|--?std=.*|-stdlib=.*|--gcc-(toolchain|install-dir)=.*|-nostdinc(\\+\\+)?|-pthread|-Wp,-["
    "DU].*"
    "|-f(no-)?((un)?signed-char|short-enums|pack-struct(=.*)?|exceptions|rtti|char8_t|fast-math"
    "|finite-math-only|operator-names|ms-extensions|access-control|sized-deallocation"
    "|wrapv|strict-(aliasing|overflow))"
    "|-ffp-contract=(on|off)|-f(template|constexpr)-depth=.*|-fconstexpr-steps=.*"
    "|-march=.*|-mcpu=.*|-m(no-)?(sse[34]|ssse3|sse4\\.[12]|avx2?|avx512(f|bw|cd|dq|vl)|fma|f16c"
    "|bmi2?|popcnt|ms-bitfields)|-m32)$";
/// The next word is another tool's.
constexpr const char *flags_for_others = "^(-X[a-z]+|-mllvm|-include-pch|-o|-M[FQT])$";

/// With each `@FILE` in place. One that cannot be read stays, for Clang to report.
std::vector<std::string> plain_words(const std::vector<std::string> &flags) {
  llvm::SmallVector<const char *> words;
  for (const std::string &flag : flags)
    words.push_back(flag.c_str());
  llvm::BumpPtrAllocator memory;
  llvm::consumeError(llvm::cl::ExpansionContext(memory, llvm::cl::TokenizeGNUCommandLine)
                         .expandResponseFiles(words));
  std::vector<std::string> plain(words.begin(), words.end());
  std::erase(plain, "-Xpreprocessor");
  return plain;
}

} // namespace

std::vector<std::string> device_command(const std::string &path,
                                        const std::vector<std::string> &given) {
  const std::vector<std::string> flags = plain_words(given);
  const llvm::Regex with_value(flags_with_values), with_meaning(flags_with_meaning),
      for_others(flags_for_others);
  std::vector<std::string> command{
      KERNELBIND_CLANG_PROGRAM,
      "-fsyntax-only",
      "-std=gnu++17",
      "-resource-dir",
      KERNELBIND_CLANG_RESOURCES,
      "-D__malloc__(...)=__malloc__"}; // GCC's omp.h gives it arguments.
  std::string host = KERNELBIND_HOST_TRIPLE;
  for (auto next = flags.begin(); next != flags.end(); ++next) {
    llvm::StringRef flag = *next;
    const bool has_next = next + 1 != flags.end();
    if (for_others.match(flag)) {
      next += has_next ? 1 : 0;
    } else if (llvm::SmallVector<llvm::StringRef, 2> parts; with_value.match(flag, &parts)) {
      command.push_back(*next);
      if (parts[0] == flag && has_next)
        command.push_back(*++next);
    } else if (with_meaning.match(flag)) {
      command.push_back(*next);
    } else if (flag == "-Ofast") {
      command.emplace_back("-ffast-math");
    } else if (flag == "-fopenmp" || flag.starts_with("-fopenmp=")) {
      command.emplace_back("-D_OPENMP=201511");
    } else if (flag.consume_front("--target=")) {
      host = flag;
    }
  }
  // The driver finds the host's headers, and only the compiler itself is told of the device.
  command.push_back("--target=" + host);
  for (const char *word : {"-triple", "spir64", "-aux-triple", host.c_str(), "-fsycl-is-device",
                           "-disable-llvm-passes", "-disable-lifetime-markers"})
    command.insert(command.end(), {"-Xclang", word});
  // The host's compiler gives the warnings. A device has no errno, and cannot report a failed
  // check.
  command.insert(command.end(), {"-O2", "-gline-tables-only", "-fdebug-compilation-dir=.",
                                 "-fno-discard-value-names", "-Wno-everything", "-fno-math-errno",
                                 "-fno-stack-protector", "-U_FORTIFY_SOURCE",
                                 "-U_GLIBCXX_ASSERTIONS", "-xc++", path});
  return command;
}

} // namespace kernelbind::outliner
