#include "frontend/import/widths.hpp"

#include "ir/spelling.hpp"

#include <clang/AST/Decl.h>
#include <clang/AST/TypeLoc.h>

namespace kernelbind::frontend {
namespace {

/// Whether a buffer of the type is the same numbers in any width. A vector of three has padding,
/// and an atomic type has no vectors.
bool is_plain_numbers(const ir::Type &type) {
  if (const auto *vector = std::get_if<ir::Vector>(&type.shape))
    return vector->lanes != 3;
  return std::holds_alternative<ir::Scalar>(type.shape) && ir::is_number_type(type.device_spelling);
}

/// Whether the numbers' type is given through a macro, a typedef of the user's or `typeof`.
bool is_named_indirectly(const clang::ParmVarDecl &parameter, const Locator &locator) {
  if (!parameter.getTypeSourceInfo())
    return true;
  clang::TypeLoc inner = parameter.getTypeSourceInfo()->getTypeLoc();
  while (const clang::TypeLoc next = inner.getNextTypeLoc())
    inner = next;
  if (inner.getBeginLoc().isMacroID() || inner.getEndLoc().isMacroID())
    return true;
  const auto *alias = inner.getType()->getAs<clang::TypedefType>();
  return alias ? locator.visit(alias->getDecl()->getLocation()) != nullptr
               : !llvm::isa<clang::BuiltinType>(inner.getTypePtr());
}

/// Tells whether a branch may choose another declaration of a kernel.
class Conditionals {
public:
  explicit Conditionals(const ParsedFile &parsed) : parsed_(parsed) {}

  bool may_choose(const clang::ParmVarDecl &parameter, const clang::FunctionDecl &kernel) {
    const Place place = parsed_.locator.place(parameter.getLocation());
    const Visit *visit = parsed_.locator.visit(parameter.getLocation());
    // The #include of another file may be in a branch.
    if (!visit || visit != &parsed_.trace.visits.at(*parsed_.trace.roots.back().visit))
      return true;
    if (depths_.empty())
      count_depths(*place.file);
    const auto first = depths_.upper_bound(parsed_.locator.place(kernel.getBeginLoc()).offset);
    return std::prev(first)->second != 0 || first != depths_.upper_bound(place.offset);
  }

private:
  void count_depths(const File &file) {
    int depth = depths_[0] = 0;
    for (const Directive &line : file.outline.directives)
      if (line.kind == Directive::If || line.kind == Directive::Endif)
        depths_[line.span.begin] = depth += line.kind == Directive::If ? 1 : -1;
  }

  const ParsedFile &parsed_;
  std::map<std::size_t, int> depths_; ///< The conditionals that are open, from each offset on.
};

} // namespace

void find_changeable_widths(const ParsedFile &parsed, const Declarations &declarations,
                            ir::Program &program) {
  Conditionals conditionals(parsed);
  for (auto [kernel, function] : llvm::zip(program.kernels, declarations.kernels))
    for (auto [parameter, declared] : llvm::zip(kernel.parameters, function->parameters()))
      // A local pointer keeps its width, as its size is given in elements.
      parameter.may_change_width = ir::is_buffer(parameter.kind) &&
                                   is_plain_numbers(program.types[parameter.type]) &&
                                   (is_named_indirectly(*declared, parsed.locator) ||
                                    conditionals.may_choose(*declared, *function));
}

} // namespace kernelbind::frontend
