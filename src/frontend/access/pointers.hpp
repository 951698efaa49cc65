// What types and casts say about writing through a pointer to const.
#pragma once

#include <clang/AST/Expr.h>

namespace kernelbind::frontend {

bool points_to_const(clang::QualType type);

/// Whether `p[i]` and its members can be neither assigned nor turned into pointers, short of `&`.
/// A typedef's `const` does not count, as another branch may lack it.
bool has_read_only_elements(clang::QualType type);

/// Whether the cast may turn a pointer to const, or an integer, into a pointer that can write.
bool may_drop_const(const clang::CastExpr &cast);

/// Whether a value of the type is a pointer, or has one among its members.
bool holds_pointer(clang::QualType type);

/// Whether the statement itself may make a pointer out of bytes, whatever they were before.
/// Assembly counts if an operand holds a pointer or is an input in memory.
bool may_make_pointer(const clang::Stmt &statement);

/// Whether the statement itself makes a number out of a pointer, which any assembly may then get.
bool exposes_address(const clang::Stmt &statement);

} // namespace kernelbind::frontend
