#include "emit/binding/exports.hpp"

#include "emit/text/literals.hpp"

#include <fmt/format.h>

#include <map>
#include <stdexcept>

namespace kernelbind::emit {

std::vector<const ir::Export *> exports_of(const ir::Module &module, const std::string &variant) {
  std::set<std::pair<std::string_view, std::int64_t>> enumerators;
  std::map<std::string_view, std::pair<const ir::Export *, const ir::Program *>> by_name;
  for (const ir::Program &program : module.programs) {
    if (program.variant != variant)
      continue;
    for (const ir::Type &type : program.types)
      if (const auto *list = std::get_if<ir::Enum>(&type.shape))
        for (const ir::Enumerator &enumerator : list->enumerators)
          enumerators.emplace(enumerator.name, enumerator.value);
    for (const ir::Export &number : program.exports) {
      const auto [first, origin] =
          by_name.try_emplace(number.name, &number, &program).first->second;
      if (number_literal(*first) != number_literal(number))
        throw std::runtime_error(fmt::format(
            "cannot export '{}': it is {} in {} but {} in {}; rename one, narrow the --export, or "
            "give each file a module of its own",
            number.name, number_literal(*first), origin->file, number_literal(number),
            program.file));
    }
  }
  std::vector<const ir::Export *> numbers;
  for (const auto &[name, entry] : by_name)
    if (const auto *integer = std::get_if<std::int64_t>(&entry.first->value);
        !integer || !enumerators.contains({name, *integer}))
      numbers.push_back(entry.first);
  return numbers;
}

} // namespace kernelbind::emit
