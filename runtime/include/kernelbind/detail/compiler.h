/* What the headers ask of a compiler beyond the standards, as GCC, Clang and MSVC spell it. */
#ifndef KERNELBIND_DETAIL_COMPILER_H
#define KERNELBIND_DETAIL_COMPILER_H

/* Clang takes GCC's extensions even where it stands in for MSVC. */
#if defined(_MSC_VER) && !defined(__clang__)
#define KB_MSVC 1
#define KB_COLD
#define KB_NOINLINE __declspec(noinline)
#else
#define KB_MSVC 0
#define KB_COLD __attribute__((__cold__))
#define KB_NOINLINE __attribute__((__noinline__))
#endif

/* A Windows library exports what its link names, and calls need no dllimport. So the same objects
 * serve a DLL and a static library. MSVC cannot reach a DLL's data without dllimport. */
#ifdef _WIN32
#define KB_VISIBILITY(kind)
#define KB_DLL_EXPORT __declspec(dllexport)
#else
#define KB_VISIBILITY(kind) __attribute__((__visibility__(kind)))
#define KB_DLL_EXPORT
#endif
#ifdef _MSC_VER
#define KB_LAYER_DATA __declspec(dllimport)
#else
#define KB_LAYER_DATA
#endif

#endif
