#include "frontend/bounds/variation.hpp"

#include "frontend/access/all_tokens.hpp"

#include <clang/AST/ASTContext.h>

namespace kernelbind::frontend {
namespace {

/// Spares most programs a second pass over their text.
bool may_name_device_macro(llvm::StringRef text) {
  for (std::size_t at = text.find('_'); at != text.npos; at = text.find('_', at + 1))
    if (text.take_front(at).ends_with("cl") ||
        (text.substr(at).starts_with("__") && is_device_value(text.substr(at))))
      return true;
  return false;
}

bool has_conditional(const Flattened &flattened) {
  return llvm::any_of(flattened.names, [](const auto &entry) {
    return std::ranges::count(entry.first->outline.directives, Directive::If, &Directive::kind) !=
           0;
  });
}

} // namespace

Variation::Variation(const Flattened &flattened, const std::string &source, const Flags &flags,
                     bool has_other_builds, clang::ASTContext &context)
    : context_(context) {
  if (!has_other_builds && !has_conditional(flattened) && !may_name_device_macro(source) &&
      llvm::none_of(flags.for_driver, may_name_device_macro))
    return;
  const Influences influences =
      find_influences(without_fpga_hints(source), flags, has_other_builds, context);
  does_any_vary_ = influences.does_any_vary;
  do_all_vary_ = influences.do_all_vary;
  for (const Influences::Declaration &each : influences.declarations)
    for (const clang::IdentifierInfo *name : each.names) {
      Declared &declared = declared_[name];
      declared.inside |= each.inside;
      declared.around |= each.around;
      declared.pinned &= each.pinned;
      ++declared.count;
    }
}

/// A function that a macro makes is listed under the macro's name.
const Variation::Declared *Variation::find(const clang::FunctionDecl &function) const {
  const clang::IdentifierInfo *name = function.getIdentifier();
  if (function.getLocation().isMacroID() && !function.isImplicit())
    name = name_at(function.getLocation(), context_);
  const auto found = declared_.find(name);
  return found == declared_.end() ? nullptr : &found->second;
}

bool Variation::may_vary(const clang::FunctionDecl &function,
                         const clang::FunctionDecl &kernel) const {
  if (!does_any_vary_ || do_all_vary_)
    return do_all_vary_;
  const Declared *declared = find(function), *of_kernel = find(kernel);
  if (!declared)
    return !function.isImplicit();
  Causes causes = declared->inside;
  // Where a kernel's only definition is left out, there is nothing to launch.
  const bool is_plain = !function.getLocation().isMacroID();
  if (&function != &kernel || declared->count > 1 || !is_plain)
    causes |= declared->around;
  if (const auto own = declared_.find(function.getIdentifier());
      !is_plain && own != declared_.end())
    causes |= own->second.inside | own->second.around;
  return (causes & ~(of_kernel ? of_kernel->pinned : 0)) != 0;
}

} // namespace kernelbind::frontend
