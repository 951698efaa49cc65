// An OpenCL loader layer that fails one chosen call, and counts references.
#pragma once

#include <CL/cl.h>

#include <string>

namespace kernelbind::test::layer {

/// Fails the `number`th call from now, counting from one. Releases are neither counted nor failed,
/// as a caller can do nothing about them.
void fail_call(int number);

/// Calls the fault off. Returns the name of the function that failed, or "" if none has.
std::string disarm();

/// A line for each object that is still held, and for each release of one that was not.
std::string unbalanced();

/// Completes a user event, with a call that is neither counted nor failed.
void open_unseen(cl_event gate);

/// Stops counting the objects that are held now.
void forget_objects();

} // namespace kernelbind::test::layer
