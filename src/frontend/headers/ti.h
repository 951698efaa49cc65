/* Stand-ins for the types of TI's OpenCL C. Its functions need none: calls to undeclared functions
 * are accepted in this dialect. */
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
typedef void *EdmaMgr_Handle;
#ifndef NULL
#define NULL 0
#endif
