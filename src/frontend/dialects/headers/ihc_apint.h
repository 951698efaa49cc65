/* Intel's integers from int1_t to uint64_t, for the parse alone. */
#pragma once
// clang-format off
typedef char int8_t; typedef short int16_t; typedef int int32_t; typedef long int64_t;
typedef uchar uint8_t; typedef ushort uint16_t; typedef uint uint32_t; typedef ulong uint64_t;
#define __kb_w(n) typedef __kb_i int##n##_t; typedef __kb_u uint##n##_t;
__kb_w(1) __kb_w(2) __kb_w(3) __kb_w(4) __kb_w(5) __kb_w(6) __kb_w(7) __kb_w(9) __kb_w(10)
__kb_w(11) __kb_w(12) __kb_w(13) __kb_w(14) __kb_w(15) __kb_w(17) __kb_w(18) __kb_w(19) __kb_w(20)
__kb_w(21) __kb_w(22) __kb_w(23) __kb_w(24) __kb_w(25) __kb_w(26) __kb_w(27) __kb_w(28) __kb_w(29)
__kb_w(30) __kb_w(31) __kb_w(33) __kb_w(34) __kb_w(35) __kb_w(36) __kb_w(37) __kb_w(38) __kb_w(39)
__kb_w(40) __kb_w(41) __kb_w(42) __kb_w(43) __kb_w(44) __kb_w(45) __kb_w(46) __kb_w(47) __kb_w(48)
__kb_w(49) __kb_w(50) __kb_w(51) __kb_w(52) __kb_w(53) __kb_w(54) __kb_w(55) __kb_w(56) __kb_w(57)
__kb_w(58) __kb_w(59) __kb_w(60) __kb_w(61) __kb_w(62) __kb_w(63)
