// The operands of a product of row-major matrices, as the tile headers read them.
//@ define: PACK = 1

typedef struct {
  global const ELEMENT *left, *right;
  int rows, columns, left_pitch, right_pitch;
} Operands;

typedef int Column;

INLINE Column find_column(const Operands *operands, int column) { return column; }

// Gives the index of the right operand's element at depth k, or false if that is a padding zero.
INLINE bool find_right(const Operands *operands, Column column, int k, int *at) {
  *at = k * operands->right_pitch + column;
  return true;
}
