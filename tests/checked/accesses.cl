// Each comment that starts with "good" belongs to the next case of the switch. It gives an `i` that
// is fine, one that is not, and what the report then says. The report must name the comment's line.
typedef struct {
  int count;
  int values[3];
} Cell;

typedef struct {
  global int *data;
} Holder;

typedef struct __attribute__((packed)) {
  char tag;
  int4 lanes;
  int values[2];
} Packed;

typedef struct {
  int4 lanes;
} Quad;
typedef Quad __attribute__((aligned(4))) LooseQuad;

typedef union {
  int whole[4];
  float real[4];
} Bits;

constant int primes[5] = {2, 3, 5, 7, 11};

#define AT(p, i) (p)[i]
#define SWAP(a, b)                                                                                 \
  do {                                                                                             \
    int kept = a;                                                                                  \
    a = b;                                                                                         \
    b = kept;                                                                                      \
  } while (0)
#define LAST out[i + 1]
#define NINES (int4)(9)

int fetch(global const int *from, int i) {
  return from[i]; // good 15, bad 16: read element 16 of 'in', which has 16
}

void put_private(int *to, int i) {
  to[i] = 5; // good 3, bad 4: write element 4 of 'mine', which has 4
}

global int *row(global int *p, int i) { return p + 4 * i; }

int twice(int x) { return 2 * x; }

kernel void access(int which, int i, global int *out, global const int *in, constant int *table,
                   local int *scratch) {
  local int tile[4][2];
  int mine[4] = {1, 2, 3, 4};
  for (int k = 0; k < 8; ++k)
    scratch[k] = tile[k / 2][k % 2] = k;
  barrier(CLK_LOCAL_MEM_FENCE);
  global Cell *cells = (global Cell *)out;
  global Packed *packed = (global Packed *)out;
  global int *p = out;
  global const int *q;
  event_t copied;
  int4 lanes = (int4)(1, 2, 3, 4);
  Holder holder = {out};

  // clang-format off
  switch (which) {
  case 0: out[0] = fetch(in, i); break;
  case 1: put_private(mine, i); out[0] = mine[3]; break;
  case 2: out[i] = 7; break; // good 15, bad 16: write element 16 of 'out', which has 16
  case 3: out[i] = 7; break; // good 0, bad -1: write element -1 of 'out', which has 16
  case 4: out[0] = in[i]; break; // good 15, bad 1000000000: read element 1000000000 of 'in', which has 16
  case 5: out[0] = table[i]; break; // good 15, bad 16: read element 16 of 'table', which has 16
  case 6: out[0] = primes[i]; break; // good 4, bad 5: read element 5 of 'primes', which has 5
  case 7: scratch[i] = 1; break; // good 7, bad 8: write element 8 of 'scratch', which has 8
  case 8: out[0] = tile[i][1]; break; // good 3, bad 4: read element 4 of 'tile', which has 4
  case 9: out[0] = tile[1][i]; break; // good 1, bad 2: read element 2 of 'tile[]', which has 2
  case 10: mine[i] += 2; out[0] = mine[3]; break; // good 3, bad 4: write element 4 of 'mine', which has 4
  case 11: *(out + i) = 3; break; // good 15, bad 16: write element 16 of 'out', which has 16
  case 12: p += i; *p++ = 1; *p = 2; break; // good 14, bad 15: write element 16 of 'out', which has 16
  case 13: out[0] = out[i]++; break; // good 15, bad 16: write element 16 of 'out', which has 16
  case 14: out[0] = --out[i]; break; // good 15, bad 16: write element 16 of 'out', which has 16
  case 15: out[i] *= twice(in[2]); break; // good 15, bad 16: write element 16 of 'out', which has 16
  case 16: cells[i].count = 1; break; // good 3, bad 4: write element 16 of 'out', which has 16
  case 17: cells->values[i] = 1; break; // good 2, bad 3: write element 3 of 'cells->values', which has 3
  case 18: cells[0] = cells[i]; break; // good 3, bad 4: read element 16 of 'out', which has 16
  case 19: ((global char *)out)[i] = 1; break; // good 63, bad 64: write element 16 of 'out', which has 16
  case 20: ((global int4 *)out)[i].yz = (int2)(8, 9); break; // good 3, bad 4: write element 16 of 'out', which has 16
  case 21: out[0] = vload4(0, in + i).w; break; // good 12, bad 13: read element 16 of 'in', which has 16
  case 22: vstore3(lanes.xyz, i, out + 1); break; // good 4, bad 5: write element 16 of 'out', which has 16
  case 23: vstore_half(1.0f, i, (global half *)out); break; // good 31, bad 32: write element 16 of 'out', which has 16
  case 24: out[0] = atomic_add(&out[i], 2); break; // good 15, bad 16: write element 16 of 'out', which has 16
  case 25: atomic_inc(scratch + i); break; // good 7, bad 8: write element 8 of 'scratch', which has 8
  case 26: copied = async_work_group_copy(scratch, in, i, 0); wait_group_events(1, &copied); out[0] = scratch[7]; break; // good 8, bad 9: write element 8 of 'scratch', which has 8
  case 27: copied = async_work_group_strided_copy(out, scratch, 4, i, 0); wait_group_events(1, &copied); break; // good 5, bad 6: write element 16 of 'out', which has 16
  case 28: out[0] = (int)frexp(8.0f, out + i); break; // good 15, bad 16: write element 16 of 'out', which has 16
  case 29: AT(out, i) = AT(in, 1); break; // good 15, bad 16: write element 16 of 'out', which has 16
  case 30: SWAP(out[0], out[i]); break; // good 15, bad 16: read element 16 of 'out', which has 16
  case 31: LAST = 4; break; // good 14, bad 15: write element 16 of 'out', which has 16
  case 32: row(out, i)[1] = 6; break; // good 3, bad 4: write element 17 of 'out', which has 16
  case 33: q = i > 15 ? in : out; out[0] = q[i]; break; // good 15, bad 16: read element 16 of 'in', which has 16
  case 34: out[in[i] - 99] = 2; break; // good 14, bad 15: write element 16 of 'out', which has 16
  case 35: out[0] = i[in]; break; // good 15, bad 16: read element 16 of 'in', which has 16
  case 36: out[0] = ((int *)&lanes)[i]; break; // good 3, bad 4: read element 1 of 'lanes', which has 1
  case 37: holder.data[i] = 1; break; // good 15, bad 17: write through a pointer that is in none of its buffers
  case 38: out[0] = i < 16 && in[i] ? in[i + 1] : 0; break; // good 16, bad 15: read element 16 of 'in', which has 16
  case 39: for (p = out; p != &out[i]; ++p) *p = 1; break; // good 16, bad 17: write element 16 of 'out', which has 16
  case 40: ((global int4 *)out)[i] = lanes + (int4)(in[1]); break; // good 3, bad 4: write element 16 of 'out', which has 16
  case 41: AT((global int4 *)out, i) = NINES; break; // good 3, bad 4: write element 16 of 'out', which has 16
  case 42: vstore2((int2)(i), i, out); break; // good 7, bad 8: write element 16 of 'out', which has 16
  case 43: packed->lanes = (int4)(i); packed[i].lanes += packed->lanes; packed[1].lanes.y++; break; // good 1, bad 2: write element 16 of 'out', which has 16
  case 44: packed->values[i] = packed[1].values[0]; break; // good 1, bad 2: write element 2 of 'packed->values', which has 2
  case 45: ((global LooseQuad *)(out + 1))[i].lanes += lanes; break; // good 2, bad 3: write element 16 of 'out', which has 16
  case 46: { Bits bits; bits.whole[i] = 5; bits.real[in[3] - 100] = 1; out[0] = bits.whole[i]; } break; // good 3, bad 4: write element 4 of 'bits.whole', which has 4
  }
  // clang-format on
}
