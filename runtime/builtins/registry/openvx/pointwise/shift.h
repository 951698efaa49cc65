#include "openvx/planes/unary.h"
//@ require: shift >= 0 && shift <= 7, "shift must be from 0 to 7"
//@ usual: shift = random(0, 7)
