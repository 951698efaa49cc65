// What goes into the build of a program, and what comes out.
#pragma once

#include "core/binary/forms.hpp"
#include "core/device/tenancy.hpp"
#include "core/program/options.hpp"
#include "support/ref.hpp"

#include <kernelbind/binary.h>

#include <map>
#include <optional>

namespace kernelbind {

/// How an error names a program: "blas.cl", or "blas.cl (f32)".
std::string describe(const kb_program &program);

/// All that a build needs. It points into no table, so a module's library may be unloaded while one
/// of its programs is being built.
struct BuildInputs {
  BuildInputs(const kb_program &program, const Options &run_time_options,
              const DeviceFacts &device);

  /// Whether the source is compiled and then linked, as opposed to built.
  bool links() const {
    return forms && (forms->is_library || !forms->sources.empty() || !forms->objects.empty());
  }

  std::string name;         ///< for people: "blas.cl", or "blas.cl (f32)"
  std::string options_text; ///< the run-time options, for people
  std::string source;       ///< with the macros ahead of it
  std::string flags;
  std::vector<std::string> checks;    ///< the text of each kb_check
  std::optional<binary::Forms> forms; ///< unless there is only the source
  bool has_other_options;             ///< than those that the binaries were built with
  std::string selectors;              ///< as in binary::Record
  bool is_edited = false;             ///< a file of it is from KERNELBIND_SOURCE_DIR
};

/// The checks that a device's compiler refused, by index, with what it said.
using FailedChecks = std::map<uint32_t, std::string>;

struct Program {
  /// Of a binary on a device that holds one program. It is first so that it outlasts the handle.
  Tenancy tenancy = {};
  /// The program that this one shares with the other members of a joined binary, and its file.
  std::shared_ptr<const Program> joined = {};
  std::string joined_file = {};
  Ref<cl_program> handle;
  FailedChecks failed_checks;
  /// Stores the program in the cache when it is released, if that was put off.
  std::shared_ptr<void> deferred_entry = {};
  cl_uint form = KB_FORM_SOURCE;
  std::string why = {};           ///< as kb_get_form() gives it; empty if there was no choice
  bool ignores_offset = false;    ///< its code would take a global offset for zero
  bool has_narrow_offset = false; ///< its code would drop a global offset's upper 32 bits
  /// A binary whose kernels have the required group sizes of the tables.
  bool has_generated_sizes = false;
  bool is_edited = false; ///< as in BuildInputs
};

} // namespace kernelbind
