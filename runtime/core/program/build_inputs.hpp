// How a cl_program is obtained for a device: from a binary, else from the cache, else from source.
#pragma once

#include "core/device/device.hpp"
#include "core/program/options.hpp"
#include "support/ref.hpp"

#include <kernelbind/binary.h>

#include <map>
#include <memory>

namespace kernelbind::binary {
struct Forms;
}

namespace kernelbind {

/// How an error names a program: "blas.cl", or "blas.cl (f32)".
std::string describe(const kb_program &program);

/// All that a build needs. It points into no table, so a module's library may be unloaded while one
/// of its programs is being built.
struct Recipe {
  Recipe(const kb_program &program, const Options &run_time_options, const DeviceFacts &device);

  std::string name;   ///< for people: "blas.cl", or "blas.cl (f32)"
  std::string source; ///< with the macros ahead of it
  std::string flags;
  std::vector<std::string> checks;            ///< the text of each kb_check
  std::shared_ptr<const binary::Forms> forms; ///< null if there is only the source
};

/// The checks that a device's compiler refused, by index, with what it said.
using FailedChecks = std::map<uint32_t, std::string>;

struct Program {
  Ref<cl_program> handle;
  FailedChecks failed_checks;
  /// What is left to do when the program is released.
  std::shared_ptr<void> epilogue = {};
  cl_uint form = KB_FORM_SOURCE;
  std::string why = {};           ///< as kb_get_form() gives it; empty if there was no choice
  bool ignores_offset = false;    ///< its code would take a global offset for zero
  bool has_narrow_offset = false; ///< its code would drop a global offset's upper 32 bits
};

/// A program of `context` that is built for `device` alone. `waiting` is the queue that the build
/// holds up, if any, for the trace.
Program obtain_program(const Recipe &recipe, cl_context context, const DeviceFacts &device,
                       cl_command_queue waiting);

} // namespace kernelbind
