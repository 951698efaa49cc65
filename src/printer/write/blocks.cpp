#include "printer/write/translator.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

bool is_used_as_signed(const PHINode &phi) {
  return none_of(phi.users(), [](const User *user) {
    const auto *sum = dyn_cast<OverflowingBinaryOperator>(user);
    const auto *test = dyn_cast<ICmpInst>(user);
    return (sum && !sum->hasNoSignedWrap()) || (test && test->isUnsigned()) ||
           isa<ZExtInst, UIToFPInst, LShrOperator>(user);
  });
}

/// Whether a driver could fuse this product with a sum, though the IR forbids it.
bool must_be_rounded(const Instruction &product) {
  return product.getOpcode() == Instruction::FMul && any_of(product.users(), [&](const User *user) {
           const auto &next = *cast<Instruction>(user);
           return isa<PHINode, SelectInst, UnaryOperator>(next)
                      ? !product.hasAllowContract()
                      : (next.getOpcode() == Instruction::FAdd ||
                         next.getOpcode() == Instruction::FSub) &&
                            !(product.hasAllowContract() && next.hasAllowContract());
         });
}

/// The loop's own pragma, which Clang puts on the branch back to its start.
std::string unrolling_at(const Instruction &branch) {
  if (const MDNode *loop = branch.getMetadata(LLVMContext::MD_loop))
    for (const MDOperand &operand : drop_begin(loop->operands()))
      if (const auto *hint = dyn_cast<MDTuple>(operand); hint && hint->getNumOperands() > 0)
        if (const auto *key = dyn_cast<MDString>(hint->getOperand(0))) {
          const StringRef name = key->getString();
          if (name == "llvm.loop.unroll.count")
            return "unroll " +
                   std::to_string(
                       mdconst::extract<ConstantInt>(hint->getOperand(1))->getZExtValue());
          if (name == "llvm.loop.unroll.enable" || name == "llvm.loop.unroll.full")
            return "unroll";
          if (name == "llvm.loop.unroll.disable")
            return "unroll 1";
        }
  return {};
}

} // namespace

Translator::Translator(const Function &kernel, const Spaces &spaces, const UserNames &user_names,
                       ProgramScope &program, Faults &faults)
    : kernel_(kernel), layout_(kernel.getParent()->getDataLayout()), spaces_(spaces),
      program_(program), faults_(faults) {
  for (const auto &[named_value, name] : user_names)
    if (named_value && isa<Instruction>(*named_value))
      user_names_.try_emplace(named_value, name);
}

Translation Translator::run(std::vector<Declared> parameters, bool keeps_unused) && {
  keeps_unused_ = keeps_unused;
  current_ = &kernel_.front().front();
  for (const Declared &parameter : parameters)
    names_.take(parameter.name);
  for (const Argument &each : kernel_.args())
    declare(each, parameters[each.getArgNo()]);
  result_.parameters = std::move(parameters);
  survey();
  const ReversePostOrderTraversal<const Function *> blocks(&kernel_);
  for (const BasicBlock *block : blocks)
    for (const PHINode &phi : block->phis())
      declare(phi);
  for (const BasicBlock *block : blocks)
    translate(*block);
  return std::move(result_);
}

void Translator::survey() {
  for (const Instruction &instruction : instructions(kernel_)) {
    current_ = &instruction;
    is_contracted_ &= !must_be_rounded(instruction);
    if (const auto *call = dyn_cast<CallInst>(&instruction)) {
      if (note_marker(*call))
        continue;
      for (const Use &operand : call->args())
        if (operand->getType()->isPointerTy())
          access_types_[static_cast<unsigned>(space_of(operand))].insert({"any", "other"});
    } else if (isa<LoadInst, StoreInst>(instruction)) {
      const Type *type =
          (isa<LoadInst>(instruction) ? &instruction : instruction.getOperand(0))->getType();
      access_types_[static_cast<unsigned>(space_of(getLoadStorePointerOperand(&instruction)))]
          .insert(type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy() ? CType::of(type).name()
                                                                         : "long");
    }
  }
  if (!is_contracted_)
    result_.prologue.insert(0, "#pragma OPENCL FP_CONTRACT OFF\n");
}

void Translator::declare(const PHINode &phi) {
  current_ = &phi;
  if (phi.getType()->isPointerTy()) {
    const Pointee pointee = pointee_of_choice(phi);
    addresses_[&phi] = {{variable(&phi, pointer_type(pointee)), {}}, pointee};
  } else if (phi.getType()->isTargetExtTy()) {
    if (phi.getType()->getTargetExtName() != "spirv.Event")
      fail("a kernel cannot choose an image or a sampler at run time");
    handles_[&phi] = variable(&phi, "event_t ");
  } else {
    const CType type = type_of(phi.getType(), is_used_as_signed(phi));
    values_[&phi] = {variable(&phi, type.name() + " "), type};
  }
}

void Translator::translate(const BasicBlock &block) {
  code_ = &result_.body.blocks[&block];
  unassigned_reads_.clear();
  for (const Instruction &instruction : block) {
    current_ = &instruction;
    is_reading_ = false;
    if (instruction.isTerminator())
      add_edges(instruction);
    else if (!isa<PHINode>(instruction))
      translate(instruction);
  }
}

void Translator::add_edges(const Instruction &branch) {
  code_->unrolling = unrolling_at(branch);
  std::vector<Edge> edges;
  if (const auto *cases = dyn_cast<SwitchInst>(&branch)) {
    const Expression chosen = named(cases->getCondition());
    MapVector<const BasicBlock *, std::vector<std::string>> tests;
    for (const auto &each : cases->cases())
      if (each.getCaseSuccessor() != cases->getDefaultDest())
        tests[each.getCaseSuccessor()].push_back(comparison(CmpInst::ICMP_EQ,
                                                            each.getCaseValue()->getType(), chosen,
                                                            value(each.getCaseValue()))
                                                     .text);
    for (const auto &[target, equalities] : tests)
      edges.push_back({target, join(equalities, " || "), "!(" + join(equalities, " || ") + ")"});
    edges.push_back({cases->getDefaultDest()});
  } else if (isa<BranchInst>(branch)) {
    if (branch.getNumSuccessors() == 2 && branch.getSuccessor(0) != branch.getSuccessor(1)) {
      const Expression condition = value(branch.getOperand(0));
      edges.push_back({branch.getSuccessor(0), condition.text, negated(condition).text});
    }
    edges.push_back({branch.getSuccessor(branch.getNumSuccessors() - 1)});
  } else if (!isa<ReturnInst, UnreachableInst>(branch)) {
    fail(std::string("OpenCL C has nothing for the compiler's operation '") +
         branch.getOpcodeName() + "'");
  }
  if (edges.size() == 2) {
    edges[1].condition = edges[0].negation;
    edges[1].negation = edges[0].condition;
  }
  if (is_reading_)
    code_->branch = location_of(branch);
  for (Edge &edge : edges)
    edge.copies = copies(*branch.getParent(), *edge.target);
  code_->edges = std::move(edges);
}

/// Phis take their values all at once, so one that another still needs is set through a temporary.
Statements Translator::copies(const BasicBlock &from, const BasicBlock &to) {
  Statements all;
  for (const PHINode &phi : to.phis()) {
    const Value *incoming = phi.getIncomingValueForBlock(&from);
    is_reading_ = false;
    Statement copy;
    if (phi.getType()->isPointerTy()) {
      const Address own = address(&phi);
      copy = {.variable = own.base.text, .text = pointer(address(incoming), own.pointee).text};
    } else if (phi.getType()->isTargetExtTy()) {
      copy = {.variable = handles_[&phi], .text = handle(incoming)};
    } else {
      const Expression own = values_[&phi];
      copy = {.variable = own.text, .text = converted(value(incoming), own.type).text};
    }
    if (is_reading_)
      copy.location = location_of(*cast<Instruction>(incoming));
    if (copy.variable != copy.text)
      all.push_back(std::move(copy));
  }
  StringSet<> pending;
  for (const Statement &copy : all)
    pending.insert(copy.variable);
  const auto needs_other = [&](const Statement &copy, const StringSet<> &variables) {
    return any_of(words_of(copy.text), [&](StringRef word) {
      return word != copy.variable && variables.contains(word);
    });
  };
  // A loop's counter comes last, where it can start and step the loop.
  if (const auto *test = dyn_cast_or_null<ICmpInst>(to.getTerminator()->getPrevNode()))
    std::stable_partition(all.begin(), all.end(), [&](const Statement &copy) {
      return copy.variable != values_.lookup(test->getOperand(0)).text;
    });
  std::stable_partition(all.begin(), all.end(),
                        [&](const Statement &copy) { return needs_other(copy, pending); });
  Statements ordered;
  StringSet<> overwritten;
  for (Statement &copy : all) {
    if (needs_other(copy, overwritten)) {
      ordered.push_back(copy);
      copy.text = ordered.back().variable = variable(nullptr, result_.body.types[copy.variable]);
      copy.location = nullptr;
    }
    overwritten.insert(copy.variable);
  }
  append_range(ordered, all);
  return ordered;
}

void Translator::fail(std::string message) {
  faults_.push_back({location_of(*current_), std::move(message)});
}

} // namespace kernelbind::printer
