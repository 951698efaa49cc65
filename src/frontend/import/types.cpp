#include "frontend/import/types.hpp"

#include "frontend/parser/sema.hpp"
#include "ir/spelling.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace kernelbind::frontend {
namespace {

using clang::BuiltinType;
using clang::LangAS;
using clang::QualType;

std::optional<ir::Scalar> scalar_of(const clang::Type &type) {
  const auto *builtin = type.getAs<BuiltinType>();
  switch (builtin ? builtin->getKind() : BuiltinType::Void) {
  case BuiltinType::Bool:
    return ir::Scalar::Bool;
  case BuiltinType::Char_S:
  case BuiltinType::SChar:
    return ir::Scalar::Char;
  case BuiltinType::UChar:
    return ir::Scalar::UChar;
  case BuiltinType::Short:
    return ir::Scalar::Short;
  case BuiltinType::UShort:
    return ir::Scalar::UShort;
  case BuiltinType::Int:
    return ir::Scalar::Int;
  case BuiltinType::UInt:
    return ir::Scalar::UInt;
  case BuiltinType::Long:
    return ir::Scalar::Long;
  case BuiltinType::ULong:
    return ir::Scalar::ULong;
  case BuiltinType::Half:
    return ir::Scalar::Half;
  case BuiltinType::Float:
    return ir::Scalar::Float;
  case BuiltinType::Double:
    return ir::Scalar::Double;
  default:
    return std::nullopt;
  }
}

bool is_opencl_vector(const clang::ExtVectorType &vector) {
  const clang::Type &element = *vector.getElementType();
  return llvm::is_contained(std::array{2U, 3U, 4U, 8U, 16U}, vector.getNumElements()) &&
         scalar_of(element) && !element.isBooleanType() &&
         !element.isSpecificBuiltinType(BuiltinType::SChar);
}

std::string qualifier_words(clang::Qualifiers qualifiers) {
  std::string words;
  const LangAS space = qualifiers.getAddressSpace();
  if (space == LangAS::opencl_global || space == LangAS::opencl_constant ||
      space == LangAS::opencl_local || space == LangAS::opencl_private)
    words = clang::Qualifiers::getAddrSpaceAsString(space) + ' ';
  return words + (qualifiers.hasConst() ? "const " : "") +
         (qualifiers.hasVolatile() ? "volatile " : "");
}

void replace_all(std::string &text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size())
    text.replace(at, from.size(), to);
}

/// A field, and the offset of the class that declares it.
struct Member {
  const clang::FieldDecl *field;
  std::uint64_t owner_offset;
};

void add_members(const clang::RecordDecl &record, std::uint64_t offset,
                 std::vector<Member> &members) {
  if (const auto *derived = llvm::dyn_cast<clang::CXXRecordDecl>(&record))
    for (const clang::CXXBaseSpecifier &specifier : derived->bases()) {
      const clang::CXXRecordDecl *base = specifier.getType()->getAsCXXRecordDecl();
      const auto &layout = record.getASTContext().getASTRecordLayout(&record);
      add_members(*base, offset + layout.getBaseClassOffset(base).getQuantity(), members);
    }
  for (const clang::FieldDecl *field : record.fields())
    members.push_back({field, offset});
}

/// The fields of a record's bases, then its own. Throws Unsupported for a class that the host could
/// not copy as bytes.
std::vector<Member> members_of(const clang::RecordDecl &record) {
  const auto *type = llvm::dyn_cast<clang::CXXRecordDecl>(&record);
  if (type && !type->isTriviallyCopyable())
    throw Unsupported{record.getLocation(),
                      "a class that is not trivially copyable has no host form"};
  std::vector<Member> members;
  add_members(record, 0, members);
  if (!type)
    return members;
  if (members.empty())
    throw Unsupported{record.getLocation(),
                      "a class with no data has no host form; give it a member"};
  std::set<llvm::StringRef> names;
  for (const auto &[field, offset] : members)
    if (!field->getName().empty() && !names.insert(field->getName()).second)
      throw Unsupported{field->getLocation(),
                        "a member has the name of a base's member; rename it"};
  return members;
}

/// An identifier that tells instances and scopes apart: `geo::Pair<float, 2>` is
/// `geo_Pair_float_2`.
std::string flat_name(const clang::TagDecl &tag) {
  if (!tag.getASTContext().getLangOpts().CPlusPlus)
    return tag.getName().str();
  std::string written;
  llvm::raw_string_ostream stream(written);
  tag.getNameForDiagnostic(stream, tag.getASTContext().getPrintingPolicy(), true);
  std::string name;
  for (const char c : written) {
    if (llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c))
      name += c;
    else if (!name.empty() && name.back() != '_')
      name += '_';
  }
  if (written.back() == '>' && name.back() == '_')
    name.pop_back();
  return name;
}

} // namespace

TypeImporter::TypeImporter(const ParsedFile &parsed, const Declarations &declarations,
                           const Flattened &flattened, ir::Program &program)
    : context_(parsed.context), locator_(parsed.locator), flattened_(flattened), program_(program) {
  for (const clang::TypedefNameDecl *alias : declarations.unnamed_type_aliases)
    qualified_names_.try_emplace(alias->getUnderlyingType()->getAsTagDecl(),
                                 alias->getName().str());
}

ir::TypeId TypeImporter::import(QualType type, std::size_t depth) {
  if (const auto known = ids_.find(type.getTypePtr()); known != ids_.end())
    return known->second;
  if (depth > limits::type_depth)
    throw Unsupported{
        {}, fmt::format("types are nested deeper than the limit of {}", limits::type_depth)};

  std::vector<const clang::TypedefNameDecl *> aliases;
  for (const auto *alias = type->getAs<clang::TypedefType>(); alias;
       alias = alias->desugar()->getAs<clang::TypedefType>()) {
    if (is_annotated(*alias->getDecl(), "kb:ap_int"))
      throw Unsupported{{}, "an integer of arbitrary width has no host form; use a standard type"};
    if (locator_.visit(alias->getDecl()->getLocation()))
      aliases.push_back(alias->getDecl());
  }
  // Another spelling of a known array may name its elements with other typedefs.
  if (const clang::ArrayType *array = type->getAsArrayTypeUnsafe())
    import(array->getElementType(), depth + 1);

  const clang::Type *canonical = type.getCanonicalType().getTypePtr();
  if (ids_.count(canonical) == 0) {
    ir::Type described = describe(QualType(canonical, 0), depth);
    const std::size_t members = count_members(described);
    if (members > limits::members)
      throw Unsupported{
          {}, fmt::format("a struct has more than the limit of {} members", limits::members)};
    inline_members_.push_back(described.name.empty() ? members : 0);
    ids_[canonical] = program_.types.size();
    holds_double_.push_back(finds_double(described));
    program_.types.push_back(std::move(described));
  }
  const ir::TypeId id = ids_.lookup(canonical);
  ids_[type.getTypePtr()] = id;

  const ir::Type &imported = program_.types[id];
  if (!std::holds_alternative<ir::Void>(imported.shape))
    for (const clang::TypedefNameDecl *alias : llvm::reverse(aliases))
      if (const std::string name = with_written_names(alias->getName().str());
          (name != imported.name || name != imported.device_spelling) &&
          alias_names_.insert(name).second)
        program_.aliases.push_back({name, id});
  return id;
}

ir::Type TypeImporter::describe(QualType type, std::size_t depth) {
  ir::Type result;
  result.device_spelling = spell(type);
  const clang::TagDecl *tag = type->getAsTagDecl();
  if (tag && tag->getParentFunctionOrMethod())
    throw Unsupported{tag->getLocation(),
                      fmt::format("'{}' is declared in a parameter list, where nothing else can "
                                  "name it; declare it before the kernel",
                                  written(type))};
  if (tag && tag->isInvalidDecl())
    throw Unsupported{tag->getLocation(), "its type has errors"};
  if (tag && !tag->getDefinition() && llvm::isa<clang::ClassTemplateSpecializationDecl>(tag))
    throw Unsupported{
        {}, fmt::format("nothing instantiates '{0}'; add `template struct {0};`", written(type))};
  if (type->isVoidType() || (tag && !tag->getDefinition()))
    return result;

  if (const clang::ArrayType *array = type->getAsArrayTypeUnsafe()) {
    const auto *sized = llvm::dyn_cast<clang::ConstantArrayType>(array);
    result.shape = ir::Array{import(array->getElementType(), depth + 1),
                             sized ? sized->getSize().getZExtValue() : 0};
  } else if (const auto *record = llvm::dyn_cast_or_null<clang::RecordDecl>(tag)) {
    result.shape = describe_record(*record->getDefinition(), depth);
  } else if (tag) {
    result.shape = describe_enum(*llvm::cast<clang::EnumDecl>(tag->getDefinition()));
  } else if (const auto *vector = type->getAs<clang::ExtVectorType>();
             vector && is_opencl_vector(*vector)) {
    result.shape = ir::Vector{scalar(vector->getElementType()), vector->getNumElements()};
  } else if (type->isPointerType()) {
    result.shape = ir::Pointer{};
  } else {
    result.shape = scalar(type.getAtomicUnqualifiedType());
  }

  const clang::TypeInfoChars layout = context_.getTypeInfoInChars(type);
  result.size = layout.Width.getQuantity();
  result.alignment = layout.Align.getQuantity();
  if (result.size > limits::type_bytes)
    throw Unsupported{{},
                      fmt::format("'{}' is larger than the limit of {} MiB", written(type),
                                  limits::type_bytes / limits::mebibyte)};
  if (tag) {
    tag = tag->getDefinition();
    if (result.size == 0)
      throw Unsupported{tag->getLocation(),
                        fmt::format("'{}' is empty, and C and C++ disagree on the size of such a "
                                    "type; give it a member",
                                    written(type))};
    result.name = tag->getIdentifier() ? flat_name(*tag) : typedef_name(*tag);
    result.location = locator_.cite(tag->getLocation(), flattened_);
  }
  return result;
}

ir::Record TypeImporter::describe_record(const clang::RecordDecl &record, std::size_t depth) {
  ir::Record result{record.isUnion(), {}};
  const std::vector<Member> members = members_of(record);
  for (const auto &[field, owner_offset] : members) {
    try {
      if (field->isBitField())
        throw Unsupported{{}, "a bit-field has no layout that all compilers agree on"};
      result.fields.push_back(
          {field->getName().str(), import(field->getType(), depth + 1), owner_offset});
    } catch (Unsupported &problem) {
      if (problem.location.isInvalid())
        problem.location = field->getLocation();
      throw;
    }
  }
  for (std::size_t i = 0; i < members.size(); ++i)
    result.fields[i].offset += context_.getFieldOffset(members[i].field) / context_.getCharWidth();
  return result;
}

ir::Enum TypeImporter::describe_enum(const clang::EnumDecl &enumeration) const {
  ir::Enum result{scalar(enumeration.getIntegerType()), {}};
  for (const clang::EnumConstantDecl *constant : enumeration.enumerators()) {
    const llvm::APSInt value = constant->getInitVal().extOrTrunc(64);
    result.enumerators.push_back({constant->getName().str(), value.getSExtValue()});
  }
  return result;
}

ir::Scalar TypeImporter::scalar(QualType type) const {
  if (const auto found = scalar_of(*type))
    return *found;
  const char *reason = type->isQueueT() ? "a queue on the device cannot be passed by a wrapper; "
                                          "call get_default_queue() in the kernel"
                       : type->isVectorType() ? "it is not one of OpenCL's vector types"
                                              : "OpenCL gives the host no such type";
  throw Unsupported{{}, fmt::format("'{}' has no host form: {}", written(type), reason)};
}

bool TypeImporter::finds_double(const ir::Type &type) const {
  if (const auto *record = std::get_if<ir::Record>(&type.shape))
    return llvm::any_of(record->fields, [&](auto &field) { return holds_double(field.type); });
  if (const auto *array = std::get_if<ir::Array>(&type.shape))
    return holds_double(array->element);
  if (const auto *vector = std::get_if<ir::Vector>(&type.shape))
    return vector->element == ir::Scalar::Double;
  const auto *single = std::get_if<ir::Scalar>(&type.shape);
  return single && *single == ir::Scalar::Double;
}

std::size_t TypeImporter::count_members(const ir::Type &type) const {
  if (const auto *array = std::get_if<ir::Array>(&type.shape))
    return inline_members_[array->element];
  std::size_t count = 0;
  if (const auto *record = std::get_if<ir::Record>(&type.shape))
    for (const ir::Field &field : record->fields)
      count += 1 + inline_members_[field.type];
  return count;
}

std::string TypeImporter::typedef_name(const clang::TagDecl &tag) const {
  const clang::TypedefNameDecl *alias = tag.getTypedefNameForAnonDecl();
  return alias ? alias->getName().str() : qualified_names_.lookup(&tag);
}

std::string TypeImporter::base_name(const clang::Type &type) const {
  if (const clang::TagDecl *tag = type.getAsTagDecl())
    return tag->getIdentifier() ? (tag->getKindName() + " " + tag->getName()).str()
                                : typedef_name(*tag);
  if (const auto *vector = type.getAs<clang::ExtVectorType>(); vector && is_opencl_vector(*vector))
    return base_name(*vector->getElementType()) + std::to_string(vector->getNumElements());
  if (const auto *atomic = type.getAs<clang::AtomicType>())
    return "atomic_" + base_name(*atomic->getValueType());
  if (type.isSpecificBuiltinType(BuiltinType::SChar))
    return "signed char";
  if (const auto found = scalar_of(type))
    return std::string(ir::spelling(*found));
  return type.isVoidType() ? "void" : "";
}

std::string TypeImporter::spell(QualType type, const std::string &declarator) const {
  type = type.getCanonicalType();
  if (const clang::ArrayType *array = context_.getAsArrayType(type)) {
    const auto *sized = llvm::dyn_cast<clang::ConstantArrayType>(array);
    return spell(array->getElementType(),
                 fmt::format("{}[{}]",
                             declarator.starts_with('*') ? '(' + declarator + ')' : declarator,
                             sized ? std::to_string(sized->getSize().getZExtValue()) : ""));
  }
  const std::string qualifiers = qualifier_words(type.getQualifiers());
  if (type->isPointerType())
    return spell(type->getPointeeType(),
                 '*' + qualifiers + (type.isRestrictQualified() ? "restrict " : "") + declarator);
  const std::string name = base_name(*type);
  if (name.empty())
    return {};
  return qualifiers + name + (declarator.empty() || declarator[0] == '[' ? "" : " ") + declarator;
}

std::string TypeImporter::written(QualType type) const {
  clang::PrintingPolicy policy = context_.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  std::string text = with_written_names(type.getAsString(policy));
  for (const char *implied : {"__private ", " __private", "__private", "__generic "})
    replace_all(text, implied, "");
  // People write the address space first, and without underscores.
  for (const std::string word :
       {"global ", "constant ", "local ", "read_only ", "write_only ", "read_write "})
    if (const std::size_t at = text.find("__" + word); at < text.find('*'))
      text = word + text.erase(at, word.size() + 2);
  replace_all(text, "__global", "global");
  // The runtime reads this word, so a typedef must not hide it.
  if (type.isRestrictQualified() && !type.isLocalRestrictQualified())
    text += " restrict";
  return text;
}

} // namespace kernelbind::frontend
