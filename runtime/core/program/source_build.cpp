#include "core/program/source_build.hpp"

#include "core/binary/link.hpp"
#include "core/binary/load.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

namespace kernelbind {
namespace {

/// Each check is given a file name of its own, which is this and its index.
constexpr std::string_view check_marker = "kernelbind-check-";

using Indices = std::span<const uint32_t>;

/// Takes a decimal number off `text`, if it starts with one.
bool take_number(std::string_view &text, unsigned &number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

struct SourcePlace {
  std::string_view file;
  unsigned line = 0;
};

/// The place of each line of `source` that follows a #line.
std::map<unsigned, SourcePlace> places_in(std::string_view source) {
  constexpr std::string_view directive = "#line ";
  std::map<unsigned, SourcePlace> places;
  SourcePlace place;
  for (unsigned number = 1; !source.empty(); ++number) {
    std::string_view line = take_until(source, '\n');
    if (!line.starts_with(directive))
      continue;
    line.remove_prefix(directive.size());
    if (!take_number(line, place.line))
      continue;
    if (const size_t open = line.find('"'), close = line.rfind('"'); open < close)
      place.file = line.substr(open + 1, close - open - 1);
    if (!place.file.empty())
      places.emplace(number + 1, place);
  }
  return places;
}

/// For a compiler that ignores #line, and calls all of `source` by `name`: the log with each
/// "name:LINE" changed to the file and line that the directives give.
std::string with_original_places(std::string_view log, std::string_view source,
                                 std::string_view name) {
  const std::string prefix = concat(name, ':');
  const std::map<unsigned, SourcePlace> places = places_in(source);
  std::string mapped;
  while (!log.empty()) {
    const std::string_view line = take_until(log, '\n');
    std::string_view rest = line.starts_with(prefix) ? line.substr(prefix.size()) : "";
    unsigned number = 0;
    auto above = take_number(rest, number) ? places.upper_bound(number) : places.begin();
    if (above == places.begin()) {
      mapped += concat(line, '\n');
    } else {
      const auto &[first, place] = *--above;
      mapped += concat(place.file, ':', place.line + (number - first), rest, '\n');
    }
  }
  return mapped;
}

/// The checks in which a log reports an error.
FailedChecks checks_with_errors(std::string_view log) {
  FailedChecks failed;
  while (!log.empty()) {
    const std::string_view line = take_until(log, '\n');
    const size_t at = line.find(check_marker);
    const bool is_error = line.starts_with("error") || contains(line, ": error");
    if (at == line.npos || !is_error)
      continue;
    std::string_view rest = line.substr(at + check_marker.size());
    if (unsigned index = 0; take_number(rest, index))
      failed.emplace(index, line);
  }
  return failed;
}

class SourceBuild {
public:
  SourceBuild(const BuildInputs &inputs, cl_context context, const DeviceFacts &device)
      : inputs_(inputs), context_(context), device_(device) {}

  Program run() {
    std::vector<uint32_t> open(inputs_.checks.size());
    std::iota(open.begin(), open.end(), 0);
    // A compiler stops at some number of errors, so one log may not name them all.
    for (;;) {
      Attempt attempt = compile(open);
      if (attempt.program)
        return {.handle = std::move(attempt.program), .failed_checks = std::move(failed_)};
      if (open.empty())
        refuse(CL_BUILD_PROGRAM_FAILURE, attempt.log);
      failed_.merge(checks_with_errors(attempt.log));
      if (std::erase_if(open, [&](uint32_t index) { return failed_.contains(index); }) == 0)
        break;
    }
    Attempt unchecked = compile({});
    if (!unchecked.program)
      refuse(CL_BUILD_PROGRAM_FAILURE, unchecked.log);
    bisect(open);
    return {.handle = std::move(unchecked.program), .failed_checks = std::move(failed_)};
  }

private:
  struct Attempt {
    Ref<cl_program> program; ///< null if it does not compile
    std::string log;
  };

  /// For a compiler whose log does not say where an error is.
  void bisect(Indices checks) {
    const Attempt attempt = compile(checks);
    if (attempt.program)
      return;
    if (checks.size() == 1) {
      failed_.emplace(checks[0], attempt.log);
      return;
    }
    bisect(checks.first(checks.size() / 2));
    bisect(checks.subspan(checks.size() / 2));
  }

  std::string text_with(Indices checks) const {
    std::string text = inputs_.source;
    // Under -Werror a warning would pass for a mismatch.
    if (!checks.empty())
      text += "\n\n#ifdef __clang__\n#pragma clang diagnostic ignored \"-Weverything\"\n#endif";
    for (const uint32_t index : checks)
      text += concat("\n#line 1 \"", check_marker, index, "\"\n", inputs_.checks[index]);
    return text + '\n';
  }

  Attempt compile(Indices checks) const {
    const std::string text = text_with(checks);
    Ref<cl_program> program = binary::create_from_source(text, context_);
    const char *flags = inputs_.flags.c_str();
    const cl_int status =
        inputs_.links() ? clCompileProgram(program.get(), 1, &device_.id, flags, 0, nullptr,
                                           nullptr, nullptr, nullptr)
                        : clBuildProgram(program.get(), 1, &device_.id, flags, nullptr, nullptr);
    if (status == CL_SUCCESS)
      return {std::move(program), {}};
    std::string log = log_of(program.get(), text);
    if (status != CL_BUILD_PROGRAM_FAILURE && status != CL_COMPILE_PROGRAM_FAILURE)
      refuse(status, log);
    return {{}, std::move(log)};
  }

  std::string log_of(cl_program program, std::string_view text) const {
    try {
      auto log = info<std::string>(ProgramOn{program, device_.id}, CL_PROGRAM_BUILD_LOG);
      log = with_original_places(log, text, device_.driver.source_name);
      log.erase(log.find_last_not_of(" \r\n") + 1);
      return log;
    } catch (const Error &error) {
      return concat("There is no build log: ", error.what(), '.');
    }
  }

  [[noreturn]] void refuse(cl_int status, const std::string &log) const {
    throw Error(status,
                concat(inputs_.links() ? "clCompileProgram" : "clBuildProgram", " failed for ",
                       inputs_.name, " on ", device_.name,
                       inputs_.flags.empty() ? "" : concat(" with '", inputs_.flags, '\'')),
                log);
  }

  const BuildInputs &inputs_;
  cl_context context_;
  const DeviceFacts &device_;
  FailedChecks failed_;
};

} // namespace

Program build_from_source(const BuildInputs &inputs, cl_context context,
                          const DeviceFacts &device) {
  Program program = SourceBuild(inputs, context, device).run();
  if (inputs.links())
    program.handle = binary::link(program.handle.get(), *inputs.forms, inputs.name, inputs.flags,
                                  context, device);
  return program;
}

} // namespace kernelbind
