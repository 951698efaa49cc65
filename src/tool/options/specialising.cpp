#include "tool/options/specialising.hpp"

#include "formats/option_words.hpp"
#include "frontend/input/flags.hpp"
#include "support/device_selector.hpp"
#include "support/globs.hpp"

#include <fmt/format.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace kernelbind::tool {
namespace {

/// Splits at white space, with quotes and backslashes.
std::vector<std::string> split_flags(const std::string &text) {
  // LLVM takes an open quote to the end of the text, so a last word of ours shows one.
  constexpr llvm::StringLiteral last = "end";
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(text + ' ' + last.str(), saver, words);
  if (words.pop_back_val() != last)
    throw UsageError(fmt::format("--options-for has a quote that is never closed: {}", text));
  return {words.begin(), words.end()};
}

} // namespace

void add_requirement(Options &options, const std::string &text) {
  if (!contains(text, "=") || !frontend::sort_flags({}, {text}).problem.empty())
    throw UsageError(fmt::format("--require takes NAME=SAMPLE, such as TILE=16, not '{}'", text));
  options.reading.common.samples.push_back(text);
}

void add_device_options(Options &options, const std::string &text) {
  // Any part of a name selects, so a selector never needs an `=`.
  const auto [before, after] = llvm::StringRef(text).split('=');
  const std::string selector = before.trim().str();
  const std::vector<std::string> words = split_flags(after.str());
  if (words.empty() || !words.front().starts_with('-') || contains(' ' + selector, " -") ||
      contains(selector, "\n"))
    throw UsageError(
        fmt::format("--options-for takes SELECTOR=FLAGS, such as gpu=-DTILE=32, not '{}'", text));
  // It would match no device, and nothing would say so.
  if (selector.find_first_of(",|*?") != selector.npos)
    throw UsageError(fmt::format("--options-for takes one kind of device or part of a name, not "
                                 "the list or pattern '{}'; repeat the option for each",
                                 selector));
  if (const std::string_view word = stray_word(words); !word.empty())
    throw UsageError(fmt::format("--options-for {}: '{}' is not a flag", selector, word));
  if (DeviceSelector(selector).index())
    throw UsageError(fmt::format("--options-for cannot select by the index {}, which differs "
                                 "between machines; give a kind of device or part of a name",
                                 selector));
  frontend::Flags flags = frontend::sort_device_flags(words);
  if (!flags.problem.empty())
    throw UsageError(fmt::format("--options-for {}: {}", selector, flags.problem));
  options.reading.common.device_options.push_back({selector, std::move(flags.for_driver)});
}

void add_export(Options &options, const std::string &glob) {
  if (!support::Globs({&glob, 1}).are_well_formed())
    throw UsageError(
        fmt::format("--export takes a name or a glob, such as 'TILE_*', not '{}'", glob));
  options.reading.common.exports.push_back(glob);
}

} // namespace kernelbind::tool
