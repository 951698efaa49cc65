//@ detail: activation of v, with a and b for activation_a and activation_b, is 0: v; 1: max(v, 0);
//@   2: v < 0 ? a * v : v; 3: min(max(v, a), b); 4: 1 / (1 + exp(-v)); 5: a * v + b clamped to
//@   [0, 1]; 6: v times v / 6 + 0.5 clamped to [0, 1]. What becomes of a NaN is not specified.
//@ require: activation >= 0 && activation <= 6, "there is no such activation"
#include "activate.h"
