#include "frontend/outliner/identity/layouts.hpp"

#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>
#include <fmt/format.h>

namespace kernelbind::outliner {
namespace {

std::string has_size(const std::string &type, clang::CharUnits size, clang::CharUnits alignment) {
  return fmt::format("sizeof({0}) == {1} && alignof({0}) == {2}", type, size.getQuantity(),
                     alignment.getQuantity());
}

std::vector<sycl::LayoutCheck> flag_checks(const clang::ASTContext &context) {
  const clang::LangOptions &language = context.getLangOpts();
  const clang::TargetInfo &target = context.getTargetInfo();
  const auto sized = [](const char *type, std::uint64_t bits) {
    return sycl::LayoutCheck{type, fmt::format("sizeof({}) == {}", type, bits / 8), ""};
  };
  const unsigned padding = language.PackStruct ? std::min(8U, language.PackStruct) : 8;
  return {{"char", fmt::format("(char(-1) < 0) == {}", language.CharIsSigned != 0), ""},
          sized("wchar_t", target.getWCharWidth()),
          sized("long", target.getLongWidth()),
          sized("long double", target.getLongDoubleWidth()),
          sized("sites::plain_enum", language.ShortEnums ? 8 : 32),
          sized("sites::padded_struct", (padding + 8) * 8ULL)};
}

std::string member_conditions(const clang::RecordDecl &record, const std::string &type,
                              Patterns &patterns) {
  const clang::ASTContext &context = record.getASTContext();
  std::string text;
  for (const clang::FieldDecl *field : record.fields()) {
    if (patterns.is_hidden(*field) || field->getType()->isReferenceType())
      continue;
    const std::string name = field->getName().str();
    if (!field->isBitField() && !field->isZeroSize(context))
      text += fmt::format(" && __builtin_offsetof({}, {}) == {}", type, name,
                          context.getFieldOffset(field) / 8);
    if (const auto held = patterns.name_of(field->getType()))
      text += fmt::format(" && sites::same_type<decltype(static_cast<{} *>(nullptr)->{}), {}>",
                          type, name, *held);
  }
  return text;
}

} // namespace

std::vector<sycl::LayoutCheck> layout_checks(const Unit &unit, const TagSet &shared) {
  const clang::ASTContext &context = unit.context();
  std::vector<sycl::LayoutCheck> checks = flag_checks(context);
  Patterns patterns(unit);
  for (const clang::TagDecl *tag : shared) {
    // The host's C++ library may be of another version, with other private types.
    const auto type = is_standard(*tag) && tag->getName().starts_with("_") ? std::nullopt
                                                                           : patterns.name_of(*tag);
    if (!type)
      continue;
    std::string condition;
    if (const auto *record = llvm::dyn_cast<clang::RecordDecl>(tag)) {
      const clang::ASTRecordLayout &layout = context.getASTRecordLayout(record);
      condition = has_size(*type, layout.getSize(), layout.getAlignment());
      if (!is_library(*record))
        condition += member_conditions(*record, *type, patterns);
    } else {
      const auto info =
          context.getTypeInfoInChars(llvm::cast<clang::EnumDecl>(tag)->getIntegerType());
      condition = has_size(*type, info.Width, info.Align);
    }
    checks.push_back({*type, condition, unit.line_directive(tag->getLocation())});
  }
  return checks;
}

} // namespace kernelbind::outliner
