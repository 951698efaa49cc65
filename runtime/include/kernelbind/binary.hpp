// Device binaries, reconfiguring FPGAs, and kernels that run together.
#ifndef KERNELBIND_BINARY_HPP
#define KERNELBIND_BINARY_HPP

#include <kernelbind/binary.h>
#include <kernelbind/kernel.hpp>

#include <string>
#include <vector>

KB_BEGIN_NAMES
namespace kb {

/// What a program was made from. PTX counts as a binary.
enum class form : cl_uint {
  source = KB_FORM_SOURCE,
  spirv = KB_FORM_SPIRV,
  binary = KB_FORM_BINARY
};

struct form_choice {
  kb::form form;
  /// The file that was chosen, and a line for each that was passed over.
  std::string why;
};

/// Loads the kernel's program for the device of the queue `target`, and says which form it took.
inline form_choice get_form(detail::any<const kb_kernel *> which,
                            detail::any<cl_command_queue> target = {}) {
  cl_uint chosen = KB_FORM_SOURCE;
  const char *why = "";
  detail::check(kb_get_form(which.raw, target.raw, &chosen, &why));
  return {static_cast<form>(chosen), why};
}

/// Adds a folder to search for binaries that are not embedded.
inline void add_binary_dir(const std::string &folder) {
  detail::check(kb_add_binary_dir(folder.c_str()));
}

/// Whether launching the kernel would make an FPGA switch programs. Loads nothing.
inline bool would_reconfigure(detail::any<const kb_kernel *> which,
                              detail::any<cl_command_queue> target = {}) {
  cl_bool would = CL_FALSE;
  detail::check(kb_would_reconfigure(which.raw, target.raw, &would));
  return would != CL_FALSE;
}

// The same functions for launches that have the options `with`.

inline form_choice get_form_with(detail::any<const kb_kernel *> which, const options &with,
                                 detail::any<cl_command_queue> target = {}) {
  cl_uint chosen = KB_FORM_SOURCE;
  const char *why = "";
  detail::check(kb_get_form_with(which.raw, with.raw().handle(), target.raw, &chosen, &why));
  return {static_cast<form>(chosen), why};
}

inline bool would_reconfigure_with(detail::any<const kb_kernel *> which, const options &with,
                                   detail::any<cl_command_queue> target = {}) {
  cl_bool would = CL_FALSE;
  detail::check(kb_would_reconfigure_with(which.raw, with.raw().handle(), target.raw, &would));
  return would != CL_FALSE;
}

/// One of the kernels of launch_together(). A single-work-item kernel needs no sizes.
class stage {
public:
  stage(bound kernel) : kernel_(std::move(kernel)) { raw_.bound = kernel_.handle(); }

  /// `sizes` holds sizes and options alone: the queue and the events are those of the whole group.
  stage(const launch &sizes, bound kernel) : stage(std::move(kernel)) {
    const kb_launch how = sizes.raw();
    if (how.queue || how.wait_count != 0 || how.blocking || how.indirect_count != 0)
      detail::fail(CL_INVALID_VALUE, "kb::stage: its launch may hold only sizes and options: give "
                                     "the rest to kb::launch_together");
    raw_.global = how.global;
    raw_.local = how.local;
    raw_.offset = how.offset;
    raw_.options = detail::retained(how.options);
    raw_.flags = how.flags;
  }

  // raw_ owns a reference to its options, so that the class keeps the size that it had without.
  stage(const stage &other) : kernel_(other.kernel_), raw_(other.raw_) {
    kb_retain_options(raw_.options);
  }
  stage &operator=(stage other) noexcept {
    std::swap(kernel_, other.kernel_);
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~stage() { kb_release_options(raw_.options); }

  const kb_stage &raw() const noexcept { return raw_; }

private:
  bound kernel_;
  kb_stage raw_{};
};

/// Runs kernels at the same time, each on a queue of its own, as one command of `how`'s queue:
///
///   kb::launch_together(kb::launch(), {m::source.bind(in), {kb::launch(n), m::sink.bind(out)}});
inline event launch_together(const launch &how, const std::vector<stage> &stages) {
  std::vector<kb_stage> list;
  list.reserve(stages.size());
  for (const stage &each : stages)
    list.push_back(each.raw());
  kb_launch raw = how.raw();
  cl_event done = nullptr;
  raw.event = how.wants_event() ? &done : nullptr;
  detail::check(kb_launch_together(&raw, list.data(), static_cast<cl_uint>(list.size())));
  return event::adopt(done);
}

} // namespace kb
KB_END_NAMES

#endif
