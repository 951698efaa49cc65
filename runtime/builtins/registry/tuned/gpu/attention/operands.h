// How queries, keys and values reach the registers of a warp, which takes WARP_KEYS keys a step.

// A chunk is a team's four packets.
#define CHUNKS ((DEPTH + 4 * PACK - 1) / (4 * PACK))
#define KEY_BLOCKS (WARP_KEYS / 8)
#define ITEM_KEYS (WARP_KEYS / 4)

typedef uint4 Queries[CHUNKS * ITEM_ROWS];
typedef uint4 Keys[CHUNKS * KEY_BLOCKS];
typedef uint4 Values[ITEM_KEYS][RUNS];

// The key, within a step, of a work-item's j-th score in a row.
INLINE int own_key(int j) { return j / 2 * 8 + member() * 2 + j % 2; }

// Loads `count` packets for each chunk, from one line in each 8. Lines past the last repeat it.
INLINE void load_lines(uint4 *packets, int count, global const ELEMENT *source, int pitch,
                       int first, int lines) {
  const int column = member() * PACK;
  UNROLLED for (int i = 0; i < count; ++i) {
    global const ELEMENT *line = source + (min(first + i * 8 + team(), lines - 1) * pitch + column);
    UNROLLED for (int c = 0; c < CHUNKS; ++c)
      packets[c * count + i] = load_packet(line + c * 4 * PACK, c * 4 * PACK + column < DEPTH);
  }
}

// Values past the last key are zeros: a weight of 0 would not cancel an infinity.
INLINE void load_values(Values values, global const ELEMENT *V, int pitch, int first, int keys,
                        int width) {
  UNROLLED for (int j = 0; j < ITEM_KEYS; ++j) {
    const int key = first + own_key(j), column = team() * RUN;
    global const ELEMENT *line = V + ((uint)key * pitch + column);
    UNROLLED for (int run = 0; run < RUNS; ++run) {
      const bool is_inside = VALUE_DEPTH % TILE_VALUES == 0 || run * 8 * RUN + column < width;
      values[j][run] = load_run(line + run * 8 * RUN, key < keys && is_inside);
    }
  }
}

// One step's operands in local memory. With these pitches, no two reads meet in a bank.
#define KEY_PITCH (4 * (CHUNKS | 1))
#define VALUE_PITCH (TILE_VALUES / PACK + 1)
typedef struct {
  uint4 keys[WARP_KEYS * KEY_PITCH], values[WARP_KEYS * VALUE_PITCH];
} Stage;

// Starts to copy WARP_KEYS lines of `packets`, with zeros outside height x width.
INLINE void copy_lines(local uint4 *tile, int tile_pitch, int packets, global const ELEMENT *source,
                       int pitch, int height, int width) {
  UNROLLED for (int i = 0; i * ITEMS < WARP_KEYS * packets; ++i) {
    const int2 place = place_in_tile(i, packets);
    const bool is_inside = place.y < height && place.x * PACK < width;
    if ((i + 1) * ITEMS <= WARP_KEYS * packets || place.y < WARP_KEYS)
      copy_packet(address_of(tile + place.y * tile_pitch + place.x),
                  source + (is_inside ? place.y * pitch + place.x * PACK : 0), is_inside, false);
  }
}

INLINE void fill_stage(local Stage *stage, global const ELEMENT *K, int K_row,
                       global const ELEMENT *V, int V_row, int first, int keys, int width) {
  if (first < keys) {
    copy_lines(stage->keys, KEY_PITCH, 4 * CHUNKS, K + first * K_row, K_row, keys - first, DEPTH);
    copy_lines(stage->values, VALUE_PITCH, TILE_VALUES / PACK, V + first * V_row, V_row,
               keys - first, width);
  }
  end_copies();
}

INLINE void read_keys(Keys keys, local const Stage *stage) {
  UNROLLED for (int c = 0; c < CHUNKS; ++c)
    UNROLLED for (int j = 0; j < KEY_BLOCKS; ++j)
      keys[c * KEY_BLOCKS + j] = stage->keys[(j * 8 + team()) * KEY_PITCH + c * 4 + member()];
}

INLINE void read_values(Values values, local const Stage *stage) {
  UNROLLED for (int j = 0; j < ITEM_KEYS; ++j)
    UNROLLED for (int run = 0; run < RUNS; ++run) {
      local const uint4 *line = stage->values + own_key(j) * VALUE_PITCH;
      values[j][run] = RUN == PACK ? line[run * 8 + team()]
                                   : (uint4)(((local const uint2 *)line)[run * 8 + team()], 0, 0);
    }
}
