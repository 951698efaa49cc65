#include "core/program/choice.hpp"

#include "core/binary/load.hpp"
#include "core/binary/match.hpp"
#include "core/program/bitstreams.hpp"
#include "core/trace/trace.hpp"
#include "support/info.hpp"

namespace kernelbind {
namespace {

/// A binary that is meant for the device, and has not been checked further.
struct Match {
  std::string label;
  binary::Bytes bytes;
  binary::Contents contents;
  const binary::Candidate *candidate;
};

class Choice {
public:
  Choice(const BuildInputs &inputs, cl_context context, const DeviceFacts &device,
         cl_command_queue waiting)
      : inputs_(inputs), forms_(*inputs.forms), context_(context), device_(device),
        waiting_(waiting) {}

  std::optional<Program> from_binaries() {
    if (inputs_.has_other_options || inputs_.is_edited) {
      if (!forms_.binaries.empty())
        note("no binary", inputs_.is_edited ? "was built from the files in KERNELBIND_SOURCE_DIR"
                                            : "was built with the options given at run time");
      return std::nullopt;
    }
    for (const binary::Candidate &candidate : forms_.binaries)
      candidate.is_embedded ? consider_embedded(candidate) : search_for(candidate);
    for (const auto &[rank, match] : matches_) {
      try {
        return load(match);
      } catch (const binary::UnusableBinary &error) {
        note(match.label, error.what());
      } catch (const Error &error) {
        note(match.label,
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

  void add_match(Match match) {
    const int rank = binary::preference(match.contents.record);
    matches_.emplace(rank, std::move(match));
  }

  void consider_embedded(const binary::Candidate &candidate) {
    std::string label = candidate.name + " (embedded)";
    if (candidate.mismatch.empty())
      add_match({std::move(label), candidate.bytes,
                 binary::read_binary(candidate.bytes.view, candidate.is_container), &candidate});
    else
      note(label, candidate.mismatch);
  }

  /// Each folder may hold a file of that name, for a device of its own.
  void search_for(const binary::Candidate &candidate) {
    std::string searched;
    for (const std::string &folder : binary::search_folders()) {
      const std::string path = concat(folder, folder.ends_with('/') ? "" : "/", candidate.name);
      try {
        binary::Bytes bytes = binary::map_file(path);
        if (!bytes.owner) {
          searched += concat(searched.empty() ? "" : ", ", folder);
          continue;
        }
        binary::Contents contents = binary::read_binary(
            bytes.view, candidate.is_container || binary::is_container(path, bytes.view));
        binary::verify_meant_for(contents, device_);
        add_match({path, std::move(bytes), std::move(contents), &candidate});
      } catch (const binary::UnusableBinary &error) {
        note(path, error.what());
      }
    }
    if (!searched.empty())
      note(candidate.name, "is not in " + searched);
  }

  Program load(const Match &match) const {
    const binary::Contents &contents = match.contents;
    const auto joined = contents.record.member_digests.empty()
                            ? nullptr
                            : JoinedBinary::find(context_, device_.id, match.bytes.view);
    if (!contents.is_foreign) {
      if (!joined || !joined->is_loaded())
        binary::verify_checksum(match.bytes.view);
      if (contents.record.is_object)
        throw binary::UnusableBinary("is an object to link, not a program");
      binary::verify_current(contents.record, forms_.kernels, forms_.source_digest);
      binary::verify_inputs(contents.record, match.candidate->linked_digest,
                            match.candidate->flags_digest);
      verify_selectors(contents.record);
    }
    if (!joined)
      return give_to_driver(match);
    const std::shared_ptr<const Program> shared =
        joined->get([&] { return give_to_driver(match); });
    Program member = *shared;
    member.joined = shared;
    member.joined_file = match.candidate->name;
    return member;
  }

  Program give_to_driver(const Match &match) const {
    const binary::Contents &contents = match.contents;
    const bool is_spirv = contents.record.target == binary::target::spirv;
    trace::Span span("build", inputs_.name, waiting_);
    span.note("device", device_.name);
    span.note("from", is_spirv ? "spirv" : "binary");
    span.note("file", match.label);

    Program program;
    if (device_.driver.holds_one_program)
      replace_program(program, contents, context_, device_);
    else
      program.handle = binary::create_program(contents, context_, device_);
    if (const cl_int status = clBuildProgram(program.handle.get(), 1, &device_.id,
                                             inputs_.flags.c_str(), nullptr, nullptr))
      throw Error(status, "clBuildProgram failed",
                  binary::build_log(program.handle.get(), device_.id));
    if (contents.is_foreign)
      verify_kernels(program.handle.get());

    program.form = is_spirv ? KB_FORM_SPIRV : KB_FORM_BINARY;
    // Only a driver's own binary can have been built with macros that change a group's size.
    program.has_generated_sizes =
        contents.record.selectors.empty() || contents.record.target != binary::target::device;
    program.why = concat(match.label, is_spirv ? " is SPIR-V that " : " is a binary that ",
                         device_.name, " takes", notes_);
    // NVIDIA's driver passes the offset in registers that libclc alone does not read.
    program.ignores_offset = contents.is_foreign && contents.record.target == binary::target::ptx &&
                             !contains(contents.payload, "%envreg");
    program.has_narrow_offset = contents.record.target == binary::target::ptx;
    return program;
  }

  void verify_selectors(const binary::Record &record) const {
    const auto describe = [](const std::string &selectors) {
      return selectors.empty() ? "no --options-for" : "--options-for " + selectors;
    };
    if (record.selectors != inputs_.selectors)
      throw binary::UnusableBinary(concat("was built with ", describe(record.selectors), ", but ",
                                          device_.name, " takes ", describe(inputs_.selectors)));
  }

  void verify_kernels(cl_program program) const {
    for (size_t index = 0; index < forms_.kernels.size(); ++index) {
      const std::string &name = forms_.kernels[index].name;
      cl_int status = CL_SUCCESS;
      cl_kernel created = clCreateKernel(program, name.c_str(), &status);
      if (status == CL_INVALID_KERNEL_NAME)
        throw binary::UnusableBinary(concat("is stale: kernel '", name, "' is not in it"));
      check(status, "clCreateKernel");
      const auto kernel = Ref(created);
      const auto count = info<cl_uint>(kernel.get(), CL_KERNEL_NUM_ARGS);
      if (!device_.driver.may_report(count, forms_.parameter_counts[index]))
        throw binary::UnusableBinary(concat("is stale: kernel '", name, "' was built with ", count,
                                            " parameters but takes ",
                                            forms_.parameter_counts[index]));
    }
  }

  const BuildInputs &inputs_;
  const binary::Forms &forms_;
  cl_context context_;
  const DeviceFacts &device_;
  cl_command_queue waiting_;
  std::multimap<int, Match> matches_; ///< by binary::preference, and then as they were found
  std::string notes_;
};

} // namespace

Program choose_form(const BuildInputs &inputs, cl_context context, const DeviceFacts &device,
                    cl_command_queue waiting, const std::function<Program()> &from_source) {
  Choice choice(inputs, context, device, waiting);
  if (std::optional<Program> program = choice.from_binaries())
    return std::move(*program);
  const std::string &notes = choice.notes();
  if (!inputs.forms->has_source)
    throw Error(CL_INVALID_BINARY,
                concat("no binary of ", inputs.name, " will do for ", device.name,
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

} // namespace kernelbind
