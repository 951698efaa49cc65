/* What generated code needs in order to mean the same in C99 and C++, on any host. */
#ifndef KERNELBIND_GENERATED_H
#define KERNELBIND_GENERATED_H

#include <kernelbind/abi.h>
#include <kernelbind/kernelbind.h>

/** A device's bool: one byte, unlike cl_bool. */
#ifdef __cplusplus
typedef bool kb_bool;
#else
typedef _Bool kb_bool;
#endif

/** A 64-bit device's pointer, as a struct or a buffer stores it. */
#if UINTPTR_MAX == UINT64_MAX
typedef void *kb_address;
#else
typedef cl_ulong kb_address;
#endif

/* Names and packing are the kernel's, so warnings about them are of no use to the host. Nor are
 * those about unused names, which clangd 14 gives for a header that is opened by itself. */
#ifdef __clang__
#define KB_IGNORE_COMPILER_WARNINGS                                                                \
  _Pragma("clang diagnostic ignored \"-Wunknown-warning-option\"")                                 \
      _Pragma("clang diagnostic ignored \"-Wstring-concatenation\"")                               \
          _Pragma("clang diagnostic ignored \"-Wnested-anon-types\"")                              \
              _Pragma("clang diagnostic ignored \"-Wunused\"")
#else
#define KB_IGNORE_COMPILER_WARNINGS _Pragma("GCC diagnostic ignored \"-Wpacked-not-aligned\"")
#endif
#define KB_BEGIN_GENERATED                                                                         \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")                    \
      _Pragma("GCC diagnostic ignored \"-Woverlength-strings\"")                                   \
          KB_IGNORE_COMPILER_WARNINGS KB_BEGIN_NAMES
#define KB_END_GENERATED KB_END_NAMES _Pragma("GCC diagnostic pop")

#define KB_ALIGNED(bytes) __attribute__((__aligned__(bytes)))
#define KB_PACKED __attribute__((__packed__))
/* Sets a C++ name apart for the linker, from the same name in another library's module. */
#define KB_TAG(id) __attribute__((__abi_tag__(#id)))
#define KB_AT_LOAD __attribute__((__constructor__))
#define KB_AT_UNLOAD __attribute__((__destructor__))

#ifdef __cplusplus
#define KB_NULL nullptr
#define KB_ASSERT(condition, message) static_assert(condition, message)
#define KB_ENUMERATOR(type, name, value) static constexpr type name = static_cast<type>(value)
#else
#define KB_NULL ((void *)0)
#define KB_ASSERT(condition, message) __extension__ _Static_assert(condition, message)
#define KB_ENUMERATOR(type, name, value) __extension__ enum { name = (type)(value) }
#endif

#define KB_ASSERT_TYPE(type, size, alignment)                                                      \
  KB_ASSERT(sizeof(type) == (size) && __alignof__(type) == (alignment),                            \
            "the size or alignment of " #type " is not the device's")
#define KB_ASSERT_OFFSET(type, member, offset)                                                     \
  KB_ASSERT(offsetof(type, member) == (offset),                                                    \
            "the offset of " #member " in " #type " is not the device's")

/* Has the assembler read `size` bytes from a file, which costs the compiler nothing. The symbol is
 * hidden and not local, as link-time optimisation may move its users to another object. */
#define KB_EMBED_FILE(symbol, path, size)                                                          \
  __asm__(".pushsection .rodata\n.balign 64\n.globl " #symbol "\n.hidden " #symbol "\n" #symbol    \
          ":\n.incbin \"" path "\", 0, " #size "\n.popsection");                                   \
  extern const char symbol[] __asm__(#symbol) __attribute__((__visibility__("hidden")))

/* Padding, in bytes. It is made of unnamed bit-fields because initialisers pass over those: a named
 * member would take a value from {tag, position, id}. */
#define KB_PAD_1 unsigned char : 8;
#define KB_PAD_2 KB_PAD_1 KB_PAD_1
#define KB_PAD_4 KB_PAD_2 KB_PAD_2
#define KB_PAD_8 KB_PAD_4 KB_PAD_4
#define KB_PAD_16 KB_PAD_8 KB_PAD_8
#define KB_PAD_32 KB_PAD_16 KB_PAD_16
#define KB_PAD_64 KB_PAD_32 KB_PAD_32
#define KB_PAD_128 KB_PAD_64 KB_PAD_64
#define KB_PAD_256 KB_PAD_128 KB_PAD_128

#endif
