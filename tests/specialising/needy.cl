#ifndef GAIN
#define GAIN 100
#endif

#define N_INT (3 * 4 - 20)
#define N_LOWEST (-2147483647 - 1)
#define N_UINT 0xffffffffu
#define N_LONG (-9223372036854775807L - 1)
#define N_ULONG 18446744073709551615UL
#define N_UCHAR ((uchar)300)
#define N_THIRD (1.0f / 3)
#define N_TINY 0x1p-149f
#define N_NEGATIVE_ZERO (-0.0f)
#define N_INFINITE INFINITY
#define N_DOUBLE 0.1
#define N_SIZE sizeof(float3)
constant short N_CONSTANT = N_INT * 2;
enum { N_FIRST = 5, N_SECOND };

__attribute__((reqd_work_group_size(TILE, 1, 1))) kernel void fill(global int *out) {
  out[get_global_id(0)] = GAIN * (int)get_local_size(0);
}
