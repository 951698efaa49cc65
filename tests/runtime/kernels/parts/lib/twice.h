#pragma once
#include "two.h"
int twice(int x) { return TWO * x; }
