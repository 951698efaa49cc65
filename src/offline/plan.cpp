#include "offline/plan.hpp"

#include "emit/names.hpp"
#include "offline/inputs.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace kernelbind::offline {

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
  for (const Flag &flag : flags_of(settings, scopes)) {
    step.command.push_back(flag.text + flag.path);
    if (!flag.file.empty())
      step.inputs.push_back(flag.file);
  }
}

} // namespace kernelbind::offline
