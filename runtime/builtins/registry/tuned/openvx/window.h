// The kernel of a function of 3 x 3 pixels. Whoever includes this has defined the type OUT, the
// formula FIRST, and SECOND if there are two results.
#include "pixels.h"
#include "openvx/filters/formulas.h"

#ifdef SECOND
#define IF_TWO(statement) statement
#else
#define IF_TWO(statement)
#endif
#define WRITE(first_place, second_place) \
  { first_place = FIRST(window); IF_TWO(second_place = SECOND(window);) }

#define AT_EDGE(x)                    \
  {                                   \
    int window[9];                    \
    read_window(image, x, y, window); \
    WRITE(to_first[x], to_second[x])  \
  }

#define RUN 64 // The pixels of a loop that is vectorised without a remainder.

KERNEL void filter(DISTINCT_PLANE(const uchar, input), DISTINCT_PLANE(OUT, first),
                   DISTINCT_PLANE(OUT, second), int width, int height, int border) {
  const Image image = IMAGE(input, width, height, border);
  FOR_MY_ROWS(y) {
    global const uchar *rows[3] = {ROW(input, greater(y - 1, 0)), ROW(input, y),
                                   ROW(input, lesser(y + 1, height - 1))};
    global OUT *to_first = ROW(first, y), *to_second = ROW(second, y);
    const bool has_rows = border < 0 || (y > 0 && y < height - 1);
#if BY_ROWS
    const bool has_runs = has_rows && width >= RUN + 2;
    for (int next = 1; has_runs && next < width - 1; next += RUN) {
      const long start = lesser(next, width - 1 - RUN);
      _Pragma("clang loop unroll(disable)") for (long step = 0; step < RUN; ++step) {
        const long x = start + step;
        int window[9];
        UNROLLED(i, 9) window[i] = rows[i / 3][x + i % 3 - 1];
        WRITE(to_first[x], to_second[x])
      }
    }
    for (int x = 0; x < width; x += has_runs ? width - 1 : 1)
      AT_EDGE(x)
#else
    const int start = get_global_id(0) * 16;
    if (start + 16 <= width && IS_ALIGNED(rows[1]) && input_pitch % 16 == 0 &&
        IS_ALIGNED(to_first) && IS_ALIGNED(to_second)) {
      int lines[3][18];
      UNROLLED(row, 3) {
        PACKET(uchar, 16) packet;
        LOAD(packet, rows[row] + start);
        if (!has_rows && (y + row == 0 || y + row > height))
          spread((uint4)(border * 0x01010101U), packet.words);
        UNROLLED(i, 16) lines[row][1 + i] = packet.at[i];
        lines[row][0] = pixel(image, start - 1, y + row - 1);
        lines[row][17] = pixel(image, start + 16, y + row - 1);
      }
      PACKET(OUT, 16) firsts, seconds;
      UNROLLED(x, 16) {
        int window[9];
        UNROLLED(i, 9) window[i] = lines[i / 3][x + i % 3];
        WRITE(firsts.at[x], seconds.at[x])
      }
      STORE(firsts, to_first + start);
      IF_TWO(STORE(seconds, to_second + start);)
    } else {
      ROLLED for (int x = start; x < lesser(start + 16, width); ++x)
        AT_EDGE(x)
    }
#endif
  }
}
