// The part of SYCL 2020 that kernelbind has. What it lacks is not declared.
#ifndef KERNELBIND_SYCL_SYCL_HPP
#define KERNELBIND_SYCL_SYCL_HPP

#if __cplusplus < 201703L
#include "SYCL needs C++17 or later: compile with -std=c++17"
#endif

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#define SYCL_IMPLEMENTATION_KERNELBIND 1
#define SYCL_BACKEND_OPENCL 1
// Such a function must still be defined in each source whose kernels call it.
#define SYCL_EXTERNAL

// A compiler would ignore these attributes, and a kernel that relies on one would be wrong.
#ifdef __SYCL_DEVICE_ONLY__
#define reqd_sub_group_size(...)                                                                   \
  sub_group_size _Pragma(                                                                          \
      "GCC error \"a kernel cannot require a size of sub-group: each has one work-item\"")
#define intel_reqd_sub_group_size reqd_sub_group_size
#endif

// Programs often have macros such as N, which are template parameters in these headers.
// clang-format off
#define KB_SYCL_LETTERS(each) each(A) each(B) each(C) each(D) each(F) each(I) each(K) each(M) \
  each(N) each(P) each(Q) each(R) each(T) each(U) each(V) each(X) each(Y) each(Z)
// clang-format on
#define KB_SYCL_PRAGMA(text) _Pragma(#text)
#define KB_SYCL_PUSH(name) KB_SYCL_PRAGMA(push_macro(#name))
#define KB_SYCL_POP(name) KB_SYCL_PRAGMA(pop_macro(#name))
KB_SYCL_LETTERS(KB_SYCL_PUSH)
#undef A
#undef B
#undef C
#undef D
#undef F
#undef I
#undef K
#undef M
#undef N
#undef P
#undef Q
#undef R
#undef T
#undef U
#undef V
#undef X
#undef Y
#undef Z

#include <sycl/buffer.hpp>
#include <sycl/detail/device_side.hpp>
#include <sycl/interop.hpp>
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

KB_SYCL_LETTERS(KB_SYCL_POP)

#endif
