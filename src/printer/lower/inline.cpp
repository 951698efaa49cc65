#include "printer/lower/built_ins.hpp"
#include "printer/lower/lower.hpp"

#include <fmt/format.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

constexpr std::size_t most_instructions = 1'000'000;
/// LLVM turns variables into values in time that grows as their number times that of the branches.
constexpr std::ptrdiff_t most_branches = 10'000;
constexpr const char *name_mark = "kb.name";

/// The C interface spares us LLVM's slowest header.
void run_passes(Module &module, const char *passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  cantFail(unwrap(LLVMRunPasses(wrap(&module), passes, nullptr, options)));
  LLVMDisposePassBuilderOptions(options);
}

void prune(Module &module, ArrayRef<Function *> kernels) {
  for (GlobalVariable &variable : make_early_inc_range(module.globals()))
    if (variable.hasAppendingLinkage())
      variable.eraseFromParent();
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (GlobalObject &object : module.global_objects())
    if (!object.isDeclaration()) {
      object.setComdat(nullptr);
      object.setLinkage(GlobalValue::InternalLinkage);
    }
  for (Function *kernel : kernels)
    kernel->setLinkage(GlobalValue::ExternalLinkage);
  run_passes(module, "globaldce");
}

/// Nothing is ever thrown on a device, as a `throw` is refused.
void remove_handlers(Function &function) {
  for (BasicBlock &block : function)
    if (auto *invoke = dyn_cast<InvokeInst>(block.getTerminator()))
      changeToCall(invoke);
  removeUnreachableBlocks(function);
  function.setPersonalityFn(nullptr);
}

void remove_hints(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
    case Intrinsic::annotation:
    case Intrinsic::ptr_annotation:
    case Intrinsic::launder_invariant_group:
    case Intrinsic::strip_invariant_group:
      call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
      break;
    case Intrinsic::assume:
    case Intrinsic::dbg_declare:
    case Intrinsic::dbg_label:
    case Intrinsic::dbg_value:
    case Intrinsic::experimental_noalias_scope_decl:
    case Intrinsic::invariant_end:
    case Intrinsic::invariant_start:
    case Intrinsic::lifetime_end:
    case Intrinsic::lifetime_start:
    case Intrinsic::prefetch:
    case Intrinsic::var_annotation:
      if (!call->use_empty())
        call->replaceAllUsesWith(PoisonValue::get(call->getType()));
      call->eraseFromParent();
      break;
    default:
      break;
    }
  }
}

/// A call that stands for its argument carries a variable's name through SROA and inlining.
void mark_names(Function &function) {
  LLVMContext &context = function.getContext();
  for (Instruction &instruction : instructions(function)) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    if (!store)
      continue;
    Value *value = store->getValueOperand();
    const auto *variable = dyn_cast<AllocaInst>(store->getPointerOperand()->stripPointerCasts());
    if (!variable || !isa<Instruction>(value) || !variable->hasName() ||
        !(value->getType()->isIntOrIntVectorTy() || value->getType()->isFPOrFPVectorTy()) ||
        variable->getName().contains('.') || variable->getName() == "retval")
      continue;
    const FunctionCallee identity =
        function.getParent()->getOrInsertFunction(name_mark, value->getType(), value->getType());
    Instruction *mark = IRBuilder<>(store).CreateCall(identity, value);
    mark->setMetadata(name_mark, MDNode::get(context, MDString::get(context, variable->getName())));
    store->setOperand(0, mark);
  }
}

void collect_names(Function &kernel, UserNames &names) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel)))
    if (const MDNode *mark = instruction.getMetadata(name_mark)) {
      names.emplace_back(instruction.getOperand(0),
                         cast<MDString>(mark->getOperand(0))->getString().str());
      instruction.replaceAllUsesWith(instruction.getOperand(0));
      instruction.eraseFromParent();
    }
}

bool can_inline(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  return call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration() &&
         !call->getCalledFunction()->isVarArg() && !call->hasFnAttr("kb-recursive");
}

/// Inlining moves the rest of the call's block, which would take quadratic time in a long one.
void end_blocks_at_calls(Function &function) {
  SmallVector<Instruction *> calls;
  for (Instruction &instruction : instructions(function))
    if (can_inline(instruction) && !instruction.getNextNode()->isTerminator())
      calls.push_back(&instruction);
  for (Instruction *call : reverse(calls))
    call->getParent()->splitBasicBlock(call->getNextNode());
}

/// Clang takes each call in device code to be convergent, which would keep equal ones apart.
void describe_effects(Function &function) {
  const std::optional<BuiltIn> known = built_in(function);
  if (!known || function.isIntrinsic())
    return;
  const auto describe = [&](auto &subject) {
    subject.removeFnAttr(Attribute::Memory);
    subject.addFnAttr(Attribute::NoUnwind);
    if (known->is_pure) {
      subject.removeFnAttr(Attribute::Convergent);
      subject.setDoesNotAccessMemory();
      subject.addFnAttr(Attribute::WillReturn);
    } else {
      subject.addFnAttr(Attribute::Convergent);
    }
  };
  describe(function);
  for (User *user : function.users())
    if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == &function)
      describe(*call);
}

} // namespace

void prepare(Module &module, ArrayRef<Function *> kernels,
             function_ref<bool(const Function &)> is_users) {
  prune(module, kernels);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.removeFnAttr(Attribute::OptimizeNone);
    remove_handlers(function);
    remove_hints(function);
    if (is_users(function))
      mark_names(function);
  }
  for (Function &function : module)
    describe_effects(function);
  run_passes(module, "function(lower-expect,sroa)");
  for (Function &function : module) {
    unroll_array_loops(function);
    end_blocks_at_calls(function);
  }
}

bool inline_calls(Function &kernel, UserNames &names, Faults &faults) {
  struct Caller {
    const Function *function;
    int parent;
  };
  std::vector<Caller> callers{{&kernel, -1}};
  std::vector<std::pair<CallBase *, int>> pending;
  for (Instruction &instruction : instructions(kernel))
    if (auto *call = dyn_cast<CallInst>(&instruction)) {
      call->setCalledOperand(call->getCalledOperand()->stripPointerCasts());
      if (can_inline(*call))
        pending.emplace_back(call, 0);
    }

  const auto refuse = [&](const Instruction &place, auto limit, const char *things) {
    faults.push_back({location_of(place),
                      fmt::format("with its calls inlined, the kernel has more than the limit of "
                                  "{} {}",
                                  limit, things)});
    // With no body at all, it would be removed from the module.
    kernel.deleteBody();
    IRBuilder<>(BasicBlock::Create(kernel.getContext(), "", &kernel)).CreateRetVoid();
    return false;
  };
  for (std::size_t size = 0; !pending.empty();) {
    const auto [call, caller] = pending.back();
    pending.pop_back();
    const Function *callee = call->getCalledFunction();
    int same = caller;
    while (same >= 0 && callers[same].function != callee)
      same = callers[same].parent;
    if (same >= 0) {
      // It is no fault yet, as it may be in a branch that is never taken.
      call->addFnAttr(Attribute::get(kernel.getContext(), "kb-recursive"));
      continue;
    }
    if (size += callee->getInstructionCount(); size > most_instructions)
      return refuse(*call, most_instructions, "instructions");
    InlineFunctionInfo inlined;
    if (!InlineFunction(*call, inlined, false, nullptr, false).isSuccess())
      continue;
    callers.push_back({callee, caller});
    for (CallBase *inner : inlined.InlinedCallSites)
      if (can_inline(*inner))
        pending.emplace_back(inner, static_cast<int>(callers.size() - 1));
  }
  std::ptrdiff_t branches = 0;
  for (const BasicBlock &block : kernel)
    if (const Instruction &end = *block.getTerminator(); end.getNumSuccessors() > 1 &&
                                                         !isa<Constant>(end.getOperand(0)) &&
                                                         ++branches > most_branches)
      return refuse(end, most_branches, "branches");
  remove_hints(kernel);
  collect_names(kernel, names);
  return callers.size() > 1;
}

void simplify(Module &module) {
  run_passes(module, "globaldce,function(simplifycfg,sroa,lower-constant-intrinsics,instsimplify,"
                     "simplifycfg,sroa,instsimplify,simplifycfg,adce)");
}

void merge_equal_values(Module &module) { run_passes(module, "function(early-cse)"); }

} // namespace kernelbind::printer
