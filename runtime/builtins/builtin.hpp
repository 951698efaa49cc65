// A built-in as a module's tables give it, and the checks of a call against its entry.
#pragma once

#include "builtins/format/manifest.hpp"
#include "builtins/scalar.hpp"
#include "builtins/support.hpp"

#include <kernelbind/builtins_abi.h>

#include <span>

namespace kernelbind::builtins {

/// All of a call but its buffers, once it is known to meet the entry's requirements.
struct Shape {
  std::string key; ///< Equal for equal calls.
  kb_range range{};
  format::Scope scope;       ///< The device, the scalars and the entry's names.
  std::vector<size_t> bytes; ///< What each parameter's buffer must hold.

  bool is_empty() const;
};

class Builtin {
public:
  /// Throws if `served` is null or an ordinary kernel.
  explicit Builtin(const kb_kernel *served);

  /// Throws if an argument is missing.
  std::string key_of(const kb_range &range, const kb_arg *args) const;
  /// A range without dimensions is taken from the arguments, if the entry allows that.
  Shape shape_of(const kb_range &range, const kb_arg *args, const format::Scope &device) const;
  void check_buffers(const Shape &shape, const kb_arg *args, cl_context context) const;

  /// Null if there is none.
  const kb_parameter *find_parameter(std::string_view name) const;
  bool writes(size_t index) const { return parameters[index].declared_access & KB_ACCESS_WRITE; }

  const kb_kernel &kernel;
  const kb_builtin &table;
  std::span<const kb_parameter> parameters;
  format::Entry entry;
  std::vector<const Scalar *> types;

private:
  void apply_steps(format::Scope &scope) const;
  kb_range checked_range(const kb_range &given, const format::Scope &scope) const;
};

/// Joins the pieces of one of the tables' texts.
std::string text_of(const char *const *pieces);

} // namespace kernelbind::builtins
