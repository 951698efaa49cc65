#include "emit/tables/description.hpp"
#include "formats/option_words.hpp"

namespace kernelbind::emit {

std::vector<std::string> option_words(const ir::Program &program) {
  // Without source, the binaries have the macros already, and a macro's value is source too.
  const bool hides = !program.embeds_source;
  std::vector<std::string> words = program.options;
  if (hides)
    std::erase_if(words, [](const std::string &flag) {
      return flag.starts_with("-D") || flag.starts_with("-cl-std=CLC++");
    });
  else
    for (const std::string &macro : program.required_macros)
      words.push_back(concat(require_prefix, macro));
  // The printed constants have their types already, and its warnings are not the user's.
  if (!program.printed_source.empty())
    std::erase_if(words, [](const std::string &flag) {
      return flag == "-cl-single-precision-constant" || flag == "-Werror";
    });
  for (const auto &[selector, flags] : program.device_options)
    for (const std::string &flag : flags) {
      // A hidden macro still tells which devices need a binary of their own.
      const std::string shown = hides && flag.starts_with("-D")
                                    ? "-U" + flag.substr(2, flag.find_first_of("=(") - 2)
                                    : flag;
      words.push_back(concat(options_for_prefix, selector, '=', shown));
    }
  return words;
}

} // namespace kernelbind::emit
