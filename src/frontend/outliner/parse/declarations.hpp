// Questions about the tree that several stages ask.
#pragma once

#include "frontend/outliner/parse/unit.hpp"

#include <llvm/ADT/SetVector.h>

namespace kernelbind::outliner {

/// One type that sycl::detail::outline is used with.
struct KernelUse {
  clang::QualType name, object;
  clang::FunctionDecl *entry = nullptr; ///< Its sycl::detail::run_kernel.
  /// The user's lambda or function object within `object`, or else `object` itself.
  const clang::CXXRecordDecl *function = nullptr;
};

/// In the order of their functions in the source.
std::vector<KernelUse> find_kernels(const Unit &unit);

/// Null if the source does not include the SYCL headers.
clang::NamedDecl *find_in_detail(const Unit &unit, llvm::StringRef name);

/// Whether it belongs to the C++ library.
bool is_standard(const clang::Decl &declaration);
/// Whether it belongs to the C++ library or to the SYCL headers.
bool is_library(const clang::Decl &declaration);

/// Those of a specialisation of a class, function or variable template, with packs expanded.
std::vector<clang::TemplateArgument> template_arguments(const clang::Decl &declaration);

/// The class as it is written, from which this one may have been instantiated.
const clang::CXXRecordDecl &as_written(const clang::CXXRecordDecl &record);

/// Whether it is a lambda with `=` or `&` for its captures.
bool has_capture_default(const clang::TagDecl &tag);

using TagSet = llvm::SetVector<const clang::TagDecl *>;

/// Adds the complete classes and enumerations that a value of `type` holds, and itself.
void add_parts(clang::QualType type, bool follows_pointers, TagSet &parts);

} // namespace kernelbind::outliner
