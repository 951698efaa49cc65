// Expressions of OpenCL C, and LLVM's arithmetic said with them.
//
// An integer whose width OpenCL C lacks is kept in a uint or ulong, with zeros above. A vector
// whose length it lacks is kept in a longer one, and one of truth values has a uchar for each.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstrTypes.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace kernelbind::printer {

struct CType {
  enum Kind { Bool, Signed, Unsigned, Float, Pointer, Event };
  Kind kind = Unsigned;
  unsigned bits = 8;
  unsigned lanes = 1;

  static CType of(const llvm::Type *type, bool is_signed = true);
  /// For the name of a scalar or vector type.
  static std::optional<CType> named(llvm::StringRef name);

  std::string name() const;
  unsigned bytes() const { return bits / 8 * (lanes == 3 ? 4 : lanes); }
  CType scalar() const { return {kind, bits, 1}; }
  CType with_sign(bool is_signed) const;
  bool operator==(const CType &) const = default;
};

/// From the tightest.
enum class Binding { Postfix, Unary, Product, Sum, Bits, Comparison, Logic, Choice };

struct Expression {
  Expression() = default;
  Expression(std::string spelling, CType its_type, Binding its_binding = Binding::Postfix)
      : text(std::move(spelling)), type(its_type), binding(its_binding) {}

  /// In parentheses, if it binds more loosely.
  std::string within(Binding loosest) const;
  /// Whether it can be written several times at no cost.
  bool is_simple() const;

  std::string text;
  CType type;
  Binding binding = Binding::Postfix;
  std::optional<std::int64_t> number; ///< Of an integer literal.
  std::string negation;               ///< Of a comparison, if there is a better one than with `!`.
  std::shared_ptr<const Expression> uncast; ///< Of a cast between integers: its operand.
  std::string narrow;                       ///< The same number, before it was widened.
  std::vector<Expression> lanes;            ///< Of a vector that was made from simple ones.
  bool is_natural = false;                  ///< It is not negative, even as a signed number.
};

Expression integer(std::int64_t number, CType type);
/// For a number or a vector of them. What is undefined becomes zero.
Expression literal(const llvm::Constant &constant);
Expression infix(const Expression &a, llvm::StringRef operation, const Expression &b,
                 Binding binding, CType type);
Expression call_of(llvm::StringRef function, llvm::ArrayRef<Expression> arguments, CType type);
Expression negated(const Expression &condition);
Expression choice(const Expression &condition, const Expression &a, const Expression &b);
/// Keeps the value, as far as the type can hold it.
Expression converted(const Expression &value, CType type);
/// Keeps the bits.
Expression reinterpreted(const Expression &value, CType type);

/// `vector` must be simple. A scalar is its own lanes.
Expression lane_of(const Expression &vector, unsigned lane, const llvm::Type *type);
Expression vector_of(std::vector<Expression> lanes, const llvm::Type *type);

/// Whether OpenCL C has the type as it is, so that whole vectors can be worked on.
bool is_native(const llvm::Type *type);

/// An integer of LLVM's `type`, with its bits read as signed or unsigned.
Expression with_sign(const Expression &value, const llvm::Type *type, bool is_signed);

/// These take scalars, or vectors of a native type. `type` is that of the operands.
Expression arithmetic(const llvm::BinaryOperator &operation, const Expression &a,
                      const Expression &b);
Expression comparison(llvm::CmpInst::Predicate predicate, const llvm::Type *type,
                      const Expression &a, const Expression &b);
Expression conversion(llvm::Instruction::CastOps operation, const Expression &value,
                      const llvm::Type *from, const llvm::Type *to);

} // namespace kernelbind::printer
