// What a tuner has been given.
#pragma once

#include "support/parameter_kinds.hpp"
#include "tasks/common.hpp"

#include <kernelbind/tuner.hpp>

#include <map>
#include <optional>

namespace kernelbind::tasks {

struct HeldArgument {
  /// Of the value, or of the handle.
  std::vector<unsigned char> bytes;
  std::uint64_t identity;
  kb::detail::number_layout elements;
  kb::detail::object<cl_mem> memory;
  OtherObject other;
};

struct Candidate {
  std::string name;
  const kb_kernel *original;
  kb::launch how;
  std::vector<HeldArgument> arguments;
  /// Its own, which follow those of `how`.
  std::string options;
  /// All that it is launched with. Set by read_options().
  HeldOptions all_options;

  /// Throws if its own are malformed. They keep the module's present options with them, so that a
  /// winner stays as it was checked.
  void read_options() {
    if (all_options)
      return;
    all_options = merged(how.raw().options, nullptr);
    if (!options.empty() && !is_served(*original))
      all_options = kb::options(original->module)
                        .add(kb::options::borrow(all_options.handle()))
                        .add(options)
                        .raw();
  }

  /// What it may do to an argument.
  cl_uint access(size_t index) const {
    const kb_parameter &parameter = original->parameters[index];
    cl_uint access = KB_ACCESS_NONE;
    kb::detail::check(kb_get_access(original, static_cast<cl_uint>(index), &access));
    const bool has_options = !options.empty() || how.raw().options;
    return access | (has_options ? parameter.declared_access : 0U);
  }

  /// `where`, with all of the candidate's options.
  kb::launch with_options(kb::launch where) const {
    return std::move(where).options(kb::options::borrow(all_options.handle()));
  }

  kb::event launch(const kb::launch &where) const {
    std::vector<kb_arg> raw;
    raw.reserve(arguments.size());
    for (const HeldArgument &argument : arguments)
      raw.push_back({argument.bytes.data(), argument.identity});
    return kb::detail::enqueue(original, where, raw.data());
  }
};

/// A comparison that the user gave for one buffer. With no function, the memory is not compared.
struct Comparison {
  kb::detail::object<cl_mem> kept;
  size_t element_size;
  std::function<bool(const void *first, const void *other)> agree;
};

struct Job {
  std::string name;
  kb::tuner_options options;
  std::map<cl_mem, Comparison> comparisons;
  std::optional<kb_range> size;

  void report(const std::string &line) const {
    if (options.progress)
      options.progress("tuning " + name + ": " + line);
  }
};

inline std::string text_of(const kb_range &range) {
  return joined(std::span(range.size, std::min(range.dimensions, 3U)), "x");
}

/// Checks and times the candidates on `queue`, which has profiling.
std::vector<kb::tuning_trial> search(const Job &job, std::vector<Candidate> &candidates,
                                     const kb::queue &queue);

/// Checks one candidate as search() does.
bool agrees_with_first(const Job &job, std::vector<Candidate> &candidates, size_t index,
                       const kb::queue &queue);

/// As "1.23 ms".
std::string duration_text(double seconds);

} // namespace kernelbind::tasks
