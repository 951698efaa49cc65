#include "printer/write/translator.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

/// Among the flags of mem_fence, this asks that other work-groups see the order too.
constexpr std::uint64_t device_scope = 8;
constexpr const char *device_fence = R"(static void kb_device_fence(cl_mem_fence_flags flags) {
  mem_fence(flags);
#ifdef __NV_CL_C_VERSION
  __asm__ volatile("membar.gl;" ::: "memory");
#endif
}
)";

bool takes_fence_flags(StringRef name) {
  return name.ends_with("barrier") || name.ends_with("mem_fence");
}

/// The numbers are those of Clang's header. A driver may have others.
std::string sampler_flags(std::uint64_t bits) {
  static constexpr const char *modes[] = {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT",
                                          "MIRRORED_REPEAT"};
  return fmt::format("CLK_NORMALIZED_COORDS_{} | CLK_ADDRESS_{} | CLK_FILTER_{}",
                     bits & 1 ? "TRUE" : "FALSE", modes[std::min<std::uint64_t>(bits >> 1 & 7, 4)],
                     bits & 0x20 ? "LINEAR" : "NEAREST");
}

} // namespace

const BuiltIn &Translator::callee(const CallInst &call) {
  const auto [entry, is_new] = callees_.try_emplace(call.getCalledFunction());
  if (is_new)
    entry->second = *built_in(*call.getCalledFunction());
  return entry->second;
}

/// A marker may be met twice: in the survey, and in its block.
bool Translator::note_marker(const CallInst &call) {
  const std::string &name = callee(call).name;
  const bool is_partition = name == "partition_array";
  if (name != "pipeline_loop" && !is_partition && name != "required_group_size")
    return false;
  std::array<std::uint64_t, 3> numbers{};
  for (unsigned i = 0; i < numbers.size() && i + is_partition < call.arg_size(); ++i)
    if (const auto *number = dyn_cast<ConstantInt>(call.getArgOperand(i + is_partition));
        number && !number->isNegative())
      numbers[i] = number->getZExtValue();
    else
      fail(fmt::format("the numbers of '{}' must be constants, and not negative", name));
  if (is_partition) {
    std::vector<Partition> &known = partitions_[getUnderlyingObject(call.getArgOperand(0))];
    if (const Partition asked{numbers[0], numbers[1], numbers[2]}; !is_contained(known, asked))
      known.push_back(asked);
  } else if (name == "required_group_size") {
    if (result_.group_size.value_or(numbers) != numbers)
      fail("a kernel can require only one work-group size");
    result_.group_size = numbers;
  } else if (code_) {
    code_->interval = static_cast<int>(std::max<std::uint64_t>(numbers[0], 1));
  }
  return true;
}

std::string Translator::fence_flags(const Value *flags) {
  const auto *known = dyn_cast<ConstantInt>(flags);
  const std::uint64_t bits = known ? known->getZExtValue() & ~device_scope : 3;
  // Fencing more than was asked for is safe.
  return bits == 0   ? "0"
         : bits == 1 ? "CLK_LOCAL_MEM_FENCE"
         : bits == 2 ? "CLK_GLOBAL_MEM_FENCE"
                     : "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
}

std::string Translator::handle(const Value *operand) const {
  return isa<Constant>(operand) ? "0" : handles_.lookup(operand);
}

/// Events are kept in memory to be waited for.
void Translator::translate_handle(const Instruction &instruction) {
  const Value *where = getLoadStorePointerOperand(&instruction);
  const Address place = where ? address(where) : Address();
  if (place.pointee.type.kind != CType::Event)
    return fail("a kernel cannot choose an image, a sampler or an event at run time");
  const std::string element = split(place, place.pointee).element;
  if (isa<StoreInst>(instruction))
    return act("", element + " = " + handle(instruction.getOperand(0)));
  act(handles_[&instruction] = variable(&instruction, "event_t "), element);
}

Expression Translator::argument(const CallInst &call, unsigned index) {
  const BuiltIn &function = callee(call);
  const StringRef name = function.name;
  const Value *operand = call.getArgOperand(index);
  const BuiltIn::Operand declared =
      index < function.parameters.size() ? function.parameters[index] : BuiltIn::Operand();
  if (handles_.count(operand) || operand->getType()->isTargetExtTy())
    return {handle(operand), {}};
  if (index == 0 && takes_fence_flags(name))
    return {fence_flags(operand), {}};
  if (!operand->getType()->isPointerTy()) {
    const Expression given = value(operand);
    return given.type.kind == CType::Float
               ? given
               : with_sign(given, operand->getType(), !declared.is_unsigned);
  }
  if (StringRef text; name == "printf" && getConstantStringInfo(operand->stripPointerCasts(), text))
    return {string_literal(text), {}};

  const Address place = address(operand);
  if (name == "wait_group_events")
    return pointer(place, place.pointee);
  StringRef spelling = declared.pointee;
  Pointee wanted{
      place.pointee.space, {}, spelling.consume_front("const ") || name.starts_with("vload"), true};
  spelling.consume_front("volatile ");
  wanted.type = name.contains("_half") ? CType{CType::Float, 16}
                                       : CType::named(spelling).value_or(place.pointee.type);
  if (name.starts_with("atom_"))
    for (const char *group : {"base", "extended"})
      result_.extensions.insert(wanted.type.bits == 64
                                    ? fmt::format("cl_khr_int64_{}_atomics", group)
                                    : fmt::format("cl_khr_{}_int32_{}_atomics",
                                                  wanted.space == Space::Local ? "local" : "global",
                                                  group));
  if (name.starts_with("atom") && wanted.space != Space::Global && wanted.space != Space::Local)
    fail("an atomic operation needs global or local memory");
  return pointer(place, wanted);
}

/// Clang lets the driver choose whether to fuse these, and so does the expression.
Expression Translator::multiply_add(const CallInst &call) {
  const Expression a = value(call.getArgOperand(0)), b = value(call.getArgOperand(1));
  // Were the addend a product too, the driver would fuse that one or this as it liked.
  const auto *addend = dyn_cast<Instruction>(call.getArgOperand(2));
  const Expression c = addend && addend->getOpcode() == Instruction::FMul
                           ? named(addend)
                           : value(call.getArgOperand(2));
  if (is_contracted_)
    return infix(infix(a, "*", b, Binding::Product, a.type), "+", c, Binding::Sum, a.type);
  const std::string name = "kb_multiply_add_" + a.type.name();
  result_.declarations.push_back(fmt::format("static {0} {1}({0} a, {0} b, {0} c) {{\n#pragma "
                                             "OPENCL FP_CONTRACT ON\n  return a * b + c;\n}}\n",
                                             a.type.name(), name));
  return call_of(name, {a, b, c}, a.type);
}

void Translator::translate_call(const CallInst &call) {
  if (note_marker(call))
    return;
  const BuiltIn &function = callee(call);
  const StringRef name = function.name;
  const Type *type = call.getType();
  if (name == "fmuladd")
    return define(call, multiply_add(call));
  if (name == "__translate_sampler_initializer") {
    const std::string sampler = handles_[&call] = names_.fresh("sampler");
    result_.prologue +=
        fmt::format("  const sampler_t {} = {};\n", sampler,
                    sampler_flags(cast<ConstantInt>(call.getArgOperand(0))->getZExtValue()));
    return;
  }
  std::vector<Expression> arguments;
  for (unsigned i = 0;
       i < (call.getFunctionType()->isVarArg() ? call.arg_size() : function.parameters.size()); ++i)
    arguments.push_back(argument(call, i));
  const auto *flags = name == "mem_fence" ? dyn_cast<ConstantInt>(call.getArgOperand(0)) : nullptr;
  if (flags && flags->getZExtValue() & device_scope) {
    result_.declarations.emplace_back(device_fence);
    return act("", call_of("kb_device_fence", arguments, {}).text);
  }
  const std::string text = call_of(name, arguments, {}).text;
  if (type->isVoidTy() || call.use_empty())
    return act("", text);
  if (type->isTargetExtTy())
    return act(handles_[&call] = variable(&call, "event_t "), text);

  // The function's own result may have another sign or width, which an assignment converts.
  const bool is_id = name.starts_with("get_") && type->isIntegerTy(64);
  const CType kept = type_of(type, !function.is_result_unsigned && !is_id);
  if (type->isVectorTy() && !is_native(type))
    fail(fmt::format("OpenCL C's '{}' takes no vector of this length", function.name));
  Expression result(kept.lanes > 1 && kept.kind != CType::Float
                        ? fmt::format("as_{}({})", kept.name(), text)
                        : text,
                    kept);
  result.is_natural = is_id;
  if (!function.is_pure) {
    values_[&call] = {variable(&call, kept.name() + " "), kept};
    act(values_[&call].text, result.text);
  } else if (kept.kind == CType::Float) {
    define(call, result);
  } else {
    if (is_id)
      user_names_.try_emplace(&call, name.drop_front(4));
    result = assign(&call, result);
    values_[&call] = result;
  }
}

} // namespace kernelbind::printer
