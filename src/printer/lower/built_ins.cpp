#include "printer/lower/built_ins.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>

#include <cstdlib>
#include <memory>

namespace kernelbind::printer {
namespace {

using namespace llvm;

/// OpenCL C's name for a function of <math.h>, or for the intrinsic of the same meaning.
StringRef math_name(StringRef name) {
  static constexpr StringLiteral same[] = {
      "acos",      "acosh", "asin",      "asinh",  "atan",  "atan2", "atanh", "cbrt",  "ceil",
      "copysign",  "cos",   "cosh",      "erf",    "erfc",  "exp",   "exp10", "exp2",  "expm1",
      "fabs",      "fdim",  "floor",     "fma",    "fmax",  "fmin",  "fmod",  "frexp", "hypot",
      "ilogb",     "ldexp", "lgamma",    "log",    "log10", "log1p", "log2",  "logb",  "modf",
      "nextafter", "pow",   "remainder", "remquo", "rint",  "round", "sin",   "sinh",  "sqrt",
      "tan",       "tanh",  "tgamma",    "trunc"};
  static constexpr std::pair<StringLiteral, StringLiteral> renamed[] = {
      {"llrint", "rint"},  {"llround", "round"}, {"lrint", "rint"},     {"lround", "round"},
      {"maxnum", "fmax"},  {"minnum", "fmin"},   {"nearbyint", "rint"}, {"powi", "pown"},
      {"scalbn", "ldexp"}, {"roundeven", "rint"}};
  for (const auto &[from, to] : renamed)
    if (name == from)
      return to;
  return is_contained(same, name) ? name : StringRef();
}

BuiltIn uniform(StringRef name, std::size_t operands, bool is_unsigned) {
  return {name.str(), std::vector<BuiltIn::Operand>(operands, {is_unsigned, {}}), is_unsigned,
          true};
}

std::optional<BuiltIn> from_intrinsic(const Function &function) {
  const StringRef name = Intrinsic::getBaseName(function.getIntrinsicID()).drop_front(5);
  if (const StringRef math = math_name(name); !math.empty())
    return uniform(math, function.arg_size(), false);
  if (name == "fmuladd")
    return uniform(name, 3, false);
  if (!is_contained({8u, 16u, 32u, 64u}, function.getReturnType()->getScalarSizeInBits()))
    return std::nullopt;
  if (name == "abs" || name == "ctlz" || name == "ctpop")
    return uniform(name == "abs" ? "abs" : name == "ctlz" ? "clz" : "popcount", 1, name != "abs");
  const StringRef binary = StringSwitch<StringRef>(name.drop_front())
                               .Case("min", "min")
                               .Case("max", "max")
                               .Case("add.sat", "add_sat")
                               .Case("sub.sat", "sub_sat")
                               .Default({});
  if (binary.empty())
    return std::nullopt;
  return uniform(binary, 2, name.front() == 'u');
}

std::optional<BuiltIn> from_c_library(const Function &function) {
  const StringRef name = function.getName();
  if (function.arg_empty())
    return std::nullopt;
  const Type *first = function.getArg(0)->getType();
  if (first->isIntegerTy() && (name == "abs" || name == "labs" || name == "llabs"))
    return uniform("abs", 1, false);
  const StringRef math = first->isDoubleTy()                         ? math_name(name)
                         : first->isFloatTy() && name.ends_with("f") ? math_name(name.drop_back())
                                                                     : StringRef();
  if (math.empty())
    return std::nullopt;
  BuiltIn result = uniform(math, function.arg_size(), false);
  if (function.getArg(function.arg_size() - 1)->getType()->isPointerTy()) {
    result.parameters.back().pointee = math != "modf"       ? "int"
                                       : first->isFloatTy() ? "float"
                                                            : "double";
    result.is_pure = false;
  }
  return result;
}

/// Reads a demangled type, such as `unsigned int vector[4] const AS1*`.
BuiltIn::Operand operand_from(StringRef type) {
  BuiltIn::Operand operand{type.contains("unsigned") || type.contains("bool"), {}};
  if (!type.contains('*') && !type.contains('&'))
    return operand;
  const StringRef scalar = type.contains("_Float16") ? StringRef("half") : [&] {
    for (const StringRef name : {"char", "short", "long", "int", "half", "float", "double"})
      if (type.contains(name))
        return name;
    return StringRef("void");
  }();
  operand.pointee =
      fmt::format("{}{}{}{}{}", type.contains("const") ? "const " : "",
                  type.contains("volatile") ? "volatile " : "", operand.is_unsigned ? "u" : "",
                  scalar.str(), type.split("vector[").second.split(']').first.str());
  return operand;
}

std::string owned(char *text) {
  const std::unique_ptr<char, void (*)(void *)> holder(text, std::free);
  return text ? text : "";
}

std::optional<BuiltIn> from_mangled(const Function &function) {
  const std::string mangled = function.getName().str();
  const bool is_opencl = function.hasFnAttribute(opencl_attribute);
  BuiltIn result;
  if (ItaniumPartialDemangler parts;
      !parts.partialDemangle(mangled.c_str()) && parts.isFunction()) {
    const std::string scope = owned(parts.getFunctionDeclContextName(nullptr, nullptr));
    if (scope != "kb_opencl" && !(is_opencl && scope.empty()))
      return std::nullopt;
    result.name = owned(parts.getFunctionBaseName(nullptr, nullptr));
    result.is_result_unsigned =
        operand_from(owned(parts.getFunctionReturnType(nullptr, nullptr))).is_unsigned;
    const std::string parameters = owned(parts.getFunctionParameters(nullptr, nullptr));
    for (const StringRef type : split(parameters, ','))
      result.parameters.push_back(operand_from(type));
  } else if (is_opencl && (mangled == "printf" || mangled == "__translate_sampler_initializer")) {
    result.name = mangled;
  }
  const StringRef name = result.name;
  if (name.empty() || name.starts_with("operator"))
    return std::nullopt;
  result.parameters.resize(function.arg_size());
  result.is_pure =
      !function.getReturnType()->isVoidTy() &&
      (name.starts_with("get_") || name.starts_with("__translate") ||
       (!name.contains("group") && all_of(function.args(), [](const Argument &argument) {
         return argument.getType()->isIntOrIntVectorTy() || argument.getType()->isFPOrFPVectorTy();
       })));
  return result;
}

} // namespace

std::optional<BuiltIn> built_in(const Function &function) {
  if (!function.isDeclaration())
    return std::nullopt;
  if (function.getIntrinsicID() != Intrinsic::not_intrinsic)
    return from_intrinsic(function);
  if (StringRef name = function.getName(); name.consume_front("kb."))
    return uniform(name.split('.').first, function.arg_size(), name.contains(".u"));
  if (auto result = from_c_library(function))
    return result;
  return from_mangled(function);
}

FunctionCallee declare_built_in(Module &module, StringRef name, Type *type, unsigned operands,
                                bool is_unsigned) {
  return module.getOrInsertFunction(
      fmt::format("kb.{}.{}{}", name.str(), is_unsigned ? 'u' : 's', type->getScalarSizeInBits()),
      FunctionType::get(type, SmallVector<Type *>(operands, type), false));
}

} // namespace kernelbind::printer
