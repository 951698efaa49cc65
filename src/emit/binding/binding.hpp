// Every host name of a module, chosen once for all of its generated files.
#pragma once

#include "emit/binding/host_types.hpp"
#include "emit/text/templates.hpp"
#include "ir/module.hpp"

#include <string>
#include <vector>

namespace kernelbind::emit {

/// Two modules may agree in name, signatures and flags, and differ in their code alone. Their
/// headers must still name different symbols, yet no header may change with a kernel's body or with
/// the folder that it is in. So a module's id holds its owner's name. With no owner, it holds a
/// digest of the code as it was first generated, which later runs take from the header in place.
struct Naming {
  std::string outer_namespace; ///< Empty, or nested as in `a::b`.
  std::string owner;           ///< The library or program, if the user named it.
  std::string earlier_header;  ///< The text of the NAME.kb.h that is being replaced, if any.
  bool embeds_as_text = false; ///< Large binaries are literals too, and need no .incbin.
};

/// Generated text holds its own digest, so these are written first and replaced at the end: one in
/// the id, and one in kb_module_extension. Users' text is escaped, and so never holds them.
inline constexpr std::string_view code_digest_placeholder = "\1\1\1\1\1\1\1\1";
inline constexpr std::string_view current_digest_placeholder = "\2\2\2\2\2\2\2\2";

/// One thing's name at C's file scope and in its C++ namespace.
struct Name {
  std::string c;
  std::string cpp;
};

struct TypeName {
  Name name;
  HostType type;
};

struct Constant {
  Name name;
  std::string type; ///< Empty for an export, whose value has its type.
  std::string value;

  /// C has no other way to make a constant expression of any number.
  bool is_macro() const { return type.empty(); }
};

struct Argument {
  const ir::Parameter *parameter = nullptr;
  std::string name;
  /// The value, element or packet, by the module's own name for it where there is one.
  std::string type;
};

struct Wrapper {
  const ir::Kernel *kernel = nullptr;
  std::size_t program = 0;
  std::size_t index = 0;   ///< In the module's table of kernels.
  std::string lookup_name; ///< For kb_find_kernel.
  Name name;
  Name args_type;
  std::string c_bind;
  std::string c_with;
  std::string cpp_type;
  std::vector<Argument> arguments;

  bool is_declared() const { return !kernel->is_internal(); }
};

/// What one variant declares. A module without variants has one, with no name.
struct Variant {
  std::string name;
  std::string cpp_namespace;
  std::vector<TypeName> types;
  std::vector<Constant> constants;
  std::vector<Wrapper> wrappers;
};

struct Binding {
  const ir::Module *module = nullptr;
  std::string name; ///< Of the generated files, and the prefix of C names.
  std::string c_module_function;
  std::string cpp_namespace;
  /// The prefix of the tables' symbols: the module's name and its id. The id starts with a digest
  /// of the interface, flags, namespace and owner, so headers and tables that do not belong
  /// together do not link. Without an owner it ends with `code_digest_placeholder`.
  std::string tables;
  std::vector<std::vector<HostType>> host_types; ///< For each program.
  std::vector<Variant> variants;
};

/// Throws std::runtime_error where two kernels cannot be told apart.
Binding bind(const ir::Module &module, const Naming &naming);

/// Replaces the placeholders with a digest of the first file. If an `earlier` digest is given, the
/// id keeps that.
void insert_digests(std::vector<File> &files, std::string_view earlier = {});

/// An empty text that a typical file of the module fits in. Growing to tens of megabytes would copy
/// the text and touch twice the pages, and room that stays unused is never touched.
std::string room_for_kernels(const Binding &binding);

/// The module's kernel files, for the comment that begins each generated file.
std::string source_names(const Binding &binding);

/// A comment with the kernel's documentation, its declaration, and its file and line.
std::string wrapper_comment(const Wrapper &wrapper);

} // namespace kernelbind::emit
