// A group's convolution as a product: a row for each filter, a column for each output pixel of each
// image, and the window's terms as depth. The right operand is read straight from the input, in
// which PACK channels are interleaved.
//@ define: IS_POINTWISE = is_pointwise
//@ let: rows = filters, columns = input_n * pixels, batch = groups, may_split = 1
//@ let: planes = ceil_div(filt_c, PACK), depth = planes * PACK * filt_h * filt_w

typedef struct {
  global const ELEMENT *left, *right;
  int rows, columns, left_pitch;
  uint image_pitch, input_h, input_w, pixels, output_w, padding_h, padding_w;
} Operands;

// The corner of a window. Above and to the left of the input, these wrap around.
typedef struct {
  uint at, y, x;
} Column;

INLINE Column find_column(const Operands *operands, int column) {
  const uint image = column / operands->pixels, pixel = column % operands->pixels;
  const uint y = pixel / operands->output_w * STRIDE_H - operands->padding_h;
  const uint x = pixel % operands->output_w * STRIDE_W - operands->padding_w;
  const Column found = {
      image * operands->image_pitch + (IS_POINTWISE ? pixel : y * operands->input_w + x), y, x};
  return found;
}

// Gives the index of the right operand's element at depth k, or false if that is a padding zero.
INLINE bool find_right(const Operands *operands, Column column, int k, int *at) {
  const uint term = (uint)k / PACK, line = term / FILTER_W, plane = line / FILTER_H;
  const uint down = (line - plane * FILTER_H) * DILATION_H;
  const uint across = (term - line * FILTER_W) * DILATION_W;
  *at = (column.at + (plane * operands->input_h + down) * operands->input_w + across) * PACK;
  return IS_POINTWISE ||
         (column.y + down < operands->input_h) & (column.x + across < operands->input_w);
}
