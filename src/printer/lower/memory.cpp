#include "printer/lower/lower.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

/// A copy of more pieces than this becomes a loop.
constexpr std::uint64_t most_pieces = 16;

Value *at_byte(IRBuilder<> &builder, Value *pointer, std::uint64_t offset) {
  return offset ? builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), pointer, offset)
                : pointer;
}

/// Does a memcpy, memmove or memset in pieces that are as large as its alignment allows.
class BlockOperation {
public:
  explicit BlockOperation(MemIntrinsic &call)
      : call_(call), copy_(dyn_cast<MemTransferInst>(&call)), builder_(&call) {
    unit_ = std::min(alignment_of(0), copy_ ? std::min(alignment_of(1), Align(16)) : Align(8));
  }

  void expand() {
    Value *length = builder_.CreateZExt(call_.getLength(), builder_.getInt64Ty());
    const auto *known = dyn_cast<ConstantInt>(length);
    if (known && known->getZExtValue() <= most_pieces * unit_.value()) {
      in_turn(0, known->getZExtValue());
    } else if (known && !isa<MemMoveInst>(call_)) {
      in_turn(alignDown(known->getZExtValue(), unit_.value()), known->getZExtValue());
      loop(builder_.CreateLShr(length, Log2(unit_)));
    } else {
      const unsigned zeros =
          computeKnownBits(length, call_.getModule()->getDataLayout()).countMinTrailingZeros();
      unit_ = Align(1ull << std::min(zeros, Log2(unit_)));
      loop(unit_ == 1 ? length : builder_.CreateLShr(length, Log2(unit_)));
    }
    call_.eraseFromParent();
  }

private:
  /// A call through `void *` promises nothing, but its variable may.
  Align alignment_of(unsigned argument) const {
    const DataLayout &layout = call_.getModule()->getDataLayout();
    APInt offset(64, 0);
    const Value *base =
        call_.getArgOperand(argument)->stripAndAccumulateConstantOffsets(layout, offset, true);
    return std::max(call_.getParamAlign(argument).valueOrOne(),
                    commonAlignment(base->getPointerAlignment(layout), offset.getZExtValue()));
  }

  /// `index` counts pieces of `size`.
  Value *read(Align size, Value *index) {
    Type *type = size == 16 ? static_cast<Type *>(FixedVectorType::get(builder_.getInt32Ty(), 4))
                            : builder_.getIntNTy(8 * size.value());
    if (copy_)
      return builder_.CreateAlignedLoad(
          type, builder_.CreateInBoundsGEP(type, copy_->getRawSource(), index), size,
          call_.isVolatile());
    return builder_.CreateMul(
        builder_.CreateZExt(call_.getArgOperand(1), type),
        ConstantInt::get(type, APInt::getSplat(type->getIntegerBitWidth(), APInt(8, 1))));
  }

  void write(Align size, Value *index, Value *piece) {
    builder_.CreateAlignedStore(
        piece, builder_.CreateInBoundsGEP(piece->getType(), call_.getRawDest(), index), size,
        call_.isVolatile());
  }

  /// All is read before any is written, as the two sides may overlap.
  void in_turn(std::uint64_t begin, std::uint64_t end) {
    SmallVector<std::tuple<Align, Value *, Value *>, most_pieces> pieces;
    while (begin < end) {
      const Align size = std::min(unit_, Align(bit_floor(end - begin)));
      Value *index = builder_.getInt64(begin / size.value());
      pieces.emplace_back(size, index, read(size, index));
      begin += size.value();
    }
    for (const auto &[size, index, piece] : pieces)
      write(size, index, piece);
  }

  void loop(Value *count) {
    Type *index_type = count->getType();
    Value *is_backward = nullptr;
    if (isa<MemMoveInst>(call_)) {
      Value *source = builder_.CreatePtrToInt(copy_->getRawSource(), index_type);
      is_backward =
          builder_.CreateICmpULT(source, builder_.CreatePtrToInt(call_.getRawDest(), index_type));
    }
    BasicBlock *before = call_.getParent(), *after = before->splitBasicBlock(&call_);
    BasicBlock *test = BasicBlock::Create(call_.getContext(), "", before->getParent(), after);
    BasicBlock *body = BasicBlock::Create(call_.getContext(), "", before->getParent(), after);
    before->getTerminator()->setSuccessor(0, test);
    builder_.SetInsertPoint(test);
    PHINode *done = builder_.CreatePHI(index_type, 2);
    builder_.CreateCondBr(builder_.CreateICmpSLT(done, count), body, after);
    builder_.SetInsertPoint(body);
    Value *next = builder_.CreateNSWAdd(done, builder_.getInt64(1)), *index = done;
    if (is_backward)
      index = builder_.CreateSelect(is_backward, builder_.CreateNSWSub(count, next), done);
    write(unit_, index, read(unit_, index));
    builder_.CreateBr(test);
    done->addIncoming(builder_.getInt64(0), before);
    done->addIncoming(next, body);
  }

  MemIntrinsic &call_;
  MemTransferInst *copy_;
  IRBuilder<> builder_;
  Align unit_;
};

/// Does a load or store in parts that OpenCL C can access. Devices are little-endian.
class Access {
public:
  explicit Access(Instruction &whole)
      : whole_(whole), builder_(&whole), layout_(whole.getModule()->getDataLayout()) {}

  void expand() {
    Type *type = getLoadStoreType(&whole_);
    const Type *scalar = type->getScalarType();
    if (whole_.isAtomic() || is_direct(type, 0) ||
        (type->isVectorTy() && bits(type->getScalarType()) % 8) ||
        scalar->getScalarSizeInBits() > 64 || scalar->isAggregateType() || scalar->isTargetExtTy())
      return;
    if (isa<LoadInst>(whole_))
      whole_.replaceAllUsesWith(load(type, 0));
    else
      store(whole_.getOperand(0), 0);
    whole_.eraseFromParent();
  }

private:
  unsigned bits(Type *type) const { return layout_.getTypeSizeInBits(type).getFixedValue(); }
  Align alignment(std::uint64_t offset) const {
    return commonAlignment(getLoadStoreAlignment(&whole_), offset);
  }
  Value *address(std::uint64_t offset) {
    return at_byte(builder_, getLoadStorePointerOperand(&whole_), offset);
  }

  bool is_direct(Type *type, std::uint64_t offset) const {
    const auto *vector = dyn_cast<FixedVectorType>(type);
    return isPowerOf2_32(bits(type)) && bits(type) >= 8 && alignment(offset) >= bits(type) / 8 &&
           (!vector || (vector->getNumElements() > 1 && vector->getNumElements() <= 16));
  }

  /// Calls `visit(type, byte)` for each integer piece of a number.
  template <class Visit>
  void for_pieces(Type *type, std::uint64_t offset, Visit visit) {
    const std::uint64_t bytes = divideCeil(bits(type), 8);
    for (std::uint64_t done = 0, size = 0; done < bytes; done += size) {
      size =
          std::min<std::uint64_t>({bit_floor(bytes - done), alignment(offset + done).value(), 8});
      visit(builder_.getIntNTy(8 * size), done);
    }
  }

  Type *whole_bytes(Type *type) { return builder_.getIntNTy(alignTo(bits(type), 8)); }

  Value *load(Type *type, std::uint64_t offset) {
    if (is_direct(type, offset))
      return builder_.CreateAlignedLoad(type, address(offset), alignment(offset),
                                        whole_.isVolatile());
    if (auto *vector = dyn_cast<FixedVectorType>(type)) {
      Value *result = PoisonValue::get(type);
      for (unsigned i = 0; i < vector->getNumElements(); ++i) {
        Type *lane = vector->getElementType();
        result = builder_.CreateInsertElement(result, load(lane, offset + i * bits(lane) / 8), i);
      }
      return result;
    }
    Value *result = nullptr;
    for_pieces(type, offset, [&](Type *piece, std::uint64_t byte) {
      Value *part = builder_.CreateZExt(load(piece, offset + byte), whole_bytes(type));
      result = result ? builder_.CreateOr(result, builder_.CreateShl(part, 8 * byte)) : part;
    });
    return builder_.CreateBitOrPointerCast(
        builder_.CreateTrunc(result, builder_.getIntNTy(bits(type))), type);
  }

  void store(Value *value, std::uint64_t offset) {
    Type *type = value->getType();
    if (is_direct(type, offset)) {
      builder_.CreateAlignedStore(value, address(offset), alignment(offset), whole_.isVolatile());
    } else if (auto *vector = dyn_cast<FixedVectorType>(type)) {
      for (unsigned i = 0; i < vector->getNumElements(); ++i)
        store(builder_.CreateExtractElement(value, i),
              offset + i * bits(vector->getElementType()) / 8);
    } else {
      value = builder_.CreateZExt(
          builder_.CreateBitOrPointerCast(value, builder_.getIntNTy(bits(type))),
          whole_bytes(type));
      for_pieces(type, offset, [&](Type *piece, std::uint64_t byte) {
        store(builder_.CreateTrunc(byte ? builder_.CreateLShr(value, 8 * byte) : value, piece),
              offset + byte);
      });
    }
  }

  Instruction &whole_;
  IRBuilder<> builder_;
  const DataLayout &layout_;
};

} // namespace

void bypass_casts(Function &kernel) {
  for (Instruction &instruction : instructions(kernel))
    if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      Value *source = load->getPointerOperand()->stripPointerCasts();
      if (source != load->getPointerOperand() && isa<SelectInst, PHINode>(source))
        load->setOperand(0, source);
    }
}

void expand_copies(Function &kernel) {
  std::vector<MemIntrinsic *> calls;
  for (Instruction &instruction : instructions(kernel))
    if (isa<MemTransferInst, MemSetInst>(instruction))
      calls.push_back(cast<MemIntrinsic>(&instruction));
  // From the end, so that splitting a block moves little.
  for (MemIntrinsic *call : reverse(calls))
    BlockOperation(*call).expand();
}

void expand_accesses(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel)))
    if (isa<LoadInst, StoreInst>(instruction))
      Access(instruction).expand();
}

} // namespace kernelbind::printer
