#include "offline/plan.hpp"

#include "emit/names.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace kernelbind::offline {
namespace {

namespace fs = std::filesystem;

/// `flag` is a path, or ends in one after `=`, `-I` or `-L`.
std::string with_absolute_path(const std::string &flag, std::vector<std::string> &inputs) {
  const bool is_joined = flag.starts_with("-I") || flag.starts_with("-L");
  const std::size_t start = is_joined ? 2 : flag.starts_with('-') ? flag.find('=') + 1 : 0;
  const std::string path = flag.substr(start);
  std::error_code not_a_path;
  const fs::file_status status = fs::status(path, not_a_path);
  // A bare word, such as the `hw` of `-t hw`, is a value even where a folder has its name.
  const bool looks_like_path = is_joined || path.find_first_of("./") != std::string::npos;
  if (!looks_like_path || !fs::exists(status))
    return flag;
  const std::string absolute = fs::absolute(path).lexically_normal();
  if (fs::is_regular_file(status))
    inputs.push_back(absolute);
  return flag.substr(0, start) + absolute;
}

} // namespace

std::string stem_of(const ir::Program &program) { return emit::module_name(program.file); }

std::string with_macros(const ir::Program &program, std::string_view source) {
  // Each macro is there once, so another order is no reason to build again.
  std::vector<std::string> options = program.options;
  std::ranges::sort(options);
  std::string text;
  for (llvm::StringRef option : options) {
    if (!option.consume_front("-D"))
      continue;
    const auto [head, value] = option.split('=');
    text += fmt::format("#undef {}\n#define {} {}\n", head.split('(').first.str(), head.str(),
                        option.contains('=') ? value.str() : "1");
  }
  return fmt::format("{}#line 1\n{}\n", text, source);
}

std::vector<std::string> plain_options(const ir::Program &program) {
  std::vector<std::string> options = program.options;
  std::erase_if(options, [](const std::string &option) { return option.starts_with("-D"); });
  return options;
}

std::string tool(const Settings &settings, const std::string &name, std::string fallback) {
  const auto chosen = settings.tools.find(name);
  if (chosen != settings.tools.end())
    return chosen->second;
  return fallback;
}

void add_user_flags(Step &step, const Settings &settings,
                    std::initializer_list<std::string_view> scopes) {
  for (const auto &[scope, flag] : settings.flags)
    if (std::ranges::find(scopes, scope) != scopes.end())
      step.command.push_back(with_absolute_path(flag, step.inputs));
}

} // namespace kernelbind::offline
