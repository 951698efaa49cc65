/* What the headers ask of a compiler beyond the standards, as GCC, Clang and MSVC spell it. */
#ifndef KERNELBIND_DETAIL_COMPILER_H
#define KERNELBIND_DETAIL_COMPILER_H

/* Clang takes GCC's extensions even where it stands in for MSVC. */
#if defined(_MSC_VER) && !defined(__clang__)
#define KB_MSVC 1
#define KB_COLD
#define KB_NOINLINE __declspec(noinline)
#define KB_ASSUME(condition) __assume(condition)
#define KB_UNLIKELY(condition) (condition)
#else
#define KB_MSVC 0
#define KB_COLD __attribute__((__cold__))
#define KB_NOINLINE __attribute__((__noinline__))
#define KB_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define KB_UNLIKELY(condition) __builtin_expect((condition), 0)
#endif

/* Saves the jump in each call of a shared library's function. */
#if defined(__ELF__) && defined(__GNUC__) && !defined(__clang__)
#define KB_NO_PLT __attribute__((__noplt__))
#else
#define KB_NO_PLT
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
