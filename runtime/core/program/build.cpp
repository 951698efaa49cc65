#include "core/program/build.hpp"

#include "core/device/exit.hpp"
#include "core/program/cached_programs.hpp"
#include "core/program/choice.hpp"
#include "support/info.hpp"

namespace kernelbind {
namespace {

/// The end of a message. With many builds of one program, it says which one failed.
std::string naming(const Options &options) {
  return options.empty() ? "" : ", under the options " + options.text();
}

[[noreturn]] void fail_definition(const Program &built, const Options &options,
                                  const std::string &message, const std::string &log = {}) {
  throw Error(CL_INVALID_KERNEL_DEFINITION, message + naming(options),
              concat(built.is_edited
                         ? "Its files were read from KERNELBIND_SOURCE_DIR, where only bodies may "
                           "change. For other types or kernels, build the program again."
                         : "A run-time option or one of the device's own macros can do that. For "
                           "other types or kernels, generate the code again with that -D.",
                     log.empty() ? "" : "\n", log));
}

} // namespace

Build::Build(const kb_program &program, Options run_time_options, std::optional<SourceEdits> edits,
             const Queue &queue)
    : context_(queue.shared_context()), device_(queue.device()),
      device_reference_(retain(device_.version >= 120 ? device_.id : nullptr)),
      run_time_options_(std::move(run_time_options)), has_other_files_(edits.has_value()),
      edits_(std::move(edits)), inputs_(std::in_place, program, run_time_options_, device_) {}

const Program &Build::program(cl_command_queue waiting) {
  const std::lock_guard lock(mutex_);
  if (inputs_) {
    cl_context context = context_->handle();
    try {
      // Each try reads the files anew, so that a mistake in one can be corrected.
      const auto edited = edits_ ? std::optional(edits_->applied_to(*inputs_)) : std::nullopt;
      const BuildInputs &inputs = edited ? *edited : *inputs_;
      const auto from_source = [&] { return load_or_build(inputs, context, device_, waiting); };
      program_ = inputs.forms ? choose_form(inputs, context, device_, waiting, from_source)
                              : from_source();
      program_.is_edited = inputs.is_edited;
      if (inputs.is_edited && program_.why.empty())
        program_.why = "its files were read from KERNELBIND_SOURCE_DIR";
    } catch (const Error &error) {
      throw Error(error.status(), error.what() + naming(run_time_options_), error.details());
    }
    is_tenant = program_.tenancy != nullptr;
    protect_exit();
    inputs_.reset();
    edits_.reset();
  }
  return program_;
}

Ref<cl_kernel> Build::create_kernel(const kb_kernel &kernel, cl_command_queue waiting) {
  const Program &built = program(waiting);
  const kb_program &table = kernel.module->programs[kernel.program];

  cl_int status = CL_SUCCESS;
  cl_kernel handle = clCreateKernel(built.handle.get(), kernel.name, &status);
  if (status == CL_INVALID_KERNEL_NAME)
    fail_definition(built, run_time_options_,
                    concat("it is missing from ", table.file, " as built for ", device_.name));
  check(status, "clCreateKernel");
  auto created = Ref(handle);

  for (const uint32_t index : std::span(kernel.checks, kernel.check_count))
    if (const auto failed = built.failed_checks.find(index); failed != built.failed_checks.end())
      fail_definition(built, run_time_options_,
                      concat("the wrapper and the program built for ", device_.name,
                             " disagree on ", table.checks[index].subject),
                      failed->second);
  if (const auto count = info<cl_uint>(handle, CL_KERNEL_NUM_ARGS);
      !device_.driver.may_report(count, kernel.parameter_count))
    fail_definition(built, run_time_options_,
                    concat("its wrapper has ", kernel.parameter_count,
                           " parameters, but as built for ", device_.name, " it has ", count));
  return created;
}

void Build::check_offset(const kb_range &offset) const {
  for (cl_uint i = 0; i < offset.dimensions; ++i) {
    if (program_.has_narrow_offset && offset.size[i] > CL_UINT_MAX)
      fail(CL_INVALID_GLOBAL_OFFSET, "its PTX takes a global offset of at most ", CL_UINT_MAX);
    if (program_.ignores_offset && offset.size[i] != 0)
      fail(CL_INVALID_GLOBAL_OFFSET, "its PTX was made elsewhere, and would ignore the global "
                                     "offset: make it with --target ptx");
  }
}

} // namespace kernelbind
