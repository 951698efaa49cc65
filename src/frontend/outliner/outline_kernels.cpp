#include "frontend/outliner/outline_kernels.hpp"

#include "frontend/outliner/device/codegen.hpp"
#include "frontend/outliner/device/entry.hpp"
#include "frontend/outliner/identity/layouts.hpp"
#include "frontend/outliner/identity/names.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <fmt/format.h>
#include <llvm/Support/Path.h>

namespace kernelbind::outliner {
namespace {

/// The least CL_DEVICE_MAX_PARAMETER_SIZE that OpenCL allows.
constexpr std::uint64_t most_parameter_bytes = 1024;

/// Those of the SYCL headers and of the C and C++ libraries.
std::vector<std::string> library_folders(const Unit &unit) {
  using llvm::sys::path::parent_path;
  const llvm::StringRef header =
      unit.sources().getPresumedLoc(find_in_detail(unit, "outline")->getLocation()).getFilename();
  std::vector<std::string> folders{parent_path(parent_path(header)).str() + '/'};
  for (const auto &entry : unit.compiler.getHeaderSearchOpts().UserEntries)
    if (entry.Group == clang::frontend::ExternCSystem ||
        llvm::StringRef(entry.Path).contains("/c++/"))
      folders.push_back(entry.Path + '/');
  return folders;
}

/// Columns are left out, as they are those of the rewritten line.
std::string problem_text(const printer::Problem &problem, const std::string &kernel) {
  const auto at = [](const printer::Frame &frame) {
    return frame.file.empty() ? "kernelbind" : fmt::format("{}:{}", frame.file, frame.line);
  };
  std::string text = fmt::format("{}: error: {}\n", at(problem.place), problem.message);
  for (const printer::Frame &frame : problem.calls) {
    if (&frame == &problem.calls.back())
      text += fmt::format("{}: note: in kernel '{}'\n", at(frame), kernel);
    else
      text += fmt::format("{}: note: {} '{}'\n", at(frame),
                          &frame == &problem.calls.front() ? "in" : "called from", frame.function);
  }
  return text;
}

TagSet held_types(const std::vector<KernelUse> &uses) {
  TagSet parts;
  for (const KernelUse &use : uses)
    add_parts(use.object, true, parts);
  return parts;
}

class KernelOutliner {
public:
  KernelOutliner(const Unit &unit, sycl::Outline &outline)
      : unit_(unit), outline_(outline), uses_(find_kernels(unit)),
        patterns_(unit, held_types(uses_)) {}

  bool run(const std::string &name) {
    if (uses_.empty())
      return true;
    llvm::LLVMContext context;
    const DeviceCode code = generate_code(unit_, uses_, context);
    if (!code.module)
      return false;
    build_entries(code);
    if (unit_.has_errors())
      return false;
    std::vector<printer::Kernel> kernels;
    for (const Entry &entry : entries_)
      kernels.push_back(entry.kernel);
    printed_ = printer::print(*code.module, kernels, {library_folders(unit_), {}});
    if (!report_problems())
      return false;
    collect(name);
    return !unit_.has_errors();
  }

private:
  /// Kernels with one pattern get one name, so that their texts can be compared.
  void build_entries(const DeviceCode &code) {
    Names names("_kernel");
    std::map<sycl::Pattern, std::size_t> by_pattern;
    members_.reserve(uses_.size());
    for (const KernelUse &use : uses_) {
      const std::size_t index = entries_.size();
      const std::size_t first =
          by_pattern.try_emplace(patterns_.of(use.object), index).first->second;
      first_alike_.push_back(first);
      members_.push_back(split_object(unit_, use));
      entries_.push_back(build_entry(
          unit_, use, first == index ? names.claim(kernel_label(use)) : entries_[first].kernel.name,
          members_.back(), *code.entries[index]));
    }
  }

  /// Each instantiation of a template would give the same message.
  bool report_problems() const {
    std::set<std::tuple<std::string, unsigned, std::string>> seen;
    for (std::size_t index = 0; index < printed_.size(); ++index)
      for (const printer::Problem &problem : printed_[index].problems)
        if (seen.emplace(problem.place.file, problem.place.line, problem.message).second)
          llvm::errs() << problem_text(problem, entries_[index].kernel.name);
    return seen.empty();
  }

  void error_once(clang::SourceLocation place, const std::string &text) {
    if (reported_.emplace(place, text).second)
      unit_.error(place, text);
  }

  std::vector<sycl::Argument> arguments_of(std::size_t index) {
    std::vector<sycl::Argument> arguments;
    std::uint64_t bytes = 0;
    for (const unsigned parameter : printed_[index].parameters) {
      const auto &[member, kind] = entries_[index].sources[parameter];
      arguments.push_back({kind, member->offset});
      bytes = llvm::alignTo(bytes, member->alignment) + member->size;
      if (member->kind == Member::HostOnly)
        error_once(member->place, member->refusal);
      else if (member->type->isPointerType())
        add_parts(member->type, true, shared_);
    }
    if (bytes > most_parameter_bytes)
      error_once(uses_[index].function->getLocation(),
                 fmt::format("this kernel's captures need {} bytes of parameters, and OpenCL "
                             "promises only {}; put some of them in a buffer or in device memory",
                             bytes, most_parameter_bytes));
    return arguments;
  }

  void check_same_code(std::size_t first, std::size_t second) {
    if (printed_[first].text == printed_[second].text &&
        printed_[first].declarations == printed_[second].declarations &&
        arguments_of(first) == arguments_of(second))
      return;
    error_once(uses_[second].function->getLocation(),
               "two different kernels come from this code, and the host's compiler cannot tell "
               "them apart. Make what differs a template parameter with a name, and give it a "
               "class or an integer");
  }

  void collect(const std::string &name) {
    std::map<std::string, std::vector<const printer::PrintedKernel *>> programs;
    for (std::size_t index = 0; index < uses_.size(); ++index) {
      if (first_alike_[index] != index) {
        check_same_code(first_alike_[index], index);
        continue;
      }
      const printer::PrintedKernel &printed = printed_[index];
      const auto info = unit_.context().getTypeInfoInChars(uses_[index].object);
      outline_.kernels.push_back({entries_[index].kernel.name, patterns_.of(uses_[index].object),
                                  static_cast<std::uint64_t>(info.Width.getQuantity()),
                                  static_cast<std::uint64_t>(info.Align.getQuantity()),
                                  arguments_of(index), printed.loads_pointers});
      programs[fmt::format("{}.sycl{}{}.cl", name, printed.needs_double ? ".fp64" : "",
                           printed.needs_64_bit_atomics ? ".atomic64" : "")]
          .push_back(&printed);
    }
    for (const auto &[file, kernels] : programs)
      outline_.programs.push_back({file, printer::program_text(kernels)});
    // Last, as this follows no pointers, and would keep the above from doing so.
    for (const KernelUse &use : uses_)
      add_parts(use.object, false, shared_);
    for (const clang::TagDecl *tag : shared_)
      if (has_capture_default(*tag))
        error_once(tag->getLocation(), "a kernel holds this lambda; write out its captures");
    outline_.sites = patterns_.sites(shared_);
    outline_.checks = layout_checks(unit_, shared_);
    if (unit_.context().getLangOpts().FastMath)
      outline_.build_options.emplace_back("-cl-fast-relaxed-math");
  }

  const Unit &unit_;
  sycl::Outline &outline_;
  std::vector<KernelUse> uses_;
  Patterns patterns_;
  TagSet shared_; ///< The types whose layout the host and the device must agree on.
  std::set<std::pair<clang::SourceLocation, std::string>> reported_;
  // Each of these has an item for each use.
  std::vector<std::size_t> first_alike_; ///< The first use with the same pattern.
  std::vector<std::vector<Member>> members_;
  std::vector<Entry> entries_;
  std::vector<printer::PrintedKernel> printed_;
};

} // namespace

bool outline_kernels(const Unit &unit, const std::string &name, sycl::Outline &outline) {
  return KernelOutliner(unit, outline).run(name);
}

} // namespace kernelbind::outliner
