// Times calls of one built-in: by default, and by candidates, which are tuned implementations with
// other values for their `let`s and `define`s. sweep.py runs it.
//
//   bench_builtins_sweep                      prints the device's kind and name
//   bench_builtins_sweep build|time ENTRY     reads candidates and calls, one on each line:
//
//     try IMPLEMENTATION NAME = VALUE, ...    the NAME `when` adds a condition
//     call NAME = VALUE, ...                  as in a sample
//
// `build` only fills the cache of programs. `time` prints lines of: the call's index, the
// candidate's index or -1 for the default, the implementation, microseconds, and a verdict. A check
// takes far longer than a timing. So it checks each candidate on its first call, and the default
// and the fastest on every call.
#include "builtins/dispatch/service.hpp"
#include "builtins/verify/test_call.hpp"
#include "swept.kb.h"

#include <kernelbind/memory.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace {

using namespace kernelbind;
using namespace kernelbind::builtins;

std::vector<format::Assignment> read_assignments(std::string_view text) {
  const std::string place(text);
  format::Reader reader(place);
  std::vector<format::Assignment> list;
  while (!reader.at_end()) {
    std::string name = reader.name();
    reader.expect("=");
    list.push_back({std::move(name), {place, reader.expression()}});
    reader.accept(",");
  }
  return list;
}

void apply(const format::Assignment &change, format::Tuned &manifest) {
  const auto step = std::ranges::find(manifest.steps, change.name, &format::Step::text);
  if (change.name == "when")
    manifest.steps.push_back({format::Step::Kind::condition, "", change.value});
  else if (step != manifest.steps.end())
    step->value = change.value;
  else
    throw std::invalid_argument(concat(manifest.name, " has no let or define ", change.name));
}

/// Null if the device lacks what the implementation needs.
std::unique_ptr<Implementation> make_candidate(const Service &service, std::string_view text) {
  const std::string_view name = take_until(text, ' ');
  const kb_builtin &table = service.builtin.table;
  for (const char *const *source : std::span(table.tuned, table.tuned_count)) {
    auto manifest = std::get<format::Tuned>(read_manifest(source));
    if (manifest.name != name)
      continue;
    for (const format::Assignment &change : read_assignments(text))
      apply(change, manifest);
    if (service.select(manifest.name).empty())
      return nullptr;
    return make_tuned(service.builtin, service.device, std::move(manifest), source);
  }
  throw std::invalid_argument(concat(service.builtin.entry.name, " has no implementation ", name));
}

/// Runs plans as a network does: prepared once, and with intermediate buffers that all share.
class Runner {
public:
  Runner(cl_command_queue queue, bool is_gpu) : filler_(queue, is_gpu ? 1 << 30 : 4) {}

  void run(const Plan &plan, const kb_launch &how, const kb_arg *args) {
    prepare(plan, how, args);
    enqueue(plan, how, args);
    check(kb_finish(how.queue));
  }

  /// By the device's clock, from the end of a first call to the end of the last.
  double microseconds(const Plan &plan, const kb_launch &how, const kb_arg *args) {
    prepare(plan, how, args);
    const auto time = [&](int calls) {
      // The fill keeps the device busy while the host enqueues.
      kb_transfer transfer{};
      transfer.queue = how.queue;
      const cl_uint zero = 0;
      check(kb_fill_buffer(&transfer, filler_.get(), 0, filler_.bytes(), &zero, sizeof zero));
      Ref<cl_event> first, last;
      enqueue(plan, how, args, first.out());
      for (int call = 1; call <= calls; ++call)
        enqueue(plan, how, args, call == calls ? last.out() : nullptr);
      check(kb_finish(how.queue));
      return 1e-3 * static_cast<double>(end_of(last) - end_of(first)) / calls;
    };
    const double once = time(1);
    return once > 200 ? once : std::min(time(10), time(10));
  }

private:
  static cl_ulong end_of(const Ref<cl_event> &event) {
    cl_ulong end = 0;
    check(
        clGetEventProfilingInfo(event.get(), CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
    return end;
  }

  void prepare(const Plan &plan, const kb_launch &how, const kb_arg *args) {
    if (!plan.passes)
      return;
    grow(scratch_, plan.passes->scratch_bytes, how.queue);
    grow(keep_, plan.passes->keep_bytes, how.queue);
    launch(plan.passes->preparation, {*plan.passes, args, scratch_, keep_}, how, nullptr);
  }

  void enqueue(const Plan &plan, kb_launch how, const kb_arg *args, cl_event *done = nullptr) {
    how.blocking = CL_FALSE;
    how.event = done;
    if (plan.passes)
      launch(plan.passes->launches, {*plan.passes, args, scratch_, keep_}, how, done);
    else
      plan(how, args);
  }

  static void launch(const std::vector<Launch> &launches, const OperandValues &values,
                     kb_launch how, cl_event *done) {
    how.blocking = CL_FALSE;
    for (const Launch &each : launches) {
      std::vector<kb_arg> args(each.operands.size());
      std::ranges::transform(each.operands, args.begin(),
                             [&](const Operand &operand) { return values.of(operand); });
      how.global = each.global;
      how.local = each.local;
      how.event = &each == &launches.back() ? done : nullptr;
      check(kb_enqueue(each.kernel, &how, args.data()));
    }
  }

  OwnBuffer filler_;
  std::vector<OwnBuffer> scratch_, keep_;
};

struct Trial {
  int candidate;
  const char *name;
  Plan plan = {};
  double time = INFINITY;
  std::string verdict = "unchecked";

  /// A failure becomes the verdict.
  void attempt(const auto &action) {
    try {
      action();
    } catch (const std::runtime_error &error) {
      time = INFINITY;
      verdict = concat("FAILED: ", error.what());
      std::ranges::replace_if(verdict, [](char c) { return c == '\n' || c == '\t'; }, ' ');
      plan = nullptr;
    }
  }
};

class Sweep {
public:
  Sweep(const kb_kernel *entry, cl_command_queue queue, bool only_builds)
      : queue_(queue), only_builds_(only_builds), service_(entry, queue),
        runner_(queue, !only_builds && service_.device.kind() == "gpu") {}

  void add_candidate(std::string_view text) {
    candidates_.push_back(make_candidate(service_, text));
  }

  void add_call(std::string_view text) {
    TestCall call(service_.builtin, service_.device, {1, read_assignments(text)}, 0, random_);
    std::vector<Trial> trials = plan(call.shape());
    if (only_builds_)
      return;
    call.fill(service_.device, random_);
    measure(call, trials);
    for (const Trial &trial : trials)
      std::cout << joined(std::vector{concat(calls_), concat(trial.candidate), concat(trial.name),
                                      concat(trial.time), trial.verdict},
                          "\t")
                << '\n';
    std::cout.flush();
    ++calls_;
  }

private:
  /// The default, then the candidates that take the call.
  std::vector<Trial> plan(const Shape &shape) {
    std::vector<Trial> trials;
    const auto add = [&](int index, Implementation &implementation) {
      Trial trial{index, implementation.name};
      trial.attempt([&] { trial.plan = service_.plan(implementation, shape, queue_); });
      if (trial.plan || trial.verdict != "unchecked")
        trials.push_back(std::move(trial));
    };
    for (const auto &each : service_.all())
      if (trials.empty() && each->status == KB_IMPLEMENTATION_CHOSEN)
        add(-1, *each);
    for (size_t index = 0; index < candidates_.size(); ++index)
      if (candidates_[index])
        add(static_cast<int>(index), *candidates_[index]);
    return trials;
  }

  void measure(const TestCall &call, std::vector<Trial> &trials) {
    const Plan reference = service_.plan(*service_.select("semantics")[0], call.shape(), queue_);
    const auto result_of = [&](const Plan &plan) {
      return call.run(std::bind_front(&Runner::run, &runner_, plan), queue_, false);
    };
    const TestCall::Contents expected = result_of(reference);
    const auto time_all = [&](const kb_launch &how, const kb_arg *args) {
      for (Trial &trial : trials)
        if (trial.plan)
          trial.attempt([&] { trial.time = runner_.microseconds(trial.plan, how, args); });
    };
    call.run(time_all, queue_, false);
    const auto verify = [&](Trial &trial) {
      trial.attempt([&] {
        const TestCall::Contents result = result_of(trial.plan);
        call.check_bounds(result);
        call.compare(result, expected);
        trial.verdict = "ok";
      });
    };
    for (Trial &trial : trials)
      if (trial.plan && (checked_.insert(trial.candidate).second || trial.candidate < 0))
        verify(trial);
    const auto fastest = [&]() -> Trial & {
      return *std::ranges::min_element(trials, {}, &Trial::time);
    };
    while (fastest().verdict == "unchecked")
      verify(fastest());
  }

  cl_command_queue queue_;
  bool only_builds_;
  Service service_;
  Runner runner_;
  Implementations candidates_;
  std::set<int> checked_;
  std::mt19937_64 random_;
  int calls_ = 0;
};

} // namespace

int main(int argc, char **argv) {
  try {
    Ref<cl_command_queue> queue;
    check(kb_create_queue(nullptr, nullptr, CL_QUEUE_PROFILING_ENABLE, queue.out()));
    if (argc != 3) {
      const Device device(queue.get());
      std::cout << device.kind() << '\t' << device.name << '\n';
      return 0;
    }
    std::string wrapper = argv[2];
    std::ranges::replace(wrapper, '.', '_');
    const kb_kernel *entry = kb_find_kernel(swept_module(), wrapper.c_str());
    if (!entry)
      throw std::invalid_argument(kb_last_error());
    Sweep sweep(entry, queue.get(), std::string_view(argv[1]) == "build");
    for (std::string line; std::getline(std::cin, line);) {
      std::string_view text = line;
      if (take_until(text, ' ') == "try")
        sweep.add_candidate(text);
      else
        sweep.add_call(text);
    }
    return 0;
  } catch (const std::exception &error) {
    std::cerr << "bench_builtins_sweep: " << error.what() << '\n';
    return 1;
  }
}
