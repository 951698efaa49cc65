// A program of its own, as few devices have room for these arrays.
kernel void hoard(global int *out) {
  volatile local int own[1 << 24];
  own[out[0] & 255] = 7;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = own[out[0] & 255];
}

kernel void share(global int *out, local char *more) {
  volatile local char own[OWN];
  own[out[0] & 255] = more[0] = 4;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = own[out[0] & 255] + more[0];
}

kernel void idle(global int *out) {
  local int unused[1 << 24];
  out[0] = 9;
}
