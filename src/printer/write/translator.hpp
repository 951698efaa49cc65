// Turns a lowered kernel's instructions into statements, block by block.
//
// A value that is used once, in its own block, becomes part of its user's expression. A pointer is
// kept as a base and an offset until it is used, which gives subscripts.
#pragma once

#include "printer/lower/built_ins.hpp"
#include "printer/lower/lower.hpp"
#include "printer/write/expression.hpp"
#include "printer/write/names.hpp"
#include "printer/write/statement.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include <array>
#include <map>
#include <set>

namespace kernelbind::printer {

/// What a module's kernels share.
struct ProgramScope {
  Names names;
  llvm::DenseMap<const llvm::GlobalVariable *, std::string> constants;
};

/// Its fields are as those of the printer's Parameter.
struct Declared {
  std::string name, type;
};

struct Translation {
  Body body;
  std::vector<Declared> parameters;      ///< All have their types.
  std::vector<std::string> declarations; ///< For the program's scope. Some may be there twice.
  std::string prologue;                  ///< Pragmas and arrays, for the start of the body.
  std::optional<std::array<std::uint64_t, 3>> group_size;
  bool needs_double = false, needs_half = false, loads_pointers = false;
  std::set<std::string> extensions;
};

class Translator {
public:
  Translator(const llvm::Function &kernel, const Spaces &spaces, const UserNames &user_names,
             ProgramScope &program, Faults &faults);

  Translation run(std::vector<Declared> parameters, bool keeps_unused) &&;

private:
  /// What a pointer variable or an array is declared to point to.
  struct Pointee {
    Space space = Space::Global;
    CType type;
    bool is_const = false;
    /// The memory was declared with this type. Any other access must say that it may alias.
    bool is_declared = false;
    bool operator==(const Pointee &) const = default;
  };
  struct Term {
    Expression index;
    std::int64_t stride; ///< In bytes.
  };
  struct Address {
    Expression base;
    Pointee pointee;
    std::vector<Term> terms = {};
    std::int64_t offset = 0;
    /// Of an array that keeps its dimensions: the stride of each but the last.
    std::vector<std::int64_t> row_strides = {};
    bool is_null = false;
  };
  /// An address, and what is there.
  struct Split {
    Expression pointer;
    std::string element;
  };
  struct Partition {
    std::uint64_t kind, factor, dimension;
    bool operator==(const Partition &) const = default;
  };

  // blocks.cpp
  void survey();
  void translate(const llvm::BasicBlock &block);
  void add_edges(const llvm::Instruction &branch);
  Statements copies(const llvm::BasicBlock &from, const llvm::BasicBlock &to);
  void declare(const llvm::PHINode &phi);
  void fail(std::string message);

  // values.cpp
  CType type_of(const llvm::Type *type, bool is_signed = true);
  std::string variable(const llvm::Value *held, std::string type);
  /// Adds a statement that may write memory.
  void act(std::string target, std::string text);
  Expression assign(const llvm::Value *held, const Expression &expression);
  void define(const llvm::Instruction &instruction, Expression expression);
  bool stays_in_user(const llvm::Instruction &instruction) const;
  Expression value(const llvm::Value *operand);
  /// As value(), but with nothing in it that reads memory, so it may be evaluated later or never.
  Expression settled(const llvm::Value *operand);
  /// As value(), but simple.
  Expression named(const llvm::Value *operand);

  // instructions.cpp
  void translate(const llvm::Instruction &instruction);
  Expression compute(const llvm::Instruction &instruction);
  Expression by_lanes(const llvm::Instruction &instruction,
                      llvm::function_ref<Expression(llvm::ArrayRef<Expression>)> operation,
                      bool is_whole);
  Expression select(const llvm::SelectInst &instruction);
  Expression bit_cast(const llvm::Instruction &instruction);
  Expression rearrange(const llvm::Instruction &instruction);

  // addresses.cpp
  Space space_of(const llvm::Value *place) const;
  std::string element_name(const Pointee &pointee);
  std::string pointer_type(const Pointee &pointee);
  Pointee pointee_of_choice(const llvm::Instruction &start);
  Address address(const llvm::Value *place);
  Address moved(const llvm::GetElementPtrInst &step);
  void define_pointer(const llvm::Instruction &instruction, const Pointee &pointee,
                      std::string text);
  Split split(const Address &place, const Pointee &wanted);
  std::optional<std::string> subscripts(const Address &place) const;
  Expression pointer(const Address &place, const Pointee &wanted);
  Expression accessed(const llvm::Instruction &access, CType type);
  Expression compare_pointers(const llvm::ICmpInst &test);
  void translate_pointer(const llvm::Instruction &instruction);

  // objects.cpp
  void declare(const llvm::Argument &given, Declared &parameter);
  std::string block_type(const llvm::Argument &block);
  Address declare_array(const llvm::Value &object, llvm::Type *type, llvm::Align alignment);
  std::string partition_attributes(const llvm::Value &object, Space space, std::size_t dimensions);

  // calls.cpp
  const BuiltIn &callee(const llvm::CallInst &call);
  bool note_marker(const llvm::CallInst &call);
  void translate_call(const llvm::CallInst &call);
  Expression multiply_add(const llvm::CallInst &call);
  std::string handle(const llvm::Value *operand) const;
  void translate_handle(const llvm::Instruction &instruction);
  Expression argument(const llvm::CallInst &call, unsigned index);
  std::string fence_flags(const llvm::Value *flags);

  const llvm::Function &kernel_;
  const llvm::DataLayout &layout_;
  const Spaces &spaces_;
  ProgramScope &program_;
  Faults &faults_;
  Translation result_;
  Names names_;
  llvm::DenseMap<const llvm::Value *, std::string> user_names_;
  llvm::DenseMap<const llvm::Value *, Expression> values_;
  llvm::DenseMap<const llvm::Value *, Address> addresses_;
  llvm::DenseMap<const llvm::Value *, Pointee> choices_;
  /// Images, samplers and events, which are only passed on.
  llvm::DenseMap<const llvm::Value *, std::string> handles_;
  llvm::DenseMap<const llvm::Value *, std::vector<Partition>> partitions_;
  std::map<const llvm::Function *, BuiltIn> callees_;
  /// Values that read memory and wait for their user, so must be assigned before the next write.
  llvm::DenseSet<const llvm::Value *> unassigned_reads_;
  std::vector<const llvm::Value *> reads_in_order_;
  /// For each space, the types with which it is accessed. With one, nothing can be type-punned.
  std::array<std::set<std::string>, 4> access_types_;
  /// The scalar types, but for bytes, to which global parameters are declared to point.
  std::set<std::string> parameter_types_;
  /// Whether the driver may fuse each product and sum, or none but those that ask for it.
  bool is_contracted_ = true;
  bool keeps_unused_ = true;
  const llvm::Instruction *current_ = nullptr;
  BlockCode *code_ = nullptr;
  bool is_reading_ = false; ///< The current instruction's expression reads memory.
};

const char *space_name(Space space);

} // namespace kernelbind::printer
