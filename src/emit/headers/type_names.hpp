// Makes C++ compilers' messages show the names that kernels give their structs and enums.
//
// Such a type's real name holds a digest, and must stay as it is: it is part of the symbols of
// users' functions, and headers from every release share the type by it.
#pragma once

#include "emit/binding/binding.hpp"

#include <map>
#include <string>

namespace kernelbind::emit {

/// Spells one variant's types in its kernel objects.
class TypeNames {
public:
  TypeNames(const Binding &binding, const Variant &variant);

  /// `::m::Particle` for `m_Particle`. Any other type stays as it is.
  std::string qualified(const std::string &c_type) const;

  /// An alias of `parameter_type` if the argument is a buffer of structs or enums, else that type.
  /// GCC prints an alias by its name, but a template's arguments by their real names.
  std::string alias(const Argument &argument, std::string parameter_type);

  /// Declares what alias() has given.
  std::string aliases() const;

private:
  std::string scope_;
  std::map<std::string, std::string> cpp_names_;    ///< By the name in C.
  std::map<std::string, std::string> declarations_; ///< By the alias.
};

/// The overloads of kb::detail::kernel_name for the module's types.
std::string render_kernel_names(const Binding &binding);

} // namespace kernelbind::emit
