#ifndef GAIN
#define GAIN 1
#endif
#ifndef BIAS
#define BIAS 0
#endif

kernel void accumulate(global int *total, global int *term) { total[0] += GAIN * term[0] SPOIL + BIAS; }
