// Next to no work, so that a launch is all that is measured. The total shows that each argument
// arrived, and with BONUS that the options did.
#ifndef BONUS
#define BONUS 0
#endif

kernel void few(global long *total, global const long *b1, int n) { total[0] += n + b1[0] + BONUS; }

kernel void many(global long *total, global const long *b1, global const long *b2,
                 global const long *b3, global const long *b4, global const long *b5,
                 global const long *b6, global const long *b7, global const long *b8,
                 global const long *b9, global const long *b10, global const long *b11, int n, int i1,
                 int i2, int i3, int i4, float f1, float f2, float f3, float f4, long l1, long l2,
                 long l3, long l4) {
  total[0] += n + b1[0] + b2[0] + b3[0] + b4[0] + b5[0] + b6[0] + b7[0] + b8[0] + b9[0] + b10[0] +
              b11[0] + i1 + i2 + i3 + i4 + (long)(f1 + f2 + f3 + f4) + l1 + l2 + l3 + l4 +
              BONUS;
}
