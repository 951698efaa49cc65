// Built programs as entries of the cache. A failure here costs a rebuild, and nothing more.
#pragma once

#include "core/program/build_inputs.hpp"

namespace kernelbind {

/// Empty if the driver gives none.
std::string binary_of(cl_program program, cl_device_id device);

/// Loads the program from the cache, or else builds its source and stores it. `waiting` is the
/// queue that this holds up, if any, for the trace.
Program load_or_build(const BuildInputs &inputs, cl_context context, const DeviceFacts &device,
                      cl_command_queue waiting);

/// Stores the programs whose storing was put off. For exit, once the queues have finished, and
/// while drivers can still compile.
void store_deferred_programs();

} // namespace kernelbind
