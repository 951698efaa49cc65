// Each library gets a copy, in which the number is another.
kernel void scale(global int *x) { x[0] *= 2 * GAIN; }
