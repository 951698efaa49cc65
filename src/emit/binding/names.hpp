// Turns any name that OpenCL C or a file system allows into one that C and C++ allow.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Allocator.h>

#include <string>
#include <string_view>

namespace kernelbind::emit {

/// Each character that is not an ASCII letter or digit becomes `_`, and a leading digit gets one.
std::string identifier(std::string_view text);

/// The module's name for a kernel file: its stem, as an identifier.
std::string module_name(std::string_view path);

/// Whether `#undef` takes the name, and generated code needs no macro of that name.
bool can_undefine(std::string_view name);

/// Where a name is declared. Each place rules out what the one before it does, and more.
enum class Place {
  Member,    ///< Parameters too: keywords, object-like macros and what generated code uses.
  Namespace, ///< Function-like macros.
  File       ///< What the standard headers declare.
};

/// Hands out names that are legal and distinct, by adding underscores to those that are not.
class Scope {
public:
  /// The names of `outer` stay visible here, so they are not handed out again.
  explicit Scope(Place place, const Scope *outer = nullptr) : place_(place), outer_(outer) {}

  std::string claim(std::string wanted);

  /// Changes the names in place. Those that need no change are claimed first, so `class_` keeps its
  /// name even if there is a `class` too.
  void claim_all(llvm::ArrayRef<std::string *> names);

  bool is_taken(const std::string &name) const;

private:
  Place place_;
  const Scope *outer_;
  llvm::StringSet<llvm::BumpPtrAllocator> taken_;
};

} // namespace kernelbind::emit
