#include "core/program/choice.hpp"

#include "core/binary/forms.hpp"
#include "core/binary/load.hpp"
#include "core/binary/match.hpp"
#include "core/trace/trace.hpp"
#include "support/info.hpp"

#include <map>
#include <optional>

namespace kernelbind::binary {
namespace {

/// A binary that is meant for the device, and has not been checked further.
struct Offer {
  std::string label;
  Bytes bytes;
  Contents contents;
  const Candidate *candidate;
};

class Choice {
public:
  Choice(const Recipe &recipe, cl_context context, const DeviceFacts &device,
         cl_command_queue waiting)
      : recipe_(recipe), forms_(*recipe.forms), context_(context), device_(device),
        waiting_(waiting) {}

  std::optional<Program> from_binaries() {
    if (forms_.has_other_options) {
      if (!forms_.binaries.empty())
        note("no binary", "was built with the options that kb_set_options gave");
      return std::nullopt;
    }
    for (const Candidate &candidate : forms_.binaries)
      candidate.is_embedded ? consider_embedded(candidate) : search_for(candidate);
    for (const auto &[rank, offer] : offers_) {
      try {
        return load(offer);
      } catch (const Unfit &unfit) {
        note(offer.label, unfit.what());
      } catch (const Error &error) {
        note(offer.label,
             concat("was refused: ", error.what(), " (", kb_status_name(error.status()), ')',
                    error.details().empty() ? "" : "\n", error.details()));
      }
    }
    return std::nullopt;
  }

  /// A line for each binary that was passed over, each after a line break.
  const std::string &notes() const { return notes_; }

private:
  void note(std::string_view subject, std::string_view fault) {
    notes_ += concat("\n  ", subject, ' ', fault);
  }

  void add_offer(Offer offer) {
    const int rank = preference(offer.contents.record);
    offers_.emplace(rank, std::move(offer));
  }

  void consider_embedded(const Candidate &candidate) {
    std::string label = candidate.name + " (embedded)";
    if (candidate.objection.empty())
      add_offer({std::move(label), candidate.bytes,
                 read_binary(candidate.bytes.view, candidate.is_container), &candidate});
    else
      note(label, candidate.objection);
  }

  /// Each folder may hold a file of that name, for a device of its own.
  void search_for(const Candidate &candidate) {
    std::string searched;
    for (const std::string &folder : search_folders()) {
      const std::string path = concat(folder, folder.ends_with('/') ? "" : "/", candidate.name);
      try {
        Bytes bytes = map_file(path);
        if (!bytes.owner) {
          searched += concat(searched.empty() ? "" : ", ", folder);
          continue;
        }
        Contents contents =
            read_binary(bytes.view, candidate.is_container || is_container(path, bytes.view));
        verify_meant_for(contents, device_);
        add_offer({path, std::move(bytes), std::move(contents), &candidate});
      } catch (const Unfit &unfit) {
        note(path, unfit.what());
      }
    }
    if (!searched.empty())
      note(candidate.name, "is not in " + searched);
  }

  Program load(const Offer &offer) const {
    const Contents &binary = offer.contents;
    if (!binary.is_foreign) {
      verify_checksum(offer.bytes.view);
      if (binary.record.is_object)
        throw Unfit("is an object to link, not a program");
      verify_current(binary.record, forms_.kernels, forms_.source_digest);
      verify_inputs(binary.record, offer.candidate->linked_digest, offer.candidate->flags_digest);
    }
    const bool is_spirv = binary.record.target == target::spirv;
    trace::Span span("build", recipe_.name, waiting_);
    span.note("device", device_.name);
    span.note("from", is_spirv ? "spirv" : "binary");
    span.note("file", offer.label);

    Program program;
    program.handle = create_program(binary, context_, device_);
    if (const cl_int status = clBuildProgram(program.handle.get(), 1, &device_.id,
                                             recipe_.flags.c_str(), nullptr, nullptr))
      throw Error(status, "clBuildProgram failed", build_log(program.handle.get(), device_.id));
    if (binary.is_foreign)
      verify_kernels(program.handle.get());

    program.form = is_spirv ? KB_FORM_SPIRV : KB_FORM_BINARY;
    program.why = concat(offer.label, is_spirv ? " is SPIR-V that " : " is a binary that ",
                         device_.name, " takes", notes_);
    // NVIDIA's driver passes the offset in registers that libclc alone does not read.
    program.ignores_offset = binary.is_foreign && binary.record.target == target::ptx &&
                             !contains(binary.payload, "%envreg");
    program.has_narrow_offset = binary.record.target == target::ptx;
    return program;
  }

  void verify_kernels(cl_program program) const {
    for (size_t index = 0; index < forms_.kernels.size(); ++index) {
      const std::string &name = forms_.kernels[index].name;
      cl_int status = CL_SUCCESS;
      cl_kernel created = clCreateKernel(program, name.c_str(), &status);
      if (status == CL_INVALID_KERNEL_NAME)
        throw Unfit(concat("is stale: kernel '", name, "' is not in it"));
      check(status, "clCreateKernel");
      const auto kernel = Ref(created);
      const auto count = info<cl_uint>(kernel.get(), CL_KERNEL_NUM_ARGS);
      if (count != forms_.parameter_counts[index])
        throw Unfit(concat("is stale: kernel '", name, "' was built with ", count,
                           " parameters but takes ", forms_.parameter_counts[index]));
    }
  }

  const Recipe &recipe_;
  const Forms &forms_;
  cl_context context_;
  const DeviceFacts &device_;
  cl_command_queue waiting_;
  std::multimap<int, Offer> offers_; ///< by preference, and then as they were found
  std::string notes_;
};

} // namespace

Program choose_form(const Recipe &recipe, cl_context context, const DeviceFacts &device,
                    cl_command_queue waiting, const std::function<Program()> &from_source) {
  Choice choice(recipe, context, device, waiting);
  if (std::optional<Program> program = choice.from_binaries())
    return std::move(*program);
  const std::string &notes = choice.notes();
  if (!recipe.forms->has_source)
    throw Error(CL_INVALID_BINARY,
                concat("no binary of ", recipe.name, " will do for ", device.name,
                       ", and the module holds no source"),
                notes.empty() ? "Generate it with --target or --binary." : notes.substr(1));
  try {
    Program program = from_source();
    if (!notes.empty())
      program.why = concat("no binary will do for ", device.name, notes);
    return program;
  } catch (const Error &error) {
    if (notes.empty())
      throw;
    throw Error(error.status(), error.what(),
                concat(error.details(), "\nThe source was tried because:", notes));
  }
}

} // namespace kernelbind::binary
