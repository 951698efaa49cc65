// The members and names of records, which in C++ for OpenCL may have bases, scopes and templates.
#pragma once

#include "frontend/import/unsupported.hpp"

#include <clang/AST/Decl.h>

namespace kernelbind::frontend {

/// A field, and the offset of the class that declares it.
struct Member {
  const clang::FieldDecl *field;
  std::uint64_t owner_offset;
};

/// The fields of a record's bases, then its own. Throws Unsupported for a class that the host could
/// not copy as bytes.
std::vector<Member> members_of(const clang::RecordDecl &record);

/// An identifier that tells instances and scopes apart: `geo::Pair<float, 2>` is
/// `geo_Pair_float_2`.
std::string flat_name(const clang::TagDecl &tag);

} // namespace kernelbind::frontend
