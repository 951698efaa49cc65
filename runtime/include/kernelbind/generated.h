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

#if KB_MSVC
#include <kernelbind/detail/generated_msvc.h>
#else
#include <kernelbind/detail/generated_gnu.h>
#endif

/* MSVC's symbols have no KB_TAG, so its linker would mix up two modules of one namespace. */
#ifdef _MSC_VER
#define KB_CLAIM_NAMESPACE(name, id) __pragma(detect_mismatch("kernelbind module " name, id))
#else
#define KB_CLAIM_NAMESPACE(name, id)
#endif

#ifdef __cplusplus
#define KB_NULL nullptr
#define KB_ASSERT(condition, message) static_assert(condition, message)
#define KB_ENUMERATOR(type, name, value) static constexpr type name = static_cast<type>(value)
#else
#define KB_NULL ((void *)0)
#define KB_ASSERT(condition, message) __extension__ _Static_assert(condition, message)
#define KB_ENUMERATOR(type, name, value) KB_C_ENUMERATOR(name, (type)(value))
#endif

#define KB_ASSERT_TYPE(type, size, alignment)                                                      \
  KB_ASSERT(sizeof(type) == (size) && KB_ALIGNMENT_OF(type) == (alignment),                        \
            "the size or alignment of " #type " is not the device's")
#define KB_ASSERT_OFFSET(type, member, offset)                                                     \
  KB_ASSERT(offsetof(type, member) == (offset),                                                    \
            "the offset of " #member " in " #type " is not the device's")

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
