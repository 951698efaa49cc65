// What C++ for OpenCL adds to the parse.
#pragma once

#include "frontend/types.hpp"

#include <clang/AST/Decl.h>

namespace kernelbind::frontend {

/// The declarations at file scope, in namespaces and in `extern "C"`.
std::vector<const clang::Decl *> outer_declarations(const clang::DeclContext &scope);

/// Whether any code, in templates' instances too, may give a way to write to what is const.
bool may_write_to_const(clang::ASTContext &context);

/// Pointers are not followed through references, members and captures, so each parameter may do all
/// that its qualifiers allow.
void apply_declared_access(ir::Kernel &kernel, bool const_may_not_hold);

/// A field, and the offset of the class that declares it.
struct Member {
  const clang::FieldDecl *field;
  std::uint64_t owner_offset;
};

/// The fields of a record's bases, then its own. Throws Unfaithful for a class that the host could
/// not copy as bytes.
std::vector<Member> members_of(const clang::RecordDecl &record);

/// An identifier that tells instances and scopes apart: `geo::Pair<float, 2>` is
/// `geo_Pair_float_2`.
std::string flat_name(const clang::TagDecl &tag);

} // namespace kernelbind::frontend
