kernel void negate(global int *x) {
  if (x[0] == 0)
    printf("zero\n");
  x[0] = -x[0];
}
