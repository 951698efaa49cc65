#include "frontend/import/parameters.hpp"

#include "ir/spelling.hpp"

#include <clang/AST/ASTContext.h>
#include <fmt/format.h>

namespace kernelbind::frontend {
namespace {

using clang::QualType;

struct ImageType {
  clang::BuiltinType::Kind builtin;
  std::string_view name;
  std::string_view access;
};

constexpr ImageType image_types[] = {
#define IMAGE_TYPE(Name, Id, Singleton, Access, Suffix) {clang::BuiltinType::Id, #Name, #Access},
#include <clang/Basic/OpenCLImageTypes.def>
};

void describe_image(QualType type, ir::Parameter &parameter) {
  const auto builtin = type->castAs<clang::BuiltinType>()->getKind();
  const ImageType &image = *std::ranges::find(image_types, builtin, &ImageType::builtin);
  parameter.kind = ir::ParameterKind::Image;
  for (int kind = 0; kind <= static_cast<int>(ir::ImageKind::Image3D); ++kind)
    if (ir::spelling(static_cast<ir::ImageKind>(kind)) == image.name)
      parameter.image = static_cast<ir::ImageKind>(kind);
  parameter.declared_access = image.access == "read_only"    ? ir::Access::Read
                              : image.access == "write_only" ? ir::Access::Write
                                                             : ir::Access::ReadWrite;
  parameter.device_spelling = fmt::format("__{} {}_t", image.access, image.name);
}

void describe_pointer(QualType pointee, ir::Parameter &parameter) {
  pointee = pointee.getCanonicalType();
  switch (pointee.getAddressSpace()) {
  case clang::LangAS::opencl_global:
    parameter.kind = ir::ParameterKind::Global;
    parameter.declared_access =
        pointee.isConstQualified() ? ir::Access::Read : ir::Access::ReadWrite;
    break;
  case clang::LangAS::opencl_constant:
    parameter.kind = ir::ParameterKind::Constant;
    parameter.declared_access = ir::Access::Read;
    break;
  case clang::LangAS::opencl_local:
    parameter.kind = ir::ParameterKind::Local;
    break;
  default:
    throw Unsupported{{}, "a pointer must be to global, constant or local memory"};
  }
}

} // namespace

ir::Parameter describe_parameter(QualType type, const clang::ASTContext &context,
                                 TypeImporter &types) {
  // Each branch sets the kind, the spelling, the declared access and the type of the data, if any.
  ir::Parameter parameter;
  QualType data = context.VoidTy;
  if (type->isImageType()) {
    describe_image(type, parameter);
  } else if (type->isSamplerT()) {
    parameter.kind = ir::ParameterKind::Sampler;
    parameter.device_spelling = "sampler_t";
  } else if (const auto *pipe = type->getAs<clang::PipeType>()) {
    data = pipe->getElementType();
    parameter.kind = ir::ParameterKind::Pipe;
    parameter.declared_access = pipe->isReadOnly() ? ir::Access::Read : ir::Access::Write;
    if (const std::string packet = types.spell(data); !packet.empty())
      parameter.device_spelling =
          fmt::format("__{}_only pipe {}", pipe->isReadOnly() ? "read" : "write", packet);
  } else {
    data = type->isPointerType() ? type->getPointeeType() : type;
    if (type->isPointerType())
      describe_pointer(data, parameter);
    parameter.device_spelling = types.spell(QualType(type.getCanonicalType().getTypePtr(), 0));
  }
  parameter.type = types.import(data);
  parameter.written_type = types.written(type);
  if (parameter.device_spelling.empty())
    throw Unsupported{{}, "its type has no name; give the struct, union or enum a tag"};
  if (data->isArrayType() && types.size(parameter.type) == 0)
    throw Unsupported{{}, "it points to an array of no known size; point to the elements"};
  return parameter;
}

} // namespace kernelbind::frontend
