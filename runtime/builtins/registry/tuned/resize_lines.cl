// A CPU's work-item takes a line of the output, so it finds each position once and divides nothing.
//@ tuned: 1
//@ name: lines
//@ serves: kernelbind.dnn.resize.f32
//@ suits: device.kind == "cpu"
//@ define: LANES = inner % 16 == 0 ? 16 : inner % 4 == 0 ? 4 : 1
//@ pass: lines(input, rows, columns, output, input_h, input_w, output_h, output_w, inner)
//@   global(outer * output_h) local(1)
//@ sample 2: outer = 2, input_h = 5, input_w = 4, output_h = 9, output_w = 7,
//@   inner = 8 + 24 * repeat

#if LANES == 1
typedef float lanes;
#define LOAD(place) *(place)
#define STORE(value, place) *(place) = (value)
#else
#include "common/wide.h"
typedef WIDE(float, LANES) lanes;
#define LOAD(place) WIDE(vload, LANES)(0, place)
#define STORE(value, place) WIDE(vstore, LANES)(value, 0, place)
#endif
#define BLEND(first, second, share) ((share) == 0 ? first : (1 - (share)) * first + (share) * second)

kernel void lines(global const float *input, global const float *rows, global const float *columns,
                  global float *output, int input_h, int input_w, int output_h, int output_w,
                  int inner) {
  const size_t id = get_global_id(0), pitch = (size_t)input_w * inner;
  const float y = fmin(fmax(rows[id % output_h], 0), input_h - 1), down = y - (int)y;
  global const float *upper = input + (id / output_h * input_h + (int)y) * pitch;
  global const float *lower = upper + (down == 0 ? 0 : pitch);
  output += id * output_w * inner;
  for (int column = 0; column < output_w; ++column) {
    const float x = fmin(fmax(columns[column], 0), input_w - 1), across = x - (int)x;
    const size_t left = (size_t)x * inner, right = left + (across == 0 ? 0 : inner);
    for (int lane = 0; lane < inner; lane += LANES, output += LANES) {
      const lanes top = BLEND(LOAD(upper + left + lane), LOAD(upper + right + lane), across);
      const lanes bottom = BLEND(LOAD(lower + left + lane), LOAD(lower + right + lane), across);
      STORE(BLEND(top, bottom, down), output);
    }
  }
}
