#include "offline/plan/plan.hpp"

#include "emit/binding/names.hpp"
#include "offline/plan/inputs.hpp"
#include "support/vendor_flags.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace kernelbind::offline {

std::string stem_of(const ir::Program &program) { return emit::module_name(program.file); }

std::string redefinition(std::string_view head, std::string_view value) {
  return fmt::format("#undef {}\n#define {} {}\n", head.substr(0, head.find('(')), head, value);
}

std::string redefinition(std::string_view definition) {
  const auto [head, value] = llvm::StringRef(definition).split('=');
  return redefinition(head, head.size() < definition.size() ? value : "1");
}

std::string with_macros(const ir::Program &program, std::string_view source) {
  // Sorted, so that another order of -D does not build again. No macro is there twice.
  std::vector<std::string> options = program.options;
  std::ranges::sort(options);
  std::string text;
  for (llvm::StringRef option : options)
    if (option.consume_front("-D"))
      text += redefinition(option);
    else if (option.consume_front("-U"))
      text += fmt::format("#undef {}\n", option.str());
  return fmt::format("{}#line 1\n{}\n", text, source);
}

std::vector<std::string> plain_options(const ir::Program &program) {
  std::vector<std::string> options = program.options;
  std::erase_if(options, [](const std::string &option) {
    return option.starts_with("-D") || option.starts_with("-U") || is_for_some_drivers(option);
  });
  return options;
}

std::string tool(const Settings &settings, const std::string &name, const std::string &fallback) {
  const auto chosen = settings.tools.find(name);
  return chosen != settings.tools.end() ? chosen->second : fallback;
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
