// The integers that a value of each type is made of. A pointer is two: the buffer that it points
// into, and an offset in bytes. Floating-point values, unions and large arrays have none.
#pragma once

#include "formats/bounds/formula.hpp"

#include <clang/AST/TypeOrdering.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>

namespace clang {
class FieldDecl;
}

namespace kernelbind::frontend {

struct Part {
  bounds::Type type;
  std::uint32_t offset; ///< In the value's bytes.
  bool is_of_pointer;
};

class Layouts {
public:
  explicit Layouts(const clang::ASTContext &context) : context_(context) {}

  llvm::ArrayRef<Part> parts(clang::QualType type);
  /// Among those of its struct, which must have parts.
  std::size_t first_part(const clang::FieldDecl &field);

  /// One for `void`, and zero for a type that is never defined.
  std::int64_t bytes(clang::QualType type) const;
  std::int64_t offset_of(const clang::FieldDecl &field) const;

private:
  std::vector<Part> find_parts(clang::QualType type);

  const clang::ASTContext &context_;
  llvm::BumpPtrAllocator memory_;
  llvm::DenseMap<clang::QualType, llvm::ArrayRef<Part>> parts_;
};

} // namespace kernelbind::frontend
