// A built-in as a module's tables give it, and the checks of a call against its entry.
#pragma once

#include "builtins/common/support.hpp"
#include "builtins/entry/scalar.hpp"
#include "formats/registry/manifest.hpp"

#include <kernelbind/builtins_abi.h>

#include <span>

namespace kernelbind::builtins {

/// A call without its buffers, once it is checked against the entry's requirements.
struct Shape {
  std::string key; ///< The bytes of the range and the scalars.
  kb_range range{};
  format::Scope scope;       ///< The device, the scalars and the entry's names.
  std::vector<size_t> bytes; ///< What each parameter's buffer must hold.

  bool is_empty() const;
};

class Builtin {
public:
  /// Throws if `served` is null or an ordinary kernel.
  explicit Builtin(const kb_kernel *served);

  /// Shape::key. Throws if an argument is missing.
  std::string key_of(const kb_range &range, const kb_arg *args) const;
  /// Throws unless the call meets the entry's requirements.
  /// A range without dimensions is taken from the arguments, if the entry allows that.
  Shape shape_of(const kb_range &range, const kb_arg *args, const format::Scope &device) const;
  void check_buffers(const Shape &shape, const kb_arg *args, cl_context context) const;

  /// Null if there is none.
  const kb_parameter *find_parameter(std::string_view name) const;
  bool writes(size_t index) const { return is_written(parameters[index]); }

  const kb_kernel &kernel;
  const kb_builtin &table;
  std::span<const kb_parameter> parameters;
  format::Entry entry;
  std::vector<const Scalar *> types;

private:
  void apply_steps(format::Scope &scope) const;
  kb_range checked_range(const kb_range &given, const format::Scope &scope) const;
};

/// Reads the directives of a text in the tables, which is a null-terminated list of pieces.
std::variant<format::Entry, format::Tuned> read_manifest(const char *const *pieces);

} // namespace kernelbind::builtins
