#include "frontend/outliner/device/members.hpp"

#include "frontend/outliner/parse/captures.hpp"

#include <clang/AST/RecordLayout.h>
#include <fmt/format.h>

namespace kernelbind::outliner {
namespace {

/// A longer array is passed whole.
constexpr std::uint64_t most_split_elements = 16;
/// It includes what the device does not use, so it is far above the limit on parameters.
constexpr std::uint64_t most_object_bytes = 64 << 10;

/// Members of the SYCL headers' classes that only hold other things. They tell a reader nothing.
constexpr std::array wrapper_members{"body", "function", "inner", "part_", "values_"};

/// Where a part is in the object.
struct Path {
  std::uint64_t offset = 0;
  std::string outside, inside; ///< The names on the way: outside libraries, and then inside one.
  clang::SourceLocation place;

  Path at(std::uint64_t bytes) const { return {offset + bytes, outside, inside, place}; }
};

class Splitter {
public:
  explicit Splitter(const Unit &unit)
      : context_(unit.context()), global_memory_(find_in_detail(unit, "global_memory")),
        local_memory_(find_in_detail(unit, "local_memory")) {}

  void split(clang::QualType type, const Path &path) {
    type = type.getCanonicalType();
    if (const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl())
      split_class(*record, type, path);
    else if (const clang::ConstantArrayType *array = context_.getAsConstantArrayType(type))
      split_array(type, array->getElementType(), array->getSize().getZExtValue(), path);
    else if (const auto *vector = type->getAs<clang::VectorType>())
      split_array(type, vector->getElementType(), vector->getNumElements(), path);
    else if (const auto *complex = type->getAs<clang::ComplexType>())
      split_array(type, complex->getElementType(), 2, path);
    else if (type->isReferenceType())
      refuse(path, fmt::format("'{}' is a reference to the host's memory; capture it by value",
                               llvm::StringRef(path.outside).trim().str()));
    else if (type->isFunctionPointerType() || type->isMemberFunctionPointerType())
      refuse(path,
             "a device cannot use a pointer to a function; use a lambda or a function object");
    else if (type->isPointerType())
      add(Member::Pointer, type, path);
    else if (!type->isNullPtrType() && !type->isIncompleteArrayType())
      add(type->isScalarType() && context_.getTypeSize(type) <= 64 ? Member::Number : Member::Bytes,
          type, path);
  }

  /// Clang lets a derived class use the padding at the end of a lambda, and GCC may not.
  const clang::CXXRecordDecl *lambda_with_used_padding() const {
    for (const auto &[lambda, start] : lambdas_) {
      const clang::ASTRecordLayout &layout = context_.getASTRecordLayout(lambda);
      for (const Member &member : members)
        if (const auto offset = clang::CharUnits::fromQuantity(member.offset - start);
            offset >= layout.getDataSize() && offset < layout.getSize())
          return lambda;
    }
    return nullptr;
  }

  std::vector<Member> members;

private:
  void add(Member::Kind kind, clang::QualType type, const Path &path) {
    const auto info = context_.getTypeInfoInChars(type);
    // The memory of an accessor has the accessor's name alone.
    const bool is_memory = kind == Member::GlobalMemory || kind == Member::LocalMemory;
    members.push_back(
        {kind, is_memory && !path.outside.empty() ? path.outside : path.outside + path.inside,
         path.offset, static_cast<std::uint64_t>(info.Width.getQuantity()),
         static_cast<std::uint64_t>(info.Align.getQuantity()), type, path.place, "",
         kind == Member::Bytes ? type : clang::QualType(), path.offset});
  }

  void refuse(const Path &path, std::string reason) {
    add(Member::HostOnly, context_.VoidPtrTy, path);
    members.back().refusal = std::move(reason);
  }

  /// Whether all that was added from `first` on can be copied as it is.
  bool is_plain_from(std::size_t first) const {
    return llvm::all_of(llvm::drop_begin(members, first), [](const Member &member) {
      return member.kind == Member::Number || member.kind == Member::Bytes;
    });
  }

  bool take_back_plain(std::size_t first) {
    const bool is_plain = is_plain_from(first);
    if (is_plain)
      members.resize(first);
    return is_plain;
  }

  void split_array(clang::QualType type, clang::QualType element, std::uint64_t count,
                   const Path &path) {
    const std::size_t first = members.size();
    for (std::uint64_t index = 0; index < count; ++index) {
      Path inner = path.at(index * context_.getTypeSizeInChars(element).getQuantity());
      if (count > 1)
        (inner.inside.empty() ? inner.outside : inner.inside) += fmt::format("{} ", index);
      split(element, inner);
      if (index == 0 && (members.size() - first) * count > most_split_elements &&
          take_back_plain(first))
        return add(Member::Bytes, type, path);
    }
    for (Member &member : llvm::drop_begin(members, first)) {
      member.array = {};
      member.class_end = 0;
    }
    if (members.size() > first) {
      members[first].array = type;
      members[first].array_offset = path.offset;
    }
  }

  void split_class(const clang::CXXRecordDecl &record, clang::QualType type, const Path &path) {
    if (const auto *instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&record))
      if (const clang::Decl *pattern = instance->getSpecializedTemplate()->getCanonicalDecl();
          pattern == global_memory_->getCanonicalDecl() ||
          pattern == local_memory_->getCanonicalDecl())
        return add(pattern == local_memory_->getCanonicalDecl() ? Member::LocalMemory
                                                                : Member::GlobalMemory,
                   record.field_begin()->getType(), path);
    const std::size_t first = members.size();
    split_own_part(record, path);
    const clang::ASTRecordLayout &layout = context_.getASTRecordLayout(&record);
    for (const clang::CXXBaseSpecifier &base : record.vbases()) {
      const clang::CXXRecordDecl *part = base.getType()->getAsCXXRecordDecl();
      split_own_part(*part, path.at(layout.getVBaseClassOffset(part).getQuantity()));
    }
    if (members.size() == first)
      return;
    if (!record.isUnion()) {
      if (!record.isLambda() && is_plain_from(first)) {
        members[first].class_begin = path.offset;
        members[first].class_end = path.offset + layout.getDataSize().getQuantity();
      }
      return;
    }
    if (take_back_plain(first))
      return add(Member::Bytes, type, path);
    members.resize(first);
    for (std::int64_t offset = 0; offset + 8 <= layout.getSize().getQuantity(); offset += 8)
      refuse(path.at(offset), "a kernel cannot use a union that may hold a pointer or an accessor, "
                              "as nothing says which member it holds");
  }

  /// All but the virtual bases.
  void split_own_part(const clang::CXXRecordDecl &record, const Path &path) {
    const clang::ASTRecordLayout &layout = context_.getASTRecordLayout(&record);
    if (layout.hasOwnVFPtr())
      refuse(path, fmt::format("a kernel cannot use the virtual functions or virtual bases of '{}'",
                               record.getNameAsString()));
    for (const clang::CXXBaseSpecifier &base : record.bases())
      if (const clang::CXXRecordDecl *part = base.getType()->getAsCXXRecordDecl();
          !base.isVirtual()) {
        const Path inner = path.at(layout.getBaseClassOffset(part).getQuantity());
        if (part->getNumVBases() == 0)
          split(base.getType(), inner);
        else
          split_own_part(*part, inner);
      }
    const OuterUses uses = record.isLambda() ? outer_uses(record) : OuterUses();
    if (record.isLambda() && !record.isEmpty())
      lambdas_.emplace_back(&record, path.offset);
    std::uint64_t bit_field_end = 0;
    for (const clang::FieldDecl *field : record.fields()) {
      const std::uint64_t bit = layout.getFieldOffset(field->getFieldIndex());
      Path inner = path.at(bit / 8);
      std::string name = field->getName().str();
      clang::SourceLocation place = field->getLocation();
      bool is_this = false;
      if (record.isLambda()) {
        const clang::LambdaCapture &capture = record.captures_begin()[field->getFieldIndex()];
        const clang::ValueDecl *entity = captured_entity(capture);
        is_this = capture.getCaptureKind() == clang::LCK_This;
        name = entity ? entity->getName() : "";
        place = uses.lookup(entity);
      }
      if (!is_library(record))
        inner = {inner.offset, path.outside + name + ' ', "", place};
      else if (!is_standard(record) && !llvm::is_contained(wrapper_members, name))
        inner.inside += name + ' ';

      if (is_this) {
        refuse(inner, "the kernel uses `this`, which points to the host's memory; capture the "
                      "member, as in [x = this->x], or a copy of the object with [*this]");
      } else if (field->isBitField()) {
        const std::uint64_t width =
            field->getBitWidth()->EvaluateKnownConstInt(context_).getZExtValue();
        const std::uint64_t end = width == 0 ? 0 : (bit + width + 7) / 8;
        for (std::uint64_t byte = std::max(bit / 8, bit_field_end); byte < end; ++byte)
          add(Member::Number, context_.UnsignedCharTy, inner.at(byte - bit / 8));
        bit_field_end = record.isUnion() ? 0 : std::max(bit_field_end, end);
      } else {
        split(field->getType(), inner);
      }
    }
  }

  const clang::ASTContext &context_;
  const clang::Decl *global_memory_, *local_memory_;
  std::vector<std::pair<const clang::CXXRecordDecl *, std::uint64_t>> lambdas_; ///< With offsets.
};

} // namespace

std::vector<Member> split_object(const Unit &unit, const KernelUse &kernel) {
  const std::uint64_t bytes = unit.context().getTypeSizeInChars(kernel.object).getQuantity();
  if (bytes > most_object_bytes) {
    unit.error(kernel.function->getLocation(),
               fmt::format("this kernel captures {} bytes; put large data in a buffer or in "
                           "device memory",
                           bytes));
    return {};
  }
  Splitter splitter(unit);
  splitter.split(kernel.object, {0, "", "", kernel.function->getLocation()});
  if (const clang::CXXRecordDecl *lambda = splitter.lambda_with_used_padding())
    unit.error(lambda->getLocation(),
               "a kernel holds a class that derives from this lambda, and that compilers may lay "
               "out differently; make the lambda a member of the class");
  return std::move(splitter.members);
}

} // namespace kernelbind::outliner
