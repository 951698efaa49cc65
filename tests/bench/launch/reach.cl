// Three buffers each, all of which have formulas.
kernel void add(global int *a, global const int *b, global const int *c, int n) {
  const int i = get_global_id(0);
  if (i < n)
    a[i] = b[i] + c[i];
}

kernel void clear(global int *a, global int *b, global int *c, int n) {
  const int i = get_global_id(0);
  if (i < n)
    a[i] = b[i] = c[i] = 0;
}

kernel void add_at(global int *a, global const int *b, global const int *c, int n) {
  const int i = get_global_id(0);
  a[n + i] = b[i] + c[i];
}
