#include "frontend/bounds/layouts.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

namespace kernelbind::frontend {
namespace {

constexpr std::size_t most_parts = 64, most_array_parts = 16;

/// A dialect parses a vendor's integer of any width as an annotated `long`.
bool has_vendors_width(clang::QualType type) {
  for (const clang::TypedefType *alias = nullptr; (alias = type->getAs<clang::TypedefType>());
       type = alias->desugar())
    if (alias->getDecl()->hasAttr<clang::AnnotateAttr>())
      return true;
  return false;
}

} // namespace

llvm::ArrayRef<Part> Layouts::parts(clang::QualType type) {
  if (const auto found = parts_.find(type); found != parts_.end())
    return found->second;
  const std::vector<Part> all = find_parts(type);
  return parts_[type] =
             all.size() <= most_parts ? llvm::ArrayRef(all).copy(memory_) : llvm::ArrayRef<Part>();
}

std::vector<Part> Layouts::find_parts(clang::QualType type) {
  if (type->isPointerType())
    return {{bounds::wide, 0, true}, {bounds::wide, 0, true}};
  if (type->isIntegerType()) {
    const unsigned bits = context_.getIntWidth(type);
    const bool is_signed = type->isSignedIntegerOrEnumerationType();
    if (bits > 64 || type->isBitIntType() || has_vendors_width(type))
      return {};
    return {{{static_cast<std::uint8_t>(bits), is_signed, !is_signed && bits > 1}, 0, false}};
  }
  std::vector<Part> all;
  const auto add = [&](clang::QualType member, std::int64_t offset) {
    for (Part part : parts(member)) {
      part.offset += static_cast<std::uint32_t>(offset);
      all.push_back(part);
    }
  };
  const auto repeat = [&](clang::QualType element, std::uint64_t count) {
    if (count <= most_array_parts && count * parts(element).size() <= most_array_parts)
      for (std::int64_t i = 0; i < static_cast<std::int64_t>(count); ++i)
        add(element, i * bytes(element));
  };
  if (const auto *vector = type->getAs<clang::VectorType>()) {
    repeat(vector->getElementType(), vector->getNumElements());
  } else if (const auto *array = context_.getAsConstantArrayType(type)) {
    repeat(array->getElementType(), array->getSize().getZExtValue());
  } else if (type->isStructureType() && !type->isIncompleteType()) {
    for (const clang::FieldDecl *field : type->getAsRecordDecl()->fields()) {
      if (field->isBitField())
        return {};
      add(field->getType(), offset_of(*field));
    }
  }
  return all;
}

std::size_t Layouts::first_part(const clang::FieldDecl &field) {
  std::size_t first = 0;
  for (const clang::FieldDecl *earlier : field.getParent()->fields()) {
    if (earlier == &field)
      break;
    first += parts(earlier->getType()).size();
  }
  return first;
}

std::int64_t Layouts::bytes(clang::QualType type) const {
  if (type->isIncompleteType())
    return type->isVoidType();
  return context_.getTypeSizeInChars(type).getQuantity();
}

std::int64_t Layouts::offset_of(const clang::FieldDecl &field) const {
  return static_cast<std::int64_t>(context_.getFieldOffset(&field) / 8);
}

} // namespace kernelbind::frontend
