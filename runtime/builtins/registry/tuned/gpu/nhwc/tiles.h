// One work-group's tile of a product whose rows are output pixels and whose columns are filters.
//
// The work-group is SLICES slices of ITEMS_DOWN x ITEMS_ACROSS work-items. Each slice sums its own
// depths for the whole tile, so that a small tile still has many work-items. The operands pass
// through local memory, TILE_DEPTH depths at a step, while the next step's are loaded to registers.
//
// Depths run over a window's rows, its columns, and then the channels, rounded up to whole quads.
// The weights are packed as floats, in the order of group, tile, depth and filter.
#include "tile_choice.h"
//@ define: TILE_ROWS = ITEM_ROWS * ITEMS_DOWN, TILE_QUADS = ITEM_QUADS * ITEMS_ACROSS,
//@   ITEMS = SLICES * ITEMS_DOWN * ITEMS_ACROSS
//@ let: local_room = min(device.local_memory, 49152) / 16 - 8
//@ define: STAGE_QUADS = TILE_ROWS * (TILE_DEPTH / 4 + 1) + TILE_DEPTH * TILE_QUADS
// A second stage of local memory saves a barrier at each step.
//@ define: STAGES = 2 * STAGE_QUADS <= local_room ? 2 : 1
//@ let: tiles_down = ceil_div(rows, TILE_ROWS), tiles_across = ceil_div(columns, 4 * TILE_QUADS)
//@ let: steps = ceil_div(depth, TILE_DEPTH), part_steps = ceil_div(steps, wanted_parts),
//@   parts = ceil_div(steps, part_steps)
//@ let: packed_count = batch * tiles_across * steps * TILE_DEPTH * 4 * TILE_QUADS
//@ when: packed_count < 2000000000
//@ keep: packed = 4 * packed_count
// The sums leave through local memory too, ROUND_ROWS of each work-item's rows in a round.
//@ define: ROUND_ROWS = min(ITEM_ROWS, 4 * SLICES / ITEM_QUADS, local_room / (ITEMS * ITEM_QUADS))
//@ define: ROUND_QUADS = ceil_div(ROUND_ROWS * ITEM_QUADS, SLICES)
//@ define: LOCAL_QUADS = max(STAGES * STAGE_QUADS, ITEMS * ROUND_ROWS * ITEM_QUADS)

#define TILE_COLUMNS (4 * TILE_QUADS)
#define STEP_QUADS (TILE_DEPTH / 4)
#define LEFT_PITCH (STEP_QUADS + 1) // Odd, to spread the rows over the banks.
#define LOAD_ROWS (ITEMS / STEP_QUADS)
#define LEFT_LOADS ((TILE_ROWS + LOAD_ROWS - 1) / LOAD_ROWS)
#define RIGHT_QUADS (TILE_DEPTH * TILE_QUADS)
#define RIGHT_LOADS ((RIGHT_QUADS + ITEMS - 1) / ITEMS)
#define ROUNDS ((ITEM_ROWS + ROUND_ROWS - 1) / ROUND_ROWS)

typedef struct {
  global const ELEMENT *input, *scale; // At the group's first channel.
  global const float *packed;          // At the tile's first step.
  int first_row, rows, channels, scale_pitch;
  uint pitch, input_h, input_w, output_h, output_w, filt_h, filt_w;
  uint stride_h, stride_w, dilation_h, dilation_w, padding_h, padding_w;
} Operands;

// A depth, or a distance between depths.
typedef struct {
  uint r, s, c;
} Term;

// Where a work-item reads. Above and to the left of the input, the windows' corners wrap around.
typedef struct {
  global const float *weights;
  uint at[LEFT_LOADS], y[LEFT_LOADS], x[LEFT_LOADS], image[LEFT_LOADS];
  Term term, step;
} Reader;

// A work-item's share of a step, on its way to local memory.
typedef struct {
  Stored left[LEFT_LOADS], scale[LEFT_LOADS];
  float4 right[RIGHT_LOADS];
} Share;

INLINE uint item_id(void) { return get_local_id(0); }
INLINE uint item_slice(void) { return item_id() / (ITEMS_DOWN * ITEMS_ACROSS); }
// Four neighbours form a square, whose reads of local memory the device merges.
INLINE uint item_x(void) { return item_id() / 2 % ITEMS_ACROSS; }
INLINE uint item_y(void) {
  return item_id() / (2 * ITEMS_ACROSS) % (ITEMS_DOWN / 2) * 2 + item_id() % 2;
}

INLINE Term find_term(const Operands *o, uint depth) {
  if (IS_POINTWISE)
    return (Term){0, 0, depth};
  const uint channels = (o->channels + 3) & ~3, tap = depth / channels;
  const Term term = {tap / o->filt_w, tap % o->filt_w, depth - tap * channels};
  return term;
}

INLINE void start_reader(Reader *reader, const Operands *o, int first_step) {
  UNROLLED for (int i = 0; i < LEFT_LOADS; ++i) {
    const uint row = min(o->first_row + (int)(item_id() / STEP_QUADS) + i * LOAD_ROWS, o->rows - 1);
    reader->at[i] = row * o->pitch;
    if (IS_SCALED || !IS_POINTWISE)
      reader->image[i] = row / (o->output_h * o->output_w);
    if (IS_POINTWISE)
      continue;
    const uint line = row / o->output_w, image = reader->image[i];
    reader->y[i] = (line - image * o->output_h) * o->stride_h - o->padding_h;
    reader->x[i] = (row - line * o->output_w) * o->stride_w - o->padding_w;
    reader->at[i] = ((image * o->input_h + reader->y[i]) * o->input_w + reader->x[i]) * o->pitch;
  }
  reader->weights = o->packed + 4 * (first_step * RIGHT_QUADS + item_id());
  reader->term = find_term(o, first_step * TILE_DEPTH + item_id() % STEP_QUADS * 4);
  reader->step = find_term(o, TILE_DEPTH);
}

INLINE void advance(Reader *reader, const Operands *o) {
  reader->weights += 4 * RIGHT_QUADS;
  Term *term = &reader->term;
  term->c += reader->step.c;
  if (IS_POINTWISE)
    return;
  const uint channels = (o->channels + 3) & ~3;
  const bool ends_tap = term->c >= channels;
  term->c -= ends_tap ? channels : 0;
  term->s += reader->step.s + ends_tap;
  const bool ends_line = term->s >= o->filt_w;
  term->s -= ends_line ? o->filt_w : 0;
  term->r += reader->step.r + ends_line;
}

INLINE bool has_left(int i) {
  return (i + 1) * LOAD_ROWS <= TILE_ROWS || item_id() / STEP_QUADS + i * LOAD_ROWS < TILE_ROWS;
}

INLINE bool has_right(int i) {
  return RIGHT_QUADS % ITEMS == 0 || item_id() + i * ITEMS < RIGHT_QUADS;
}

// Loads the next step's share, and moves on.
INLINE void fetch_step(Reader *reader, const Operands *o, Share *share) {
  UNROLLED for (int i = 0; i < RIGHT_LOADS; ++i)
    if (has_right(i))
      share->right[i] = load_floats(reader->weights, 4 * i * ITEMS);
  const Term term = reader->term;
  const uint down = term.r * o->dilation_h, across = term.s * o->dilation_w;
  const uint offset = IS_POINTWISE ? term.c : (down * o->input_w + across) * o->pitch + term.c;
  UNROLLED for (int i = 0; i < LEFT_LOADS; ++i) {
    const bool is_inside = IS_POINTWISE || (term.r < o->filt_h) &
                                               (reader->y[i] + down < o->input_h) &
                                               (reader->x[i] + across < o->input_w);
    const int count = is_inside && has_left(i) ? o->channels - (int)term.c : 0;
    share->left[i] = load_quad(o->input, reader->at[i] + offset, 1, count, WIDE_INPUT);
    if (IS_SCALED)
      share->scale[i] =
          load_quad(o->scale, reader->image[i] * o->scale_pitch + term.c, 1, count, WIDE_INPUT);
  }
  advance(reader, o);
}

INLINE void stash_step(const Share *share, local float4 *stage) {
  local float4 *right = stage + item_id();
  local float4 *left =
      stage + RIGHT_QUADS + item_id() / STEP_QUADS * LEFT_PITCH + item_id() % STEP_QUADS;
  UNROLLED for (int i = 0; i < RIGHT_LOADS; ++i)
    if (has_right(i))
      right[i * ITEMS] = share->right[i];
  UNROLLED for (int i = 0; i < LEFT_LOADS; ++i)
    if (has_left(i))
      left[i * LOAD_ROWS * LEFT_PITCH] =
          widen(share->left[i]) * (IS_SCALED ? widen(share->scale[i]) : 1);
}

INLINE void multiply_step(local const float4 *stage, float4 sums[ITEM_ROWS][ITEM_QUADS]) {
  const uint first = item_slice() * (STEP_QUADS / SLICES);
  local const float4 *left = stage + RIGHT_QUADS + item_y() * LEFT_PITCH + first;
  local const float4 *right = stage + first * TILE_COLUMNS + item_x();
  UNROLLED for (int quad = 0; quad < STEP_QUADS / SLICES; ++quad) {
    float4 inputs[ITEM_ROWS];
    UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
      inputs[i] = left[i * ITEMS_DOWN * LEFT_PITCH + quad];
    UNROLLED for (int k = 0; k < 4; ++k) {
      float4 weights[ITEM_QUADS];
      UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
        weights[j] = right[(quad * 4 + k) * TILE_QUADS + j * ITEMS_ACROSS];
      UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
        UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
          sums[i][j] += component(inputs[i], k) * weights[j];
    }
  }
}

// Sums over the steps from begin to end. Rows past the edge repeat the last.
INLINE void multiply_tile(const Operands *o, int begin, int end, local float4 *memory,
                          float4 sums[ITEM_ROWS][ITEM_QUADS]) {
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
    UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
      sums[i][j] = 0;
  Reader reader;
  Share share;
  start_reader(&reader, o, begin);
  fetch_step(&reader, o, &share);
  int stage = 0;
  ROLLED for (int step = begin; step < end; ++step) {
    if (STAGES == 1)
      barrier(CLK_LOCAL_MEM_FENCE);
    stash_step(&share, memory + stage);
    // NVIDIA's compiler puts off a load until its use, unless a barrier lies between them and the
    // pointer is not `restrict`.
    if (step + 1 < end)
      fetch_step(&reader, o, &share);
    barrier(CLK_LOCAL_MEM_FENCE);
    multiply_step(memory + stage, sums);
    stage = (STAGES - 1) * STAGE_QUADS - stage;
  }
}

// The tile's row that gather_round gives as totals[i], or a row past every edge.
INLINE int total_row(int round, int i) {
  const int row = item_id() / TILE_QUADS + i * (ITEMS / TILE_QUADS);
  const int tile_row = round * ROUND_ROWS * ITEMS_DOWN + row;
  return row < ROUND_ROWS * ITEMS_DOWN && tile_row < TILE_ROWS ? tile_row : INT_MAX;
}

INLINE int total_column(void) { return item_id() % TILE_QUADS * 4; }

// Adds the slices' sums in order, and deals them out so that neighbours write neighbouring quads.
INLINE void gather_round(int round, float4 sums[ITEM_ROWS][ITEM_QUADS], local float4 *memory,
                         float4 totals[ROUND_QUADS]) {
  const int slice_quads = ROUND_ROWS * ITEMS_DOWN * TILE_QUADS;
  local float4 *own = memory + item_slice() * slice_quads + item_y() * TILE_QUADS + item_x();
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i)
    if (i / ROUND_ROWS == round)
      UNROLLED for (int j = 0; j < ITEM_QUADS; ++j)
        own[i % ROUND_ROWS * ITEMS_DOWN * TILE_QUADS + j * ITEMS_ACROSS] = sums[i][j];
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int i = 0; i < ROUND_QUADS; ++i) {
    totals[i] = 0;
    if (total_row(round, i) < TILE_ROWS)
      UNROLLED for (int slice = 0; slice < SLICES; ++slice)
        totals[i] += memory[slice * slice_quads + i * ITEMS + item_id()];
  }
}

// The group, depth and filter of the packed weight at `index`.
INLINE int3 find_packed(uint index, uint tiles_across, uint steps) {
  const uint line = index / TILE_COLUMNS, tile = line / (steps * TILE_DEPTH);
  return (int3)(tile / tiles_across, line % (steps * TILE_DEPTH),
                tile % tiles_across * TILE_COLUMNS + index % TILE_COLUMNS);
}
