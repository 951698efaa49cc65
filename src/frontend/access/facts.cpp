#include "frontend/access/facts.hpp"

#include "frontend/dialects/built_ins.hpp"

namespace kernelbind::frontend {

using clang::Expr;
using clang::FunctionDecl;
using clang::QualType;
using clang::VarDecl;
using llvm::dyn_cast;
using llvm::StringRef;

bool is_followed(const VarDecl &variable) {
  const QualType type = variable.getType();
  return variable.hasLocalStorage() && (type->isPointerType() || type->isImageType());
}

const VarDecl *variable_named(const Expr *expression) {
  // IgnoreParens() would also make the choice of a _Generic, which may depend on the device.
  while (const auto *parentheses = dyn_cast<clang::ParenExpr>(expression))
    expression = parentheses->getSubExpr();
  const auto *reference = dyn_cast<clang::DeclRefExpr>(expression);
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

const VarDecl *followed_variable(const Expr *expression) {
  const VarDecl *variable = variable_named(expression);
  return variable && is_followed(*variable) ? variable : nullptr;
}

bool is_double(QualType type) {
  const clang::Type *element = type->getBaseElementTypeUnsafe();
  if (const auto *vector = element->getAs<clang::VectorType>())
    element = vector->getElementType().getTypePtr();
  return element->isSpecificBuiltinType(clang::BuiltinType::Double);
}

unsigned built_in_use(StringRef name, unsigned index) {
  // Whole names only, as a user's function may start as a built-in one does.
  for (const char *suffix : {"_explicit", "_rte", "_rtz", "_rtp", "_rtn"})
    name.consume_back(suffix);
  const auto is_one_of = [stem = name.rtrim("123468")](std::initializer_list<StringRef> names) {
    return llvm::is_contained(names, stem);
  };
  if (is_one_of({"prefetch", "printf", "get_image_width", "get_image_height", "get_image_depth",
                 "get_image_dim", "get_image_array_size", "get_image_channel_order",
                 "get_image_channel_data_type", "get_image_num_samples",
                 "get_image_num_mip_levels"}))
    return Unused;
  if (is_one_of({"async_work_group_copy", "async_work_group_strided_copy"}))
    return index == 0 ? Written : Read;
  if (is_one_of({"read_imagef", "read_imageh", "read_imagei", "read_imageui", "write_pipe",
                 "atomic_load", "vload", "vload_half", "vloada_half", "intel_sub_group_block_read",
                 "intel_sub_group_block_read_uc", "intel_sub_group_block_read_us",
                 "intel_sub_group_block_read_ui", "intel_sub_group_block_read_ul"}))
    return Read;
  if (is_one_of({"write_imagef", "write_imageh", "write_imagei", "write_imageui", "read_pipe",
                 "atomic_store", "atomic_init", "vstore", "vstore_half", "vstorea_half"}) ||
      has_second_result(name))
    return Written;
  return name.starts_with("atom") ? Updated : Escapes;
}

std::string signature_of(const FunctionDecl &function) {
  return function.getName().str() + ' ' + function.getType().getCanonicalType().getAsString();
}

} // namespace kernelbind::frontend
