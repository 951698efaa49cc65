// Parameters, and the private, local and constant variables that stay in memory.
#include "printer/write/translator.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ConstantFolding.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

/// The one type of all the numbers in a type, or null.
Type *only_type_in(Type *type) {
  if (!type->isAggregateType())
    return (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy()) && is_native(type) &&
                   CType::of(type).lanes != 3
               ? type
               : nullptr;
  Type *common = nullptr;
  for (Type *part : type->subtypes()) {
    Type *own = only_type_in(part);
    if (!own || (common && own != common))
      return nullptr;
    common = own;
  }
  return common;
}

/// The type of the first access that is found through the pointer.
const Type *accessed_type(const Value &start) {
  SmallSetVector<const Value *, 8> pointers;
  pointers.insert(&start);
  for (std::size_t i = 0; i < pointers.size(); ++i)
    for (const User *user : pointers[i]->users())
      if (derives_pointer(*user))
        pointers.insert(user);
      else if (getLoadStorePointerOperand(user) == pointers[i])
        return only_type_in((isa<LoadInst>(user) ? user : user->getOperand(0))->getType());
  return nullptr;
}

/// Fails for what no literal says: a NaN, or the bits of something that is not a number.
std::optional<std::string> initialiser(const GlobalVariable &table, Type *element,
                                       std::uint64_t count) {
  const DataLayout &layout = table.getParent()->getDataLayout();
  auto *whole = const_cast<Constant *>(table.getInitializer());
  if (whole->isNullValue())
    return "{0}";
  std::string text = "{";
  for (std::uint64_t i = 0; i < count; ++i) {
    const Constant *number = ConstantFoldLoadFromConst(
        whole, element, APInt(64, i * layout.getTypeAllocSize(element)), layout);
    if (!number || isa<ConstantExpr>(number))
      return std::nullopt;
    const Expression item = literal(*number);
    if (StringRef(item.text).contains("as_"))
      return std::nullopt;
    text += (i % 8 ? " " : "\n    ") +
            (item.number && item.type.bits < 32 ? std::to_string(*item.number) : item.text) + ",";
  }
  return text + "}";
}

std::string aligned(Align alignment) {
  return fmt::format(" __attribute__((aligned({})))", alignment.value());
}

} // namespace

std::string Translator::block_type(const Argument &block) {
  const std::uint64_t size = layout_.getTypeAllocSize(block.getParamByValType());
  const Align alignment = commonAlignment(
      block.getParamAlign().value_or(layout_.getABITypeAlign(block.getParamByValType())), size);
  const CType word{CType::Unsigned,
                   8 * static_cast<unsigned>(std::min<std::uint64_t>(alignment.value(), 8))};
  std::string name = fmt::format("kb_bytes{}_{}", size, alignment.value());
  if (!block.use_empty() || keeps_unused_)
    result_.declarations.push_back(fmt::format("typedef struct{} {{\n  {} words[{}];\n}} {};\n",
                                               alignment > 8 ? aligned(alignment) : "", word.name(),
                                               size / word.bytes(), name));
  return name;
}

void Translator::declare(const Argument &given, Declared &parameter) {
  const Type *type = given.getType();
  if (given.hasByValAttr()) {
    if (parameter.type.empty())
      parameter.type = block_type(given);
    addresses_[&given] = {{"(uchar *)&" + parameter.name, {}, Binding::Unary},
                          {Space::Private, {}}};
    return;
  }
  const bool is_number = type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy();
  if (parameter.type.empty() && is_number)
    parameter.type = CType::of(type).name();
  if (parameter.type.empty() && type->isPointerTy()) {
    const Type *element = accessed_type(given);
    parameter.type =
        space_name(space_of(&given)) + (element ? CType::of(element) : CType()).name() + " *";
  }

  std::optional<CType> element;
  bool is_const = false, is_plain = count(parameter.type, '*') <= 1;
  for (const StringRef word : words_of(parameter.type))
    if (const auto known = CType::named(word); known && !element)
      element = known;
    else if (word == "const")
      is_const = true;
    else
      is_plain &=
          is_contained<StringRef>({"global", "local", "constant", "restrict"}, word.ltrim('_'));
  if (!given.use_empty() || keeps_unused_)
    result_.needs_double |= element && element->scalar() == CType{CType::Float, 64};
  if (!is_plain)
    element.reset();

  if (is_number) {
    const CType kept = CType::of(type);
    if (element && element->with_sign(true) == kept.with_sign(true))
      values_[&given] = {parameter.name, *element};
    else if (kept.lanes == 1 && kept.kind != CType::Float &&
             (!element || element->kind != CType::Float))
      values_[&given] = {fmt::format("({}){}", kept.name(), parameter.name), kept, Binding::Unary};
    else
      values_[&given] = {fmt::format("as_{}({})", kept.name(), parameter.name), kept};
  } else if (!StringRef(parameter.type).contains('*')) {
    handles_[&given] = parameter.name;
  } else if (const Space space = space_of(&given);
             element && element->lanes != 3 && element->scalar() != CType{CType::Float, 16}) {
    addresses_[&given] = {{parameter.name, {}}, {space, *element, is_const, true}};
    if (space == Space::Global && !given.use_empty() && element->lanes == 1 && element->bits > 8)
      parameter_types_.insert(element->with_sign(true).name());
  } else {
    const Pointee bytes{space, {}, is_const};
    addresses_[&given] = {{"(" + pointer_type(bytes) + ")" + parameter.name, {}, Binding::Unary},
                          bytes};
  }
}

std::string Translator::partition_attributes(const Value &object, Space space,
                                             std::size_t dimensions) {
  std::string xilinx, intel;
  for (const auto &[kind, factor, dimension] : partitions_.lookup(&object)) {
    if (dimension > dimensions)
      fail(fmt::format("cannot partition dimension {} of an array that has {}", dimension,
                       dimensions));
    xilinx += fmt::format("    __attribute__((xcl_array_partition({}, {})))\n",
                          kind == 0 ? "complete"
                                    : fmt::format("{}, {}", kind == 1 ? "cyclic" : "block", factor),
                          dimension);
    // Intel's banks are cyclic in the last dimension, and only private memory can be registers.
    if (kind == 0 && space == Space::Private && (dimension == 0 || dimensions == 1))
      intel = "    __attribute__((register))\n";
    else if (kind == 1 && dimension == dimensions && isPowerOf2_64(factor) &&
             space != Space::Constant)
      intel = fmt::format("    __attribute__((numbanks({})))\n", factor);
  }
  if (xilinx.empty())
    return {};
  return "\n#if defined(__xilinx__)\n" + xilinx +
         (intel.empty() ? "" : "#elif defined(INTELFPGA_CL)\n" + intel) + "#endif\n  ";
}

/// Every variable is an array: of its numbers if they are of one type, or else of words.
Translator::Address Translator::declare_array(const Value &object, Type *type, Align alignment) {
  const Space space = isa<AllocaInst>(object) ? Space::Private : space_of(&object);
  if (type->isTargetExtTy() ||
      (type->isArrayTy() && type->getArrayElementType()->isTargetExtTy())) {
    const std::string name = names_.fresh("events");
    result_.prologue += fmt::format("  event_t {}[{}];\n", name,
                                    type->isArrayTy() ? type->getArrayNumElements() : 1);
    return {{name, {}}, {space, {CType::Event, 64}, false, true}};
  }
  const std::uint64_t size = std::max<std::uint64_t>(layout_.getTypeAllocSize(type), 1);
  const auto *table = space == Space::Constant ? cast<GlobalVariable>(&object) : nullptr;
  Type *element = only_type_in(type);
  if (element && (size % layout_.getTypeAllocSize(element) || element->getScalarType()->isHalfTy()))
    element = nullptr;
  std::optional<std::string> values;
  if (table && element)
    values = initialiser(*table, element, size / layout_.getTypeAllocSize(element));
  const bool is_declared = element && (!table || values);
  if (!is_declared) {
    const std::uint64_t bytes =
        std::min<std::uint64_t>(commonAlignment(alignment, size).value(), 4);
    element = Type::getIntNTy(type->getContext(), 8 * bytes);
    if (table && !(values = initialiser(*table, element, size / bytes)))
      fail("OpenCL C cannot say the value of this constant");
  }
  Address result{{}, {space, type_of(element), false, is_declared}};

  std::string dimensions;
  std::uint64_t rest = size;
  if (is_declared && !table && partitions_.count(&object))
    for (Type *inner = type; inner->isAggregateType() && inner->getNumContainedTypes() == 1;
         inner = inner->getContainedType(0))
      if (const std::uint64_t stride = layout_.getTypeAllocSize(inner->getContainedType(0));
          inner->isArrayTy() && stride > result.pointee.type.bytes()) {
        dimensions += fmt::format("[{}]", inner->getArrayNumElements());
        result.row_strides.push_back(static_cast<std::int64_t>(rest = stride));
      }
  dimensions += fmt::format("[{}]", rest / result.pointee.type.bytes());

  const std::string wish = plain_name(object.getName());
  if (table && !program_.constants.count(table))
    program_.constants[table] = program_.names.fresh("kb_table_" + wish);
  result.base.text =
      table ? program_.constants[table]
            : names_.fresh(wish.empty() || StringRef(wish).starts_with("kb_") ? "array" : wish);
  // Kernels share a constant's declaration, so it cannot depend on how one of them uses it.
  const std::string text = space_name(space) +
                           (table ? result.pointee.type.name() : element_name(result.pointee)) +
                           " " + result.base.text + dimensions +
                           (alignment > result.pointee.type.bytes() ? aligned(alignment) : "");
  if (table)
    result_.declarations.push_back(text + " = " + values.value_or("") + ";\n");
  else
    result_.prologue +=
        "  " + text + partition_attributes(object, space, result.row_strides.size() + 1) + ";\n";
  return result;
}

} // namespace kernelbind::printer
