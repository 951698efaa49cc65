// With very few rows, packing B would take longer than the product. So B is read as it lies.
//@ tuned: 1
//@ name: cpu_rows
//@ serves: kernelbind.dnn.matmul.strided.f32
//@ priority: 41
//@ when: M <= 3 && max(N, K) < 1 << 30 && (B_column == 1 || (B_row == 1 && A_column == 1))
//@ let: widest_vector = 16
#include "vectors.h"
//@ define: WIDEST = 512
//@ pass: multiply(A, B, output, heads, M, N, K, A_offset, A_batch, A_head, A_row, A_column,
//@   B_offset, B_batch, B_head, B_row, B_column, scale)
//@   global(ceil_div(N, WIDEST), batch * heads) local(1, 1)
//@ sample: heads = 2, M = 2, N = 531, K = 7, A_row = 1, A_column = 2, scale = 0.5
//@ sample: batch = 2, M = 3, N = 7, K = 37, B_row = 1, B_column = 39, B_offset = 1, scale = -2.0

// The rows or columns of B that are read side by side.
#define STREAMS 4

OUTLINE void add_rows(global const float *a, size_t a_step, global const float *b, size_t b_step,
                      int K, int columns, float scale, global float *output) {
  floats sums[WIDEST / LANES];
  ROLLED for (int n = 0; n < columns; n += LANES)
    sums[n / LANES] = 0;
  ROLLED for (int k = 0; k < K; k += STREAMS) {
    const int count = lesser(K - k, STREAMS);
    float factors[STREAMS];
    UNROLLED(s, STREAMS) factors[s] = s < count ? a[(k + s) * a_step] : 0;
    ROLLED for (uint n = 0; n < columns; n += LANES) {
      floats sum = sums[n / LANES];
      UNROLLED_BELOW(s, count, STREAMS)
        sum += factors[s] * load_some(b + (k + s) * b_step + n, columns - n);
      sums[n / LANES] = sum;
    }
  }
  ROLLED for (int n = 0; n < columns; n += LANES)
    store_some(scale * sums[n / LANES], output + n, columns - n);
}

OUTLINE void dot_columns(global const float *a, global const float *b, size_t b_step, int K,
                         int columns, float scale, global float *output) {
  ROLLED for (int n = 0; n < columns; n += STREAMS) {
    floats sums[STREAMS] = {0};
    ROLLED for (int k = 0; k < K; k += LANES) {
      const floats left = load_some(a + k, K - k);
      UNROLLED(s, STREAMS)
        sums[s] += left * load_some(b + lesser(n + s, columns - 1) * b_step + k, K - k);
    }
    UNROLLED_BELOW(s, columns - n, STREAMS) {
      float total = 0;
      UNROLLED(lane, LANES) total += ((const float *)&sums[s])[lane];
      output[n + s] = scale * total;
    }
  }
}

KERNEL void multiply(global const float *A, global const float *B, global float *output, int heads,
                     int M, int N, int K, int A_offset, int A_batch, int A_head, int A_row,
                     int A_column, int B_offset, int B_batch, int B_head, int B_row, int B_column,
                     float scale) {
  const size_t first = get_global_id(0) * WIDEST, product = get_global_id(1);
  const int columns = lesser(N - first, WIDEST);
  A += A_offset + product / heads * A_batch + product % heads * A_head;
  B += B_offset + product / heads * B_batch + product % heads * B_head + first * B_column;
  ROLLED for (size_t m = 0; m < M; ++m) {
    global float *const row = output + (product * M + m) * N + first;
    if (B_column == 1)
      add_rows(A + m * A_row, A_column, B, B_row, K, columns, scale, row);
    else
      dot_columns(A + m * A_row, B, B_column, K, columns, scale, row);
  }
}
