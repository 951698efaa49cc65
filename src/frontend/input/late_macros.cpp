#include "frontend/input/late_macros.hpp"

#include "frontend/input/lexer.hpp"

#include <fmt/format.h>

namespace kernelbind::frontend {
namespace {

std::string directive_for(llvm::StringRef flag) {
  if (flag.consume_front("-U"))
    return fmt::format("#undef {}\n", flag.str());
  if (!flag.consume_front("-D"))
    return "";
  const auto [head, value] = flag.split('=');
  // The blank line ends a value whose last character is a backslash.
  return fmt::format("#define {} {}\n\n", head.str(), flag.contains('=') ? value.str() : "1");
}

} // namespace

std::set<std::string> late_macros(const Flags &flags,
                                  const std::vector<ir::DeviceOptions> &devices) {
  std::set<std::string> names;
  for (const auto &[name, flag] : flags.samples)
    names.insert(name);
  for (const ir::DeviceOptions &device : devices)
    names.merge(macros_in(device.options));
  return names;
}

std::string macro_directives(const Flags &flags, const std::vector<ir::DeviceOptions> &devices) {
  std::string text;
  for (const std::string &flag : flags.for_driver)
    text += directive_for(flag);
  for (const auto &[name, flag] : flags.samples)
    text += directive_for(flag);
  for (const ir::DeviceOptions &device : devices)
    for (const std::string &flag : device.options)
      if (const std::string directive = directive_for(flag); !directive.empty())
        text += fmt::format("#if kb_device_matches\n{}#endif\n", directive);
  return text;
}

std::set<std::string> required_macros(const Flags &flags, const ir::Program &program) {
  std::set<std::string> used;
  if (flags.samples.empty())
    return used;
  Flags without_samples = flags;
  without_samples.samples.clear();
  const std::string text =
      macro_directives(without_samples, program.device_options) + program.source;
  for (Lexer lexer(text); const auto token = lexer.next_code();) {
    const std::string word = token->spelling();
    if (word == "##") // It may make any name.
      return late_macros(flags, {});
    if (flags.samples.contains(word))
      used.insert(word);
  }
  return used;
}

} // namespace kernelbind::frontend
