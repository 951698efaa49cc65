/* generated.h's extensions, as GCC and Clang spell them. */
#ifndef KERNELBIND_DETAIL_GENERATED_GNU_H
#define KERNELBIND_DETAIL_GENERATED_GNU_H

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
#define KB_ALIGNMENT_OF(type) __alignof__(type)
#define KB_PACKED __attribute__((__packed__))
#define KB_BEGIN_PACKED
#define KB_END_PACKED
/* Sets a C++ name apart for the linker, from the same name in another library's module. */
#define KB_TAG(id) __attribute__((__abi_tag__(#id)))
#define KB_AT_LOAD __attribute__((__constructor__))
#define KB_AT_UNLOAD __attribute__((__destructor__))
#define KB_CALL_HOOKS(load, unload)
#define KB_C_ENUMERATOR(name, value) __extension__ enum { name = value }
#define KB_INFINITY __builtin_inff()
#define KB_NAN __builtin_nanf("")

/* Has the assembler read `size` bytes from a file, which costs the compiler nothing. The symbol is
 * not local, as link-time optimisation may move its users to another object. */
#ifdef _WIN32
#define KB_BEGIN_DATA(symbol) ".section .rdata,\"dr\"\n"
#define KB_END_DATA ".text"
#else
#define KB_BEGIN_DATA(symbol) ".pushsection .rodata\n.hidden " symbol "\n"
#define KB_END_DATA ".popsection"
#endif
#define KB_EMBED_FILE(symbol, path, size)                                                          \
  __asm__(KB_BEGIN_DATA(#symbol) ".balign 64\n.globl " #symbol "\n" #symbol ":\n.incbin \"" path   \
                                 "\", 0, " #size "\n" KB_END_DATA);                                \
  extern const char symbol[] __asm__(#symbol) KB_VISIBILITY("hidden")

#endif
