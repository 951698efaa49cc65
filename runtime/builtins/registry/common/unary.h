#include "counted.h"
//@ length: input = count, output = count
//@ in-place: output, input
