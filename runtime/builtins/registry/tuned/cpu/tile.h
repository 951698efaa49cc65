// A tile of a product, ROWS by VECTORS vectors, whose sums stay in registers. With 2 vectors that
// takes 15 of AVX2's 16 registers, and with 4 it takes 29 of the 32 that AVX-512 and NEON have.
//@ define: ROWS = 6

#define COLUMNS (VECTORS * LANES)
#define EACH_SUM(rows, vectors) UNROLLED(i, rows) UNROLLED_BELOW(j, vectors, VECTORS)

/// Adds LEFT, a float for each row i, times RIGHT, a vector for each j. It is a macro because the
/// operands are in several address spaces.
#define ADD_PRODUCTS(sums, vectors, LEFT, RIGHT)                                                   \
  do {                                                                                             \
    floats right_[VECTORS];                                                                        \
    UNROLLED_BELOW(j, vectors, VECTORS) right_[j] = RIGHT;                                         \
    UNROLLED(i, ROWS) {                                                                            \
      const floats left_ = LEFT;                                                                   \
      UNROLLED_BELOW(j, vectors, VECTORS) sums[i][j] += left_ * right_[j];                         \
    }                                                                                              \
  } while (0)

/// Memory to bring into the cache during a product, a little at a time.
typedef struct {
  size_t address, step;
} Ahead;

/// For the `tile`-th of `tiles` that use a panel of `terms` rows: its share of the next panel.
INLINE Ahead next_panel(global const floats *panel, size_t terms, int tile, int share) {
  const Ahead ahead = {(size_t)(panel + terms * VECTORS) + tile * terms * share, 4 * share};
  return ahead;
}

/// The bytes of each row of the next panel that one of `tiles` fetches.
INLINE int share_of_panel(int tiles) { return (4 * COLUMNS + tiles - 1) / tiles; }

/// Adds `terms` products of the rows with a packed panel.
INLINE void multiply_panel(floats sums[ROWS][VECTORS], int vectors, global const float *rows[ROWS],
                           global const floats *panel, long terms, Ahead *ahead) {
  long k = 0;
  ROLLED for (; k + 4 <= terms; k += 4, panel += 4 * VECTORS) {
    PREFETCH(ahead->address);
    ahead->address += ahead->step;
    UNROLLED(u, 4) ADD_PRODUCTS(sums, vectors, rows[i][k + u], panel[u * VECTORS + j]);
  }
  ROLLED for (; k < terms; ++k, panel += VECTORS)
    ADD_PRODUCTS(sums, vectors, rows[i][k], panel[j]);
}
