#include "emit/headers/macro_guard.hpp"

#include "emit/binding/names.hpp"
#include "emit/text/templates.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace kernelbind::emit {

MacroGuard::MacroGuard(std::vector<std::string_view> names) {
  llvm::DenseSet<llvm::StringRef> seen;
  std::erase_if(names, [&](std::string_view name) {
    return !seen.insert(name).second || !can_undefine(name);
  });
  const Template suspend = template_named("c/suspend_macro.h.in");
  const Template restore = template_named("c/restore_macro.h.in");
  for (const std::string_view name : names)
    suspend.append(begin, "name"_a = name);
  // In reverse, because GCC searches for each macro from the last one pushed.
  for (const std::string_view name : llvm::reverse(names))
    restore.append(end, "name"_a = name);
}

void add_parameter_names(const Binding &binding, std::vector<std::string_view> &names) {
  for (const Variant &variant : binding.variants)
    for (const Wrapper &wrapper : variant.wrappers)
      if (wrapper.is_declared())
        for (const Argument &argument : wrapper.arguments)
          names.emplace_back(argument.name);
}

void add_member_names(const ir::Program &program, std::vector<std::string_view> &names) {
  for (const ir::Type &type : program.types) {
    if (const auto *record = std::get_if<ir::Record>(&type.shape))
      for (const ir::Field &field : record->fields)
        names.emplace_back(field.name);
    if (const auto *enumeration = std::get_if<ir::Enum>(&type.shape))
      for (const ir::Enumerator &enumerator : enumeration->enumerators)
        names.emplace_back(enumerator.name);
  }
}

} // namespace kernelbind::emit
