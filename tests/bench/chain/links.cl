#define GROUP __attribute__((reqd_work_group_size(64, 1, 1)))

GROUP kernel void narrow(global const float *x, global float *y) {
  y[get_global_id(0)] = x[get_global_id(0)] + 1;
}

#define TEN(p) int p##0, int p##1, int p##2, int p##3, int p##4, int p##5, int p##6, int p##7, int p##8, int p##9

// As many arguments as a convolution has.
GROUP kernel void wide(global const float *x, global float *y, global const float *a, global const float *b, global const float *c, global const float *d, TEN(i), TEN(j), TEN(k)) {
  y[get_global_id(0)] = x[get_global_id(0)] + 1;
}
