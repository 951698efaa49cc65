// All that differs between the versions of Clang from 16 to 22.
#pragma once

#include <clang/Basic/Version.h>

#include <cstdint>
#include <type_traits>

#if CLANG_VERSION_MAJOR >= 21
#define KB_KERNEL_ATTRIBUTE clang::attr::DeviceKernel
#else
#define KB_KERNEL_ATTRIBUTE clang::attr::OpenCLKernel
#endif

/// The parameters of PPCallbacks::InclusionDirective that come after the imported module.
#if CLANG_VERSION_MAJOR >= 19
#define KB_INCLUSION_TAIL bool, clang::SrcMgr::CharacteristicKind
#else
#define KB_INCLUSION_TAIL clang::SrcMgr::CharacteristicKind
#endif

namespace kernelbind::frontend {

/// A size of reqd_work_group_size, which is an expression from Clang 21 on.
template <class Size, class Context>
std::uint64_t group_size(Size size, const Context &context) {
  if constexpr (std::is_pointer_v<Size>)
    return size->EvaluateKnownConstInt(context).getZExtValue();
  else
    return size;
}

/// From Clang 19 on, the default options take `R"(` for the start of a raw string, even in C.
template <class LangOptions>
void disable_raw_strings(LangOptions &options) {
  if constexpr (requires { options.RawStringLiterals = false; })
    options.RawStringLiterals = false;
}

template <class IdentifierLoc>
auto *identifier_of(const IdentifierLoc &argument) {
  if constexpr (requires { argument.getIdentifierInfo(); })
    return argument.getIdentifierInfo();
  else
    return argument.Ident;
}

} // namespace kernelbind::frontend
