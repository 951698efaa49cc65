/* generated.h's extensions, as MSVC spells them. generated_gnu.h says what they are for. */
#ifndef KERNELBIND_DETAIL_GENERATED_MSVC_H
#define KERNELBIND_DETAIL_GENERATED_MSVC_H

/* The warnings are of empty arrays, nameless members, padding and hidden names. */
#define KB_BEGIN_GENERATED __pragma(warning(push)) __pragma(warning(disable : 4200 4201 4324 4459))
#define KB_END_GENERATED __pragma(warning(pop))

/* It marks what those warnings are about. A type's name holds a digest of its text, this word too.
 */
#ifndef __extension__
#define __extension__
#endif

#define KB_ALIGNED(bytes) __declspec(align(bytes))
#define KB_ALIGNMENT_OF(type) __alignof(type)
#define KB_PACKED
#define KB_BEGIN_PACKED __pragma(pack(push, 1))
#define KB_END_PACKED __pragma(pack(pop))
#define KB_TAG(id)

#define KB_AT_LOAD
#define KB_AT_UNLOAD
#ifdef __cplusplus
#define KB_CALL_HOOKS(load, unload)                                                                \
  static struct load##_caller {                                                                    \
    load##_caller() { load(); }                                                                    \
    ~load##_caller() { unload(); }                                                                 \
  } load##_call;
#else
/* The C library calls the pointers of that section at the start, and /include keeps this one. */
#define KB_CALL_HOOKS(load, unload)                                                                \
  int __cdecl atexit(void(__cdecl *)(void));                                                       \
  static void load##_caller(void) {                                                                \
    load();                                                                                        \
    atexit(unload);                                                                                \
  }                                                                                                \
  __pragma(section(".CRT$XCU", read)) __pragma(comment(linker, "/include:" #load "_call"))         \
      __declspec(allocate(".CRT$XCU")) void (*const load##_call)(void) = load##_caller;
#endif

/* MSVC would cut the value down to an int. */
#define KB_C_ENUMERATOR(name, value)                                                               \
  enum { name = value };                                                                           \
  _Static_assert((cl_long)name == (cl_long)(value) && (name > 0) == ((value) > 0),                 \
                 #name " does not fit MSVC's enums in C: use "                                     \
                       "C++")

#ifdef __cplusplus
#define KB_INFINITY __builtin_huge_valf()
#define KB_NAN __builtin_nanf("0")
#else
#define KB_INFINITY ((float)(1e300 * 1e300))
#define KB_NAN (-(KB_INFINITY * 0.0f))
#endif

#define KB_EMBED_FILE(symbol, path, size)                                                          \
  extern const char symbol[];                                                                      \
  KB_ASSERT(0, "MSVC cannot embed a file: generate this module with --embed-as-text")

#endif
