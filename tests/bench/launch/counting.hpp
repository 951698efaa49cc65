// Counts the instructions of launches, by running this program again under Callgrind.
#pragma once

#include "contest.h"

#include <string>

constexpr int counted_launches = 200;

/// Callgrind counts what this thread does in here.
extern "C" void counted(const Runner &run);

/// Blocks a queue for good, so that the driver's work does not vary with how far its own threads
/// have got.
void hold_up(cl_command_queue queue);

/// Instructions a launch, for each of the `calls` of counted() that the program's `part` makes.
std::vector<double> count_instructions(const std::string &part, size_t calls);
