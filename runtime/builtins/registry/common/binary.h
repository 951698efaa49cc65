#include "counted.h"
//@ length: input1 = count, input2 = count, output = count
//@ in-place: output, input1, input2
