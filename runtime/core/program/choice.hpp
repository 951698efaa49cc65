// Which form of a program a device gets: a binary of its own, else SPIR-V, else the source.
#pragma once

#include "core/program/build_inputs.hpp"

#include <functional>

namespace kernelbind {

/// `inputs` must have forms. Throws, with what was wrong with each binary and where it was looked
/// for, if none will do and there is no source.
Program choose_form(const BuildInputs &inputs, cl_context context, const DeviceFacts &device,
                    cl_command_queue waiting, const std::function<Program()> &from_source);

} // namespace kernelbind
