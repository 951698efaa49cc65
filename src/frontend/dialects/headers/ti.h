/* The types of TI's OpenCL C, for the parse alone. Its functions are not here, as this dialect
 * accepts calls of undeclared functions. */
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
typedef void *EdmaMgr_Handle;
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
/* Clang refuses parameters whose typedefs have these names, since their size depends on the device.
 * Here it is known. Users see the names without the prefix. */
typedef uint __kb_ti_size_t;
typedef int __kb_ti_ptrdiff_t;
typedef int __kb_ti_intptr_t;
typedef uint __kb_ti_uintptr_t;
#define size_t __kb_ti_size_t
#define ptrdiff_t __kb_ti_ptrdiff_t
#define intptr_t __kb_ti_intptr_t
#define uintptr_t __kb_ti_uintptr_t
/* A C header may declare printf again, with a plain pointer. */
__attribute__((overloadable)) int __kb_ti_printf(constant char *, ...);
#define printf __kb_ti_printf
#ifndef NULL
#define NULL 0
#endif
