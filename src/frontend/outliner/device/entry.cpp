#include "frontend/outliner/device/entry.hpp"

#include "frontend/outliner/identity/names.hpp"

#include <clang/Basic/SourceManager.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace kernelbind::outliner {
namespace {

constexpr unsigned private_space = 0, global_space = 1, local_space = 3;

struct ParameterType {
  llvm::Type *type;
  std::string spelling; ///< Empty for the printer to choose.
  const char *kind;
};

/// A type of OpenCL C with that size and alignment, which holds `type` if that is a number.
std::string spelling_of(clang::QualType type, std::uint64_t bytes) {
  if (type->isRealFloatingType() && (bytes == 4 || bytes == 8))
    return bytes == 4 ? "float" : "double";
  constexpr std::array names{"char", "short", "int", "long", "long2", "long4", "long8", "long16"};
  return std::string(type->isSignedIntegerOrEnumerationType() ? "" : "u") +
         names.at(std::min<std::size_t>(llvm::Log2_64(bytes), names.size() - 1));
}

llvm::Type *number_type(clang::QualType type, std::uint64_t bytes, llvm::LLVMContext &context) {
  const std::string spelling = spelling_of(type, bytes);
  return spelling == "float"    ? llvm::Type::getFloatTy(context)
         : spelling == "double" ? llvm::Type::getDoubleTy(context)
                                : llvm::Type::getIntNTy(context, bytes * 8);
}

/// A driver may align local memory only as the parameter's declared type asks.
std::string local_spelling(const Unit &unit, const Member &member) {
  const clang::QualType element = member.type->getPointeeType();
  const std::uint64_t alignment =
      element->isIncompleteType() ? 16 : unit.context().getTypeAlignInChars(element).getQuantity();
  return "local " + spelling_of(element, alignment) + " *";
}

ParameterType parameter_type(const Unit &unit, const Member &member, llvm::LLVMContext &context) {
  switch (member.kind) {
  case Member::Number:
    return {number_type(member.type, member.size, context), spelling_of(member.type, member.size),
            "value"};
  case Member::Bytes:
    return {llvm::PointerType::get(context, private_space), "", "value"};
  case Member::LocalMemory:
    return {llvm::PointerType::get(context, local_space), local_spelling(unit, member),
            "local_memory"};
  case Member::GlobalMemory:
    return {llvm::PointerType::get(context, global_space), "", "global_memory"};
  default:
    return {llvm::PointerType::get(context, global_space), "", "pointer"};
  }
}

/// So that the chain of calls to a problem starts at the user's kernel.
llvm::DILocation *locate(const Unit &unit, const KernelUse &kernel, llvm::Function &function) {
  llvm::Module &module = *function.getParent();
  const clang::PresumedLoc place = unit.sources().getPresumedLoc(kernel.function->getLocation());
  llvm::DIBuilder builder(module, false, *module.debug_compile_units_begin());
  llvm::DIFile *file = builder.createFile(place.getFilename(), "");
  llvm::DISubprogram *scope = builder.createFunction(
      file, function.getName(), "", file, place.getLine(),
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), place.getLine(),
      llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
  builder.finalizeSubprogram(scope);
  function.setSubprogram(scope);
  return llvm::DILocation::get(module.getContext(), place.getLine(), 0, scope);
}

/// The bytes from `done` to `end`, in which only arrays and classes without pointers are told
/// apart. The printer keeps one that is indexed at run time in memory, and so need not keep the
/// rest there.
std::vector<llvm::Type *> field_types(const Unit &unit, llvm::ArrayRef<Member> members,
                                      std::uint64_t done, std::uint64_t end, bool is_in_class,
                                      llvm::LLVMContext &context) {
  std::vector<llvm::Type *> fields;
  const auto fill_to = [&](std::uint64_t offset) {
    fields.insert(fields.end(), offset - done, llvm::Type::getInt8Ty(context));
  };
  for (const Member &member : members) {
    if (!is_in_class && member.class_end != 0 && member.class_begin >= done) {
      const auto own = llvm::ArrayRef(&member, members.end()).take_while([&](const Member &each) {
        return each.offset < member.class_end;
      });
      fill_to(member.class_begin);
      done = member.class_end;
      fields.push_back(llvm::StructType::create(
          context, field_types(unit, own, member.class_begin, done, true, context), "class", true));
    }
    if (member.array.isNull() || member.array_offset < done)
      continue;
    const clang::QualType element = unit.context().getBaseElementType(member.array);
    const std::uint64_t bytes = unit.context().getTypeSizeInChars(member.array).getQuantity(),
                        word = llvm::MinAlign(
                            bytes,
                            llvm::MinAlign(
                                unit.context().getTypeAlignInChars(element).getQuantity(), 8));
    fill_to(member.array_offset);
    fields.push_back(llvm::ArrayType::get(number_type(element, word, context), bytes / word));
    done = member.array_offset + bytes;
  }
  fill_to(end);
  return fields;
}

/// Takes the member's one or two parameters from `next`.
void store_member(const Unit &unit, const Member &member, llvm::Argument *&next,
                  llvm::AllocaInst &object, llvm::IRBuilder<> &builder) {
  llvm::Value *address =
      builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), &object, member.offset);
  const llvm::Align alignment = llvm::commonAlignment(object.getAlign(), member.offset);
  llvm::Argument *argument = next++;
  if (member.kind == Member::Bytes) {
    const std::uint64_t word =
        llvm::MinAlign(member.size, std::min<std::uint64_t>(member.alignment, 8));
    llvm::AttrBuilder attributes(builder.getContext());
    attributes.addByValAttr(llvm::ArrayType::get(builder.getIntNTy(word * 8), member.size / word));
    argument->addAttrs(attributes.addAlignmentAttr(word));
    builder.CreateMemCpy(address, alignment, argument, llvm::Align(word), member.size);
    return;
  }
  llvm::Value *value = argument;
  if (member.kind == Member::Pointer)
    value = builder.CreateGEP(builder.getInt8Ty(), value, next++);
  if (member.kind != Member::Number)
    value = builder.CreatePointerBitCastOrAddrSpaceCast(
        value, builder.getPtrTy(unit.context().getTargetAddressSpace(
                   member.type->getPointeeType().getAddressSpace())));
  builder.CreateAlignedStore(value, address, alignment);
}

} // namespace

Entry build_entry(const Unit &unit, const KernelUse &kernel, const std::string &name,
                  const std::vector<Member> &members, llvm::Function &run) {
  llvm::LLVMContext &context = run.getContext();
  llvm::IRBuilder<> builder(context);
  Entry entry;
  Names names("_");
  std::vector<llvm::Type *> types;
  const auto add = [&](const Member &member, const char *suffix, const ParameterType &type) {
    types.push_back(type.type);
    entry.kernel.parameters.push_back({names.claim(member.name + suffix), type.spelling});
    entry.sources.push_back({&member, type.kind});
  };
  for (const Member &member : members) {
    add(member, "", parameter_type(unit, member, context));
    if (member.kind == Member::Pointer)
      add(member, " offset", {builder.getInt64Ty(), "ulong", "pointer_offset"});
  }
  llvm::Function *function =
      llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), types, false),
                             llvm::Function::ExternalLinkage, name, run.getParent());
  function->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  function->setConvergent();
  builder.SetInsertPoint(llvm::BasicBlock::Create(context, "entry", function));
  builder.SetCurrentDebugLocation(locate(unit, kernel, *function));

  const auto info = unit.context().getTypeInfoInChars(kernel.object);
  llvm::AllocaInst *object = builder.CreateAlloca(
      llvm::StructType::get(
          context, field_types(unit, members, 0, info.Width.getQuantity(), false, context), true),
      nullptr, "captures");
  object->setAlignment(info.Align.getAsAlign());
  llvm::Argument *next = function->arg_begin();
  for (const Member &member : members)
    store_member(unit, member, next, *object, builder);
  builder.CreateCall(&run, builder.CreateAddrSpaceCast(object, run.getArg(0)->getType()))
      ->setCallingConv(run.getCallingConv());
  builder.CreateRetVoid();

  entry.kernel.function = function;
  entry.kernel.name = name;
  entry.kernel.drop_unused_parameters = true;
  return entry;
}

} // namespace kernelbind::outliner
