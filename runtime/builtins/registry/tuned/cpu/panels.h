// A work-item packs a panel of B, a tile wide, and multiplies rows of A by it. Whoever includes
// this has named the number of products.
//@ priority: 40
//@ let: widest_vector = 16
#include "vectors.h"
//@ define: VECTORS = 2
#include "tile.h"
//@ when: max(M, N, K) < 1 << 30
//@ let: panels = products * ceil_div(N, 2 * LANES),
//@   items = max(1, min(wanted_items, products * M * N / ceil_div(65536, K))),
//@   panel_parts = min(items, panels), row_parts = max(1, min(items / panels, M / (8 * ROWS)))
//@ sample: batch = 1, M = 7, N = 35, K = 1030
//@ sample: batch = 1, M = 200, N = 5, K = 140

// The most terms in a panel. The sums of a longer product pass through the output.
#define DEPTH 1024

OUTLINE void multiply_tile(global const float *A, size_t A_row, size_t A_column,
                           const floats panel[][VECTORS], int terms, global float *output, size_t N,
                           int rows, int columns, bool resumes, float scale) {
  global const float *left[ROWS];
  UNROLLED(i, ROWS) left[i] = A + lesser(i, rows - 1) * A_row;
  floats sums[ROWS][VECTORS], spilled[ROWS][VECTORS];
  EACH_SUM(ROWS, VECTORS) sums[i][j] = 0;
  _Pragma("unroll 2") for (size_t k = 0; k < terms; ++k)
    ADD_PRODUCTS(sums, VECTORS, left[i][k * A_column], panel[k][j]);
  EACH_SUM(ROWS, VECTORS) spilled[i][j] = sums[i][j];
  ROLLED for (int i = 0; i < rows; ++i)
    UNROLLED(j, VECTORS) {
      global float *const place = output + i * N + j * LANES;
      const floats before = resumes ? load_some(place, columns - j * LANES) : 0;
      store_some((before + spilled[i][j]) * scale, place, columns - j * LANES);
    }
}

KERNEL void multiply(global const float *A, global const float *B, global float *output, int heads,
                     int M, int N, int K, int A_offset, int A_batch, int A_head, int A_row,
                     int A_column, int B_offset, int B_batch, int B_head, int B_row, int B_column,
                     float scale, int panels) {
  const int across = (N + COLUMNS - 1) / COLUMNS, tiles = (M + ROWS - 1) / ROWS;
  const Part my_panels = my_part(panels, 0), my_tiles = my_part(tiles, 1);
  ROLLED for (int index = my_panels.first; index < my_panels.end; ++index) {
    const size_t product = index / across, n = index % across * COLUMNS;
    global const float *const a =
        A + A_offset + product / heads * A_batch + product % heads * A_head;
    global const float *const b =
        B + B_offset + product / heads * B_batch + product % heads * B_head + n * B_column;
    const int columns = lesser(N - n, COLUMNS);
    ROLLED for (size_t first = 0; first < K; first += DEPTH) {
      const int terms = lesser(K - first, DEPTH);
      floats panel[DEPTH][VECTORS];
      ROLLED for (int k = 0; k < terms; ++k) {
        global const float *const row = b + (first + k) * B_row;
        if (B_column == 1)
          UNROLLED(j, VECTORS) panel[k][j] = load_some(row + j * LANES, columns - j * LANES);
        else
          UNROLLED(c, COLUMNS)
            ((float *)panel[k])[c] = row[(size_t)lesser(c, columns - 1) * B_column];
      }
      ROLLED for (size_t m = my_tiles.first * ROWS; m < my_tiles.end * ROWS; m += ROWS)
        multiply_tile(a + m * A_row + first * A_column, A_row, A_column, panel, terms,
                      output + (product * M + m) * N + n, N, lesser(M - m, ROWS), columns,
                      first != 0, first + terms == K ? scale : 1);
    }
  }
}
