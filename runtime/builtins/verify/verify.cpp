// Compares each implementation of a built-in with its reference kernel.
#include "builtins/dispatch/server.hpp"
#include "builtins/verify/test_call.hpp"

#include <algorithm>

namespace kernelbind::builtins {
namespace {

struct Verdict {
  Implementation *implementation;
  cl_uint calls = 0;
  double error = 0;
  std::string failure = {};
};

class Verification {
public:
  Verification(Service &service, cl_command_queue queue, const char *choice, std::uint64_t seed)
      : service_(service), queue_(queue), seed_(seed) {
    std::vector<Implementation *> selected = service.select(choice ? choice : "");
    for (const auto &each : service.all())
      if (!choice && each->status <= KB_IMPLEMENTATION_ON_REQUEST)
        selected.push_back(each.get());
    for (Implementation *each : selected)
      if (std::string_view(each->way) != "stream")
        verdicts_.push_back({each});
  }

  const std::vector<Verdict> &run() {
    try_samples(service_.builtin.entry.samples, verdicts_);
    for (Verdict &verdict : verdicts_) {
      try_samples(verdict.implementation->samples(), {&verdict, 1});
      if (verdict.calls == 0 && verdict.failure.empty())
        verdict.failure = "it took none of the samples";
    }
    return verdicts_;
  }

private:
  void try_samples(std::span<const format::Sample> samples, std::span<Verdict> verdicts) {
    std::mt19937_64 random(seed_);
    for (const format::Sample &sample : samples)
      for (size_t repeat = 0; repeat < sample.count && !verdicts.empty(); ++repeat) {
        TestCall call(service_.builtin, service_.device, sample, repeat, random);
        call.fill(service_.device, random);
        if (call.shape().is_empty())
          continue;
        try_call(call, verdicts);
        for (const TestCall &variant : call.in_place())
          try_call(variant, verdicts);
      }
  }

  TestCall::Contents run_reference(const TestCall &call) const {
    // With one local size, PoCL compiles the kernel once.
    const auto in_groups_of_one = [&](kb_launch how, const kb_arg *args) {
      how.local = {how.global.dimensions, {1, 1, 1}};
      check(kb_enqueue(service_.builtin.table.semantics, &how, args));
    };
    return call.run(in_groups_of_one, queue_, false);
  }

  void try_call(const TestCall &call, std::span<Verdict> verdicts) {
    std::optional<TestCall::Contents> expected;
    for (Verdict &verdict : verdicts) {
      if (!verdict.failure.empty())
        continue;
      try {
        const Plan plan = service_.plan(*verdict.implementation, call.shape(), queue_);
        if (!plan)
          continue;
        ++verdict.calls;
        if (!expected)
          expected = run_reference(call);
        const std::string_view way = verdict.implementation->way;
        if (way == "semantics")
          call.check_bounds(*expected);
        for (const bool constant_inputs : {false, true})
          if (way != "semantics" && !(constant_inputs && way == "driver")) {
            const TestCall::Contents result = call.run(plan, queue_, constant_inputs);
            call.check_bounds(result);
            verdict.error = std::max(verdict.error, call.compare(result, *expected));
          }
      } catch (const std::runtime_error &error) {
        verdict.failure = concat(error.what(), ", with ", call.description());
      }
    }
  }

  Service &service_;
  cl_command_queue queue_;
  std::uint64_t seed_;
  std::vector<Verdict> verdicts_;
};

} // namespace
} // namespace kernelbind::builtins

cl_int kb_verify_builtin(const kb_kernel *kernel, cl_command_queue queue, const char *choice,
                         uint64_t seed, void (*report)(void *user, const kb_verdict *verdict),
                         void *user) {
  using namespace kernelbind;
  using namespace kernelbind::builtins;
  return guard_served(__func__, kernel, [&] {
    const std::shared_ptr<Service> service = find_service(kernel, queue);
    Verification verification(*service, queue_or_default(queue), choice, seed);
    const std::vector<Verdict> &verdicts = verification.run();
    for (const Verdict &verdict : verdicts) {
      const kb_verdict row{verdict.implementation->name, verdict.calls,
                           verdict.failure.empty(),      verdict.error,
                           verdict.failure.c_str(),      {}};
      if (report)
        report(user, &row);
    }
    for (const Verdict &verdict : verdicts)
      if (!verdict.failure.empty())
        fail(CL_INVALID_KERNEL_DEFINITION, '\'', verdict.implementation->name, "' fails on ",
             service->device.name, ": ", verdict.failure);
  });
}
