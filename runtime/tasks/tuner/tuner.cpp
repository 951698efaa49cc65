// The tuner's interface: gathering candidates, and handing back the winner.
#include "tasks/tuner/record.hpp"

#include "tasks/tuner/elements.hpp"

#include <algorithm>
#include <cstdio>

namespace kernelbind::tasks {

/// One call of add(), with the lists that multiply it.
struct Family {
  Candidate base;
  std::vector<std::pair<std::string, std::vector<long long>>> macros{};
  std::vector<kb_range> local_sizes{};
};

namespace {

template <class Value>
void multiply(std::vector<Candidate> &members, const std::vector<Value> &values, auto apply) {
  if (values.empty())
    return;
  for (const Candidate &member : std::exchange(members, {}))
    for (const Value &value : values)
      apply(members.emplace_back(member), value);
}

void add_options(Candidate &candidate, const std::string &text) {
  candidate.options += (candidate.options.empty() ? "" : " ") + text;
}

void expand(const Family &family, std::vector<Candidate> &all) {
  std::vector<Candidate> members{family.base};
  if (members[0].name.empty()) {
    const kb_launch how = family.base.how.raw();
    const kb_range &local = how.local;
    members[0].name =
        family.base.original->wrapper_name +
        (how.options ? concat(' ', kb_options_text(how.options)) : "") +
        (family.base.options.empty() ? "" : ' ' + family.base.options) +
        (local.dimensions && family.local_sizes.empty() ? " local " + text_of(local) : "");
  }
  for (const auto &[macro, values] : family.macros)
    multiply(members, values, [&name = macro](Candidate &member, long long value) {
      const std::string definition = name + '=' + std::to_string(value);
      member.name += ' ' + definition;
      add_options(member, "-D" + definition);
    });
  multiply(members, family.local_sizes, [](Candidate &member, const kb_range &size) {
    member.name += " local " + (size.dimensions ? text_of(size) : "auto");
    member.how.local(size);
  });
  all.insert(all.end(), members.begin(), members.end());
}

HeldArgument hold(const kb_parameter &parameter, const kb::detail::tuner_argument &given) {
  const auto *bytes = static_cast<const unsigned char *>(given.raw.value);
  const size_t size = parameter.kind == KB_PARAMETER_VALUE ? parameter.size : sizeof(void *);
  HeldArgument held{{bytes, bytes + size}, given.raw.identity, given.elements, {}, {}};
  if (is_object(parameter) && !is_memory(parameter))
    held.other = retain_other(parameter, *static_cast<void *const *>(given.raw.value));
  else if (is_memory(parameter) && given.raw.identity != KB_IDENTITY_SVM)
    held.memory = kb::detail::object<cl_mem>(
        kb::detail::retained(*static_cast<const cl_mem *>(given.raw.value)));
  return held;
}

/// The tuner must be able to undo all that a run does.
void check_repeatable(const Job &job, const Candidate &candidate) {
  const auto refuse = [&](const std::string &cause) {
    throw_error(CL_INVALID_OPERATION, "cannot tune '", job.name, "': '", candidate.name, "' ",
                cause, ", which cannot be undone");
  };
  if (candidate.original->flags & KB_KERNEL_DOES_IO)
    refuse("does input or output");
  if (has_partner(*candidate.original))
    refuse("uses channels");
  if (candidate.how.raw().indirect_count != 0)
    refuse("may write shared virtual memory");
  for (size_t index = 0; index < candidate.arguments.size(); ++index) {
    const kb_parameter &parameter = candidate.original->parameters[index];
    if (parameter.kind == KB_PARAMETER_PIPE)
      refuse(std::string("uses the pipe '") + parameter.name + '\'');
    if (candidate.arguments[index].identity == KB_IDENTITY_SVM &&
        candidate.access(index) & KB_ACCESS_WRITE)
      refuse(std::string("writes the shared virtual memory '") + parameter.name + '\'');
  }
}

/// Waits for all that the candidates would, and returns a queue to time them on.
kb::queue drain_for_timing(const Job &job, const std::vector<Candidate> &candidates) {
  const kb::queue first = kb::queue::borrow(candidates.front().how.raw().queue);
  for (const Candidate &candidate : candidates) {
    const kb_launch how = candidate.how.raw();
    const kb::queue queue = kb::queue::borrow(how.queue);
    if (queue.device() != first.device() || queue.context() != first.context())
      throw_error(CL_INVALID_DEVICE, "cannot tune '", job.name, "': '", candidate.name,
                  "' is for another device or context than the first candidate");
    if (how.wait_count)
      kb::detail::check(kb_wait(how.wait, how.wait_count));
    queue.finish();
  }
  return {first.context(), first.device(), kb::queue_options::profiling};
}

Winner fastest(const std::vector<kb::tuning_trial> &trials) {
  Winner best{0, trials.front().seconds};
  for (size_t index = 1; index < trials.size(); ++index)
    if (trials[index].result == kb::tuning_trial::outcome::timed &&
        trials[index].seconds < best.seconds)
      best = {index, trials[index].seconds};
  return best;
}

/// Compares more than the types' names, as one name may mean two types in two variants.
bool is_alike(const Candidate &winner, const kb_kernel &like,
              const kb::detail::tuner_argument *arguments) {
  if (&like == winner.original)
    return true;
  if (like.parameter_count != winner.original->parameter_count)
    return false;
  for (size_t index = 0; index < like.parameter_count; ++index) {
    const kb_parameter &first = winner.original->parameters[index], &other = like.parameters[index];
    if (first.kind != other.kind || first.size != other.size ||
        first.declared_access != other.declared_access ||
        std::strcmp(first.type, other.type) != 0 || types_differ(*winner.original, like, index) ||
        winner.arguments[index].elements.is_floating != arguments[index].elements.is_floating)
      return false;
  }
  return true;
}

void remember(const Job &job, const Record &record, const Winner &winner) {
  if (const std::string fault = record.store(winner); !fault.empty())
    job.report("it is not remembered: " + fault);
}

std::optional<Winner> recall(const Job &job, const Record &record, std::vector<Candidate> &all) {
  if (const std::optional<Winner> winner = record.load())
    return winner;
  const std::optional<Winner> old = record.load_unchecked();
  if (!old)
    return std::nullopt;
  if (old->index != 0) {
    job.report("checking the winner that an earlier release remembered");
    if (!agrees_with_first(job, all, old->index, drain_for_timing(job, all)))
      return std::nullopt;
  }
  remember(job, record, *old);
  return old;
}

} // namespace
} // namespace kernelbind::tasks

namespace kb {

using namespace kernelbind::tasks;

struct tuner::state {
  Job job;
  std::vector<Family> families;
};

struct tuning::state {
  state(Winner best, Candidate chosen, std::vector<tuning_trial> all)
      : winner(best), candidate(std::move(chosen)), trials(std::move(all)),
        how(candidate.with_options(candidate.how)),
        extension{2, nullptr, candidate.all_options.handle()}, kernel(*candidate.original) {
    kernel.extension = &extension;
  }
  state(const state &) = delete;

  Winner winner;
  Candidate candidate;
  std::vector<tuning_trial> trials;
  kb::launch how;
  /// The kernel with its options, as layer.h describes.
  kb_kernel_extension extension;
  kb_kernel kernel;
};

void print_tuning_progress(const std::string &line) { std::fprintf(stderr, "%s\n", line.c_str()); }

tuner::tuner(std::string job, tuner_options options) : state_(std::make_unique<state>()) {
  if (!(options.tolerance >= 0) || !(options.seconds >= 0) ||
      std::ranges::any_of(options.reserved, std::identity()))
    throw_error(CL_INVALID_VALUE, "a tuner's tolerance and seconds cannot be negative, and its "
                                  "reserved members must be zero");
  state_->job.name = std::move(job);
  state_->job.options = std::move(options);
}

tuner::tuner(tuner &&other) noexcept = default;
tuner &tuner::operator=(tuner &&other) noexcept = default;
tuner::~tuner() = default;

tuner::state &tuner::checked_state() const {
  if (!state_)
    throw_error(CL_INVALID_OPERATION, "the tuner has been moved from");
  return *state_;
}

tuner::candidates tuner::add_raw(const kb_kernel *kernel, const launch &how,
                                 const detail::tuner_argument *arguments) {
  std::vector<Family> &families = checked_state().families;
  Candidate added{"", kernel, how, {}, "", {}};
  for (cl_uint index = 0; index < kernel->parameter_count; ++index)
    added.arguments.push_back(hold(kernel->parameters[index], arguments[index]));
  families.push_back({std::move(added)});
  return {state_.get(), families.size() - 1};
}

tuner::candidates tuner::candidates::named(std::string name) const {
  owner_->families[index_].base.name = std::move(name);
  return *this;
}

tuner::candidates tuner::candidates::options(std::string text) const {
  add_options(owner_->families[index_].base, text);
  return *this;
}

tuner::candidates tuner::candidates::define(std::string macro,
                                            std::vector<long long> values) const {
  if (values.empty())
    throw_error(CL_INVALID_VALUE, "macro ", macro, " has no value to try");
  owner_->families[index_].macros.emplace_back(std::move(macro), std::move(values));
  return *this;
}

tuner::candidates tuner::candidates::local_sizes(std::vector<kb_range> sizes) const {
  if (sizes.empty())
    throw_error(CL_INVALID_VALUE, "there is no local size to try");
  owner_->families[index_].local_sizes = std::move(sizes);
  return *this;
}

void tuner::set_comparison(cl_mem memory, size_t element_size, comparison agree) {
  checked_state().job.comparisons.insert_or_assign(
      memory,
      Comparison{detail::object<cl_mem>(detail::retained(memory)), element_size, std::move(agree)});
}

void tuner::ignore(detail::any<cl_mem> scratch) { set_comparison(scratch.raw, 1, nullptr); }

void tuner::set_size(const kb_range &size) { checked_state().job.size = size; }

tuning tuner::run() const {
  const Job &job = checked_state().job;
  std::vector<Candidate> all;
  for (const Family &family : state_->families)
    expand(family, all);
  if (all.empty())
    throw_error(CL_INVALID_VALUE, "cannot tune '", job.name, "': it has no candidate");
  for (const Candidate &candidate : all)
    check_repeatable(job, candidate);

  const device target = queue::borrow(all.front().how.raw().queue).device();
  const Record record(job, all, target);
  std::vector<tuning_trial> trials;
  std::optional<Winner> winner =
      job.options.use_remembered ? recall(job, record, all) : std::nullopt;
  if (!winner) {
    job.report(std::to_string(all.size()) + " candidates on " + target.name());
    trials = search(job, all, drain_for_timing(job, all));
    winner = fastest(trials);
    job.report("the fastest is " + all[winner->index].name + ", " + duration_text(winner->seconds));
    remember(job, record, *winner);
  }
  all[winner->index].read_options();
  return tuning(std::make_shared<const tuning::state>(*winner, std::move(all[winner->index]),
                                                      std::move(trials)));
}

size_t tuning::index() const { return state_->winner.index; }
const std::string &tuning::name() const { return state_->candidate.name; }
double tuning::seconds() const { return state_->winner.seconds; }
bool tuning::is_remembered() const { return state_->trials.empty(); }
const std::vector<tuning_trial> &tuning::trials() const { return state_->trials; }
const kb_kernel *tuning::kernel() const {
  return state_->candidate.all_options ? &state_->kernel : state_->candidate.original;
}
const kb::launch &tuning::launch() const { return state_->candidate.how; }
const kb::launch &tuning::launch_with_options() const { return state_->how; }
const std::string &tuning::options() const { return state_->candidate.options; }

event tuning::operator()() const { return state_->candidate.launch(state_->how); }

event tuning::call(const kb_kernel *like, const detail::tuner_argument *arguments) const {
  const kb_kernel &winner = *state_->candidate.original;
  if (!is_alike(state_->candidate, *like, arguments))
    throw_error(CL_INVALID_KERNEL_ARGS, "the winner, '", name(),
                "', has other parameter types than '", like->wrapper_name, '\'');
  std::vector<kb_arg> raw;
  raw.reserve(winner.parameter_count);
  for (cl_uint index = 0; index < winner.parameter_count; ++index)
    raw.push_back(arguments[index].raw);
  return detail::enqueue(&winner, state_->how, raw.data());
}

} // namespace kb
