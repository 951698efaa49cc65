#pragma once

#include <cstddef>

/// Prints what a block costs among `blocks`, and among ten times as many.
void print_growth(std::size_t blocks);
