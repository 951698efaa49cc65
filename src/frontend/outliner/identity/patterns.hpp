// Types as patterns for the host's compiler to match, at the end of the source.
//
// What can be named there is named in full. Any other part is a parameter of the pattern, and if
// that part has a site (sycl/detail/sites.hpp), a condition holds the parameter to it.
#pragma once

#include "frontend/outliner/parse/declarations.hpp"

#include <map>
#include <optional>

namespace kernelbind::outliner {

class Patterns {
public:
  /// A pattern asserts the size of each of the user's `held` classes that it names only in part.
  explicit Patterns(const Unit &unit, TagSet held = {}) : unit_(unit), held_(std::move(held)) {}

  sycl::Pattern of(clang::QualType type);
  /// Nothing if a part of it has no name.
  std::optional<std::string> name_of(clang::QualType type);
  std::optional<std::string> name_of(const clang::TagDecl &tag);

  /// The classes met so far that have neither a name nor a site. It grows with each call above.
  const llvm::SetVector<const clang::CXXRecordDecl *> &unnamed() const { return unnamed_; }

  /// The sites that the conditions name. Those of `shared` classes have their sizes.
  std::vector<sycl::Site> sites(const TagSet &shared) const;

  /// Whether the name is a macro at the end of the source.
  bool is_hidden(const clang::NamedDecl &declaration) const;

private:
  std::string spell(clang::QualType type, sycl::Pattern &pattern);
  std::string spell(const clang::TagDecl &tag, sycl::Pattern &pattern);
  std::optional<std::string> spell(const clang::TemplateArgument &argument, sycl::Pattern &pattern);
  std::optional<std::string> spell_named(const clang::TagDecl &tag, sycl::Pattern &pattern);
  std::optional<std::string> qualified_name(const clang::NamedDecl &declaration);
  std::string parameter_for(const clang::TagDecl &tag, sycl::Pattern &pattern);

  const Unit &unit_;
  TagSet held_;
  llvm::SetVector<const clang::CXXRecordDecl *> unnamed_;
  std::map<sycl::Pattern, std::size_t> site_indexes_;
  llvm::DenseMap<const clang::TagDecl *, std::size_t> site_of_;
};

} // namespace kernelbind::outliner
