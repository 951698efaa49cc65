#include "core/program/source_build.hpp"

#include "core/binary/link.hpp"
#include "core/program/build_log.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <numeric>

namespace kernelbind {
namespace {

/// Each check is given a file name of its own, which is this and its index.
constexpr std::string_view check_marker = "kernelbind-check-";

using Indices = std::span<const uint32_t>;

/// The checks that a log blames for an error.
FailedChecks blamed_checks(std::string_view log) {
  FailedChecks blamed;
  while (!log.empty()) {
    const std::string_view line = take_until(log, '\n');
    const size_t at = line.find(check_marker);
    const bool is_error = line.starts_with("error") || line.find(": error") != line.npos;
    if (at == line.npos || !is_error)
      continue;
    std::string_view rest = line.substr(at + check_marker.size());
    if (unsigned index = 0; take_number(rest, index))
      blamed.emplace(index, line);
  }
  return blamed;
}

class SourceBuild {
public:
  SourceBuild(const Recipe &recipe, cl_context context, const DeviceFacts &device)
      : recipe_(recipe), context_(context), device_(device) {}

  Program run() {
    std::vector<uint32_t> open(recipe_.checks.size());
    std::iota(open.begin(), open.end(), 0);
    // A compiler stops at some number of errors, so one log may not blame them all.
    for (;;) {
      Attempt attempt = compile(open);
      if (attempt.program)
        return {std::move(attempt.program), std::move(failed_)};
      if (open.empty())
        refuse(CL_BUILD_PROGRAM_FAILURE, attempt.log);
      failed_.merge(blamed_checks(attempt.log));
      if (std::erase_if(open, [&](uint32_t index) { return failed_.contains(index); }) == 0)
        break;
    }
    Attempt unchecked = compile({});
    if (!unchecked.program)
      refuse(CL_BUILD_PROGRAM_FAILURE, unchecked.log);
    bisect(open);
    return {std::move(unchecked.program), std::move(failed_)};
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
    std::string text = recipe_.source;
    // Under -Werror a warning would pass for a mismatch.
    if (!checks.empty())
      text += "\n\n#ifdef __clang__\n#pragma clang diagnostic ignored \"-Weverything\"\n#endif";
    for (const uint32_t index : checks)
      text += concat("\n#line 1 \"", check_marker, index, "\"\n", recipe_.checks[index]);
    return text + '\n';
  }

  Attempt compile(Indices checks) const {
    const std::string text = text_with(checks);
    const char *start = text.c_str();
    const size_t length = text.size();
    Ref<cl_program> program = create("clCreateProgramWithSource", clCreateProgramWithSource,
                                     context_, 1, &start, &length);
    const char *flags = recipe_.flags.c_str();
    const cl_int status =
        binary::needs_link(recipe_)
            ? clCompileProgram(program.get(), 1, &device_.id, flags, 0, nullptr, nullptr, nullptr,
                               nullptr)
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
      log = with_original_places(log, text,
                                 device_.platform_name == "Oclgrind" ? "input.cl" : "<kernel>");
      log.erase(log.find_last_not_of(" \r\n") + 1);
      return log;
    } catch (const Error &error) {
      return concat("There is no build log: ", error.what(), '.');
    }
  }

  [[noreturn]] void refuse(cl_int status, const std::string &log) const {
    throw Error(status,
                concat(binary::needs_link(recipe_) ? "clCompileProgram" : "clBuildProgram",
                       " failed for ", recipe_.name, " on ", device_.name,
                       recipe_.flags.empty() ? "" : concat(" with '", recipe_.flags, '\'')),
                log);
  }

  const Recipe &recipe_;
  cl_context context_;
  const DeviceFacts &device_;
  FailedChecks failed_;
};

} // namespace

Program build_from_source(const Recipe &recipe, cl_context context, const DeviceFacts &device) {
  Program program = SourceBuild(recipe, context, device).run();
  if (binary::needs_link(recipe))
    program.handle = binary::link(program.handle.get(), recipe, context, device);
  return program;
}

} // namespace kernelbind
