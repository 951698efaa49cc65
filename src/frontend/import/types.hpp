// Clang's types as the IR's, with the device's layout.
#pragma once

#include "frontend/parser/declarations.hpp"
#include "frontend/parser/tool.hpp"

#include <clang/AST/Type.h>

#include <set>
#include <string>

namespace kernelbind::frontend {

/// Thrown for a declaration that has no exact form on the host. import_kernels() turns it into a
/// message, and no code of Clang's lies between the two.
struct Unsupported {
  clang::SourceLocation location; ///< Of the cause, if that is not the parameter itself.
  std::string reason;
};

class TypeImporter {
public:
  TypeImporter(const ParsedFile &parsed, const Declarations &declarations,
               const Flattened &flattened, ir::Program &program);

  /// Adds the type to the program, with those it is made of and the typedefs on the way. Throws
  /// Unsupported.
  ir::TypeId import(clang::QualType type, std::size_t depth = 0);

  /// As ir::Type::device_spelling, but with qualifiers, around `declarator`. Empty if the type has
  /// no name.
  std::string spell(clang::QualType type, const std::string &declarator = "") const;
  /// As ir::Parameter::written_type.
  std::string written(clang::QualType type) const;

  std::uint64_t size(ir::TypeId id) const { return program_.types[id].size; }
  bool holds_double(ir::TypeId id) const { return holds_double_[id]; }

private:
  ir::Type describe(clang::QualType type, std::size_t depth);
  ir::Record describe_record(const clang::RecordDecl &record, std::size_t depth);
  ir::Enum describe_enum(const clang::EnumDecl &enumeration) const;
  ir::Scalar scalar(clang::QualType type) const;
  std::string base_name(const clang::Type &type) const;
  std::string typedef_name(const clang::TagDecl &tag) const;
  bool finds_double(const ir::Type &type) const;
  std::size_t count_members(const ir::Type &type) const;

  const clang::ASTContext &context_;
  const Locator &locator_;
  const Flattened &flattened_;
  ir::Program &program_;
  /// Both as written and canonical.
  llvm::DenseMap<const clang::Type *, ir::TypeId> ids_;
  std::set<std::string> alias_names_;
  /// From Declarations::unnamed_type_aliases.
  llvm::DenseMap<const clang::TagDecl *, std::string> qualified_names_;
  std::vector<bool> holds_double_;
  /// For each type, the members that have to be spelled out wherever it is used.
  std::vector<std::size_t> inline_members_;
};

} // namespace kernelbind::frontend
