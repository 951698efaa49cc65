// A walk over six axes, of which axis 0 is the fastest.
#define AXES(name) int name##0, int name##1, int name##2, int name##3, int name##4, int name##5
#define AXES_OF(name) name##0, name##1, name##2, name##3, name##4, name##5

/// Where the element (x, y, rest) lies in a buffer. `rest` counts through axes 2 to 5.
size_t place_of(uint x, uint y, uint rest, AXES(size), int offset, AXES(stride)) {
  long row = offset + (long)y * stride1;
  if (size3 * size4 * size5 == 1)
    return row + (long)rest * stride2 + (long)x * stride0;
  row += (long)(rest % size2) * stride2;
  rest /= size2;
  row += (long)(rest % size3) * stride3;
  rest /= size3;
  row += (long)(rest % size4) * stride4 + (long)(rest / size4) * stride5;
  return row + (long)x * stride0;
}
