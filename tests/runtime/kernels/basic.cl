typedef struct {
  long wide;
  char narrow;
} Padded;

kernel void fill(global int *out, int value) { out[get_global_id(0)] = value; }

kernel void add(global int *sums, global const int *terms) {
  sums[get_global_id(0)] += terms[get_global_id(0)];
}

kernel void tally(global long *totals, int slot, long amount) { totals[slot] += amount; }

kernel void values(global long *out, char a, int b, long c, int4 d, Padded e) {
  out[0] = a;
  out[1] = b;
  out[2] = c;
  out[3] = d.w;
  out[4] = e.wide + e.narrow;
}

kernel void is_null(global int *out, global const int *maybe) { out[0] = maybe == 0; }

kernel void reverse(global int *data, local int *scratch) {
  const size_t i = get_local_id(0);
  scratch[i] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = scratch[get_local_size(0) - 1 - i];
}

kernel void two_locals(global int *out, local char *a, local char *b) {
  volatile local int own[256];
  own[out[0] & 255] = a[0] = b[0] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = own[out[0] & 255] + a[0] + b[0];
}

kernel void nothing(void) {}

kernel void look_up(global int *out, constant int *table) { out[0] = table[0]; }
