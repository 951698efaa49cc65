#include "printer/write/translator.hpp"

#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

constexpr CType long_type{CType::Signed, 64}, byte_type{CType::Unsigned, 8};
/// A pointer with more indexes than this gets a variable.
constexpr std::size_t most_terms = 6;

/// A sum of products, as a subscript.
class Sum {
public:
  void add(const Expression &index, std::int64_t factor) {
    const Expression wide = converted(index, long_type);
    const Expression term =
        factor == 1 ? wide : infix(wide, "*", plain(factor), Binding::Product, long_type);
    total_ = total_ ? infix(*total_, "+", term, Binding::Sum, long_type) : term;
  }
  void add(std::int64_t number) {
    if (number != 0)
      total_ = total_ ? infix(*total_, "+", plain(number), Binding::Sum, long_type) : plain(number);
  }
  bool empty() const { return !total_; }
  std::string text() const {
    return !total_ ? "0" : total_->narrow.empty() ? total_->text : total_->narrow;
  }
  Expression added_to(const Expression &base) const {
    return total_ ? infix(base, "+", *total_, Binding::Sum, {}) : base;
  }

private:
  static Expression plain(std::int64_t number) {
    return integer(number, {CType::Signed, isInt<32>(number) ? 32u : 64u});
  }

  std::optional<Expression> total_;
};

Expression cast_to(const std::string &type, const Expression &pointer) {
  return {"(" + type + ")" + pointer.within(Binding::Unary), {}, Binding::Unary};
}

/// Whether the source gave the access this type. A struct's copy or a union's member has none.
bool is_written_as(const Instruction &access, CType type) {
  const MDNode *tag = access.getMetadata(LLVMContext::MD_tbaa);
  const auto *node = tag ? dyn_cast<MDNode>(tag->getOperand(1)) : nullptr;
  const auto *name = node ? dyn_cast<MDString>(node->getOperand(0)) : nullptr;
  return name && name->getString().split(' ').first == type.with_sign(true).name();
}

} // namespace

const char *space_name(Space space) {
  static constexpr const char *names[] = {"", "global ", "constant ", "local "};
  return names[static_cast<unsigned>(space)];
}

Space Translator::space_of(const Value *place) const {
  if (const auto *global = dyn_cast<GlobalVariable>(place))
    return global->getAddressSpace() == static_cast<unsigned>(Space::Local) ? Space::Local
                                                                            : Space::Constant;
  const auto found = spaces_.find(place);
  return found == spaces_.end() ? Space::Global : found->second;
}

/// A driver may reorder accesses of different types, unless one type says that it may alias.
std::string Translator::element_name(const Pointee &pointee) {
  std::string name = pointee.type.name();
  result_.needs_double |= pointee.type.scalar() == CType{CType::Float, 64};
  if (pointee.is_declared || pointee.type.bytes() == 1 ||
      access_types_[static_cast<unsigned>(pointee.space)].size() < 2)
    return name;
  result_.declarations.push_back(
      fmt::format("typedef {0} __attribute__((may_alias)) kb_any_{0};\n", name));
  return "kb_any_" + name;
}

std::string Translator::pointer_type(const Pointee &pointee) {
  return fmt::format("{}{}{} *", space_name(pointee.space),
                     pointee.is_const && pointee.space != Space::Constant ? "const " : "",
                     element_name(pointee));
}

/// A phi or select points to what all its sources point to, or else to bytes.
Translator::Pointee Translator::pointee_of_choice(const Instruction &start) {
  if (const auto found = choices_.find(&start); found != choices_.end())
    return found->second;
  const Space space = space_of(&start);
  std::optional<Pointee> common;
  bool is_const = false;
  SmallSetVector<const Value *, 8> sources;
  sources.insert(&start);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Value *source = sources[i];
    Pointee own{space, byte_type};
    if (const auto known = choices_.find(source); known != choices_.end()) {
      own = known->second;
    } else if (derives_pointer(*source)) {
      for (const Value *operand : cast<Instruction>(source)->operand_values())
        if (operand->getType()->isPointerTy())
          sources.insert(operand);
      continue;
    } else if (isa<Argument, AllocaInst, GlobalVariable>(source)) {
      own = address(source).pointee;
    } else if (isa<Constant>(source)) {
      continue;
    }
    is_const |= std::exchange(own.is_const, false);
    own.space = space;
    common = !common || *common == own ? own : Pointee{space, byte_type};
  }
  Pointee result = common.value_or(Pointee{space, byte_type});
  result.is_const = is_const;
  return choices_[&start] = result;
}

Translator::Address Translator::address(const Value *place) {
  if (const auto found = addresses_.find(place); found != addresses_.end())
    return found->second;
  Address result{.base = {"0", {}}, .pointee = {Space::Global, byte_type}, .is_null = true};
  if (const auto *global = dyn_cast<GlobalVariable>(place)) {
    result = declare_array(*global, global->getValueType(), layout_.getPreferredAlign(global));
  } else if (const auto *own = dyn_cast<AllocaInst>(place)) {
    const std::uint64_t count = cast<ConstantInt>(own->getArraySize())->getZExtValue();
    result = declare_array(*own,
                           own->isArrayAllocation() ? ArrayType::get(own->getAllocatedType(), count)
                                                    : own->getAllocatedType(),
                           own->getAlign());
  } else if (!isa<Constant>(place) && faults_.empty()) {
    fail("OpenCL C cannot use this handle as a pointer");
  }
  return addresses_[place] = result;
}

Translator::Address Translator::moved(const GetElementPtrInst &step) {
  Address result = address(step.getPointerOperand());
  for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index) {
    const auto *number = dyn_cast<ConstantInt>(index.getOperand());
    if (StructType *record = index.getStructTypeOrNull()) {
      result.offset += static_cast<std::int64_t>(
          layout_.getStructLayout(record)->getElementOffset(number->getZExtValue()));
      continue;
    }
    const std::uint64_t stride = layout_.getTypeAllocSize(index.getIndexedType()).getFixedValue();
    if (number) {
      result.offset = static_cast<std::int64_t>(result.offset + stride * number->getSExtValue());
      continue;
    }
    const Value *operand = index.getOperand();
    const Expression count =
        stays_in_user(step) || isa<CastInst>(operand) ? settled(operand) : named(operand);
    if (stride != 0)
      result.terms.push_back(
          {operand->getType()->isIntegerTy(64) ? count : with_sign(count, operand->getType(), true),
           static_cast<std::int64_t>(stride)});
  }
  return result;
}

/// The whole elements of the offset become the subscript, and the rest moves a pointer to bytes.
Translator::Split Translator::split(const Address &place, const Pointee &wanted) {
  const std::int64_t size = wanted.type.bytes();
  Sum bytes, elements;
  for (const Term &term : place.terms)
    if (term.stride % size == 0)
      elements.add(term.index, term.stride / size);
    else
      bytes.add(term.index, term.stride);
  if (place.offset % size == 0)
    elements.add(place.offset / size);
  else
    bytes.add(place.offset);

  Expression base = place.base;
  Pointee has = place.pointee;
  for (std::size_t i = 0; i < place.row_strides.size(); ++i)
    base.text += "[0]";
  if (!place.is_null && has.space != wanted.space)
    base = cast_to("ulong", base);
  if (!bytes.empty()) {
    const Pointee as_bytes{wanted.space, byte_type, has.is_const};
    if (place.is_null || has.space != wanted.space || has.type.bytes() != 1)
      base = cast_to(pointer_type(has = as_bytes), base);
    base = bytes.added_to(base);
  }
  has.is_const |= wanted.is_const;
  if (place.is_null || pointer_type(has) != pointer_type(wanted))
    base = cast_to(pointer_type(wanted), base);
  return {elements.added_to(base),
          fmt::format("{}[{}]", base.within(Binding::Postfix), elements.text())};
}

Expression Translator::pointer(const Address &place, const Pointee &wanted) {
  Expression result = split(place, wanted).pointer;
  result.type = {CType::Pointer};
  return result;
}

/// Vendors' tools partition an array only if they see its own subscripts.
std::optional<std::string> Translator::subscripts(const Address &place) const {
  std::vector<std::int64_t> strides = place.row_strides;
  strides.push_back(place.pointee.type.bytes());
  if (place.offset < 0 || place.offset % strides.back() != 0)
    return std::nullopt;
  std::vector<Sum> sums(strides.size());
  for (const Term &term : place.terms) {
    const auto stride = find(strides, term.stride);
    if (stride == strides.end())
      return std::nullopt;
    sums[stride - strides.begin()].add(term.index, 1);
  }
  std::string text = place.base.text;
  std::int64_t rest = place.offset;
  for (std::size_t i = 0; i < strides.size(); rest %= strides[i++]) {
    sums[i].add(rest / strides[i]);
    text += "[" + sums[i].text() + "]";
  }
  return text;
}

/// What a load or store reads or writes. Its type may have another sign than the one asked for.
Expression Translator::accessed(const Instruction &access, CType type) {
  const Address place = address(getLoadStorePointerOperand(&access));
  const bool is_store = isa<StoreInst>(access);
  if (is_store && place.pointee.space == Space::Constant)
    fail("a kernel cannot change a constant");
  Pointee wanted = place.pointee;
  if (wanted.type.with_sign(true) != type.with_sign(true))
    wanted = {wanted.space, type, wanted.is_const};
  // Parameters of different types may be one buffer.
  if (wanted.space == Space::Global && parameter_types_.size() > 1 && type.lanes == 1)
    wanted.is_declared &= is_written_as(access, type);
  wanted.is_const &= !is_store;
  if (access.isVolatile())
    return {fmt::format("*(volatile {}){}", pointer_type(wanted),
                        pointer(place, wanted).within(Binding::Unary)),
            wanted.type, Binding::Unary};
  if (!place.row_strides.empty() && wanted == place.pointee)
    if (const auto text = subscripts(place))
      return {*text, wanted.type};
  return {split(place, wanted).element, wanted.type};
}

Expression Translator::compare_pointers(const ICmpInst &test) {
  const Address a = address(test.getOperand(0)), b = address(test.getOperand(1));
  const CType truth{CType::Bool};
  if (!a.is_null && !b.is_null && a.pointee.space != b.pointee.space) {
    if (!test.isEquality())
      fail("a kernel cannot order pointers into different address spaces");
    if (test.isEquality() && (isa<AllocaInst>(getUnderlyingObject(test.getOperand(0))) ||
                              isa<AllocaInst>(getUnderlyingObject(test.getOperand(1)))))
      return integer(test.getPredicate() == CmpInst::ICMP_NE, truth);
    const auto is_null = [&](const Address &each) {
      return infix(pointer(each, each.pointee), "==", {"0", {}}, Binding::Comparison, truth);
    };
    const Expression equal = infix(is_null(a), "&&", is_null(b), Binding::Logic, truth);
    return test.getPredicate() == CmpInst::ICMP_EQ ? equal : negated(equal);
  }
  Pointee common = (a.is_null ? b : a).pointee;
  common.is_const = a.pointee.is_const || b.pointee.is_const;
  return comparison(test.getUnsignedPredicate(), layout_.getIntPtrType(test.getContext()),
                    pointer(a, common), pointer(b, common));
}

void Translator::define_pointer(const Instruction &instruction, const Pointee &pointee,
                                std::string text) {
  const std::string name = variable(&instruction, pointer_type(pointee));
  code_->statements.push_back({.variable = name,
                               .text = std::move(text),
                               .location = is_reading_ ? location_of(instruction) : nullptr});
  addresses_[&instruction] = {{name, {}}, pointee};
}

void Translator::translate_pointer(const Instruction &instruction) {
  if (const auto *step = dyn_cast<GetElementPtrInst>(&instruction)) {
    const Address place = moved(*step);
    if (place.terms.size() > most_terms)
      return define_pointer(instruction, place.pointee, pointer(place, place.pointee).text);
    addresses_[step] = place;
  } else if (isa<SelectInst>(instruction)) {
    const Pointee pointee = pointee_of_choice(instruction);
    const auto arm = [&](unsigned i) {
      return pointer(address(instruction.getOperand(i)), pointee).text;
    };
    const std::string condition = value(instruction.getOperand(0)).within(Binding::Comparison);
    define_pointer(instruction, pointee, fmt::format("{} ? {} : {}", condition, arm(1), arm(2)));
  } else if (derives_pointer(instruction)) {
    const Address same = address(instruction.getOperand(0));
    addresses_[&instruction] = same;
  } else if (isa<LoadInst, IntToPtrInst>(instruction)) {
    // In memory it has the host's 64 bits, however wide the device's pointers are.
    const CType bits{CType::Unsigned, 64};
    const Value *operand = instruction.getOperand(0);
    const Expression number = isa<LoadInst>(instruction)
                                  ? accessed(instruction, bits)
                                  : with_sign(value(operand), operand->getType(), false);
    const Pointee pointee{space_of(&instruction), byte_type};
    is_reading_ = true;
    result_.loads_pointers |= pointee.space == Space::Global;
    define_pointer(instruction, pointee,
                   cast_to(pointer_type(pointee), converted(number, bits)).text);
  } else if (!isa<AllocaInst>(instruction)) {
    fail(fmt::format("OpenCL C has nothing for the compiler's operation '{}'",
                     instruction.getOpcodeName()));
  }
}

} // namespace kernelbind::printer
