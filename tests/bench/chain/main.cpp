// What a network's runtime costs, and what limits it: a chain of tiny kernels, run as a network and
// with bare calls of the driver, and programs built in turn and side by side.
#include "bench/launch/counting.hpp"
#include "links.kb.hpp"

#include <kernelbind/network_abi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <future>
#include <random>
#include <span>

namespace {

using kb::detail::check;
constexpr uint32_t links_in_chain = counted_launches;
constexpr size_t items = 256, group = 64;

double microseconds_of(const auto &work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

/// Each launch adds one, from one of two buffers to the other.
class Chain {
public:
  explicit Chain(const kb_kernel &link) : network_(*links::narrow.handle()) {
    for (uint32_t index = 0; index < links_in_chain; ++index) {
      std::vector<kb_operand> &operands = operands_.emplace_back();
      for (const kb_parameter &parameter : std::span(link.parameters, link.parameter_count))
        operands.push_back(
            {parameter.kind == KB_PARAMETER_VALUE ? KB_OPERAND_SCALAR : KB_OPERAND_SLOT, 2});
      operands[0] =
          index == 0 ? kb_operand{KB_OPERAND_PARAMETER, 0} : kb_operand{KB_OPERAND_SLOT, index % 2};
      operands[1] = index + 1 == links_in_chain ? kb_operand{KB_OPERAND_PARAMETER, 1}
                                                : kb_operand{KB_OPERAND_SLOT, 1 - index % 2};
      steps_.push_back({"a link", link.index, kb_range1(items), operands.data()});
      add_bare_kernel(link, operands);
    }
    plan_ = {"chain", KB_NO_KERNEL, steps_.data(), links_in_chain, sizes_, 3};
    network_.extension = &extension_;
  }
  ~Chain() {
    for (cl_kernel kernel : bare_)
      clReleaseKernel(kernel);
    kb_release_module(links::module());
  }

  void run_as_network(bool blocks) const {
    const cl_mem handles[] = {ports_[0].handle(), ports_[1].handle()};
    const kb_arg args[] = {{&handles[0], KB_IDENTITY_UNKNOWN}, {&handles[1], KB_IDENTITY_UNKNOWN}};
    kb_launch how{};
    how.blocking = blocks;
    check(kb_enqueue(&network_, &how, args));
  }

  /// It flushes after the first launch and then after every `flush_every`, unless that is zero.
  void run_bare(size_t flush_every = 0, cl_event *end = nullptr) const {
    cl_command_queue queue = kb_default_queue();
    for (size_t index = 0; index < bare_.size(); ++index) {
      check(clEnqueueNDRangeKernel(queue, bare_[index], 1, nullptr, &items, &group, 0, nullptr,
                                   index + 1 == bare_.size() ? end : nullptr));
      if (flush_every != 0 && index % flush_every == 0)
        clFlush(queue);
    }
  }

  void check_result() {
    if (ports_[1].read() != std::vector<float>(items, links_in_chain))
      throw std::runtime_error("the chain's result is wrong");
    ports_[1].write(std::vector<float>(items));
  }

private:
  void add_bare_kernel(const kb_kernel &link, const std::vector<kb_operand> &operands) {
    check(kb_create_kernel(&link, nullptr, &bare_.emplace_back()));
    for (cl_uint index = 0; const auto &[kind, value] : operands)
      if (kind == KB_OPERAND_SCALAR) {
        check(clSetKernelArg(bare_.back(), index++, sizeof value, &value));
      } else {
        cl_mem buffer = (kind == KB_OPERAND_SLOT ? slots_ : ports_)[value].handle();
        check(clSetKernelArg(bare_.back(), index++, sizeof(cl_mem), &buffer));
      }
  }

  static kb::buffer<float> zeros() { return kb::buffer<float>(std::vector<float>(items)); }

  static constexpr uint64_t sizes_[] = {4 * items, 4 * items, 4 * items};
  std::vector<kb::buffer<float>> ports_{zeros(), zeros()}, slots_{zeros(), zeros(), zeros()};
  std::vector<cl_kernel> bare_;
  std::vector<std::vector<kb_operand>> operands_;
  std::vector<kb_step> steps_;
  kb_plan plan_{};
  const kb_network tables_{1, 0, sizes_, nullptr, nullptr, 0, &plan_, 1, 0};
  const kb_kernel_extension extension_{1, &kb_network_server, &tables_};
  kb_kernel network_;
};

/// `enqueue` is followed by clFinish. With `is_held`, the device starts only after the enqueue, and
/// the total leaves the enqueue out.
void time_row(Chain &chain, const char *name, const Runner &enqueue, bool is_held = false) {
  std::vector<double> calls, totals;
  for (int run = 0; run < 51; ++run) {
    const kb::event gate = kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr));
    if (cl_event handle = gate.handle(); is_held)
      check(clEnqueueBarrierWithWaitList(kb_default_queue(), 1, &handle, nullptr));
    calls.push_back(microseconds_of(enqueue));
    totals.push_back((is_held ? 0 : calls.back()) + microseconds_of([&] {
                       if (is_held)
                         check(clSetUserEventStatus(gate.handle(), CL_COMPLETE));
                       check(clFinish(kb_default_queue()));
                     }));
  }
  chain.check_result();
  std::ranges::sort(calls);
  std::ranges::sort(totals);
  std::printf("  %-44s %6.2f %6.2f\n", name, calls[25] / links_in_chain,
              totals[25] / links_in_chain);
}

void time_chain(const kb_kernel &link) {
  Chain chain(link);
  std::printf("%u arguments: microseconds a launch, in the call and until the end\n",
              link.parameter_count);
  time_row(chain, "network", [&] { chain.run_as_network(false); });
  time_row(chain, "network, blocking", [&] { chain.run_as_network(true); });
  time_row(chain, "bare", [&] { chain.run_bare(); });
  time_row(chain, "bare, with a flush after the first", [&] { chain.run_bare(links_in_chain); });
  time_row(chain, "bare, with a flush after every eighth", [&] { chain.run_bare(8); });
  time_row(chain, "bare, waiting for the last one's event", [&] {
    cl_event end = nullptr;
    chain.run_bare(0, &end);
    kb::event::adopt(end).wait();
  });
  time_row(chain, "bare, all enqueued before the device starts", [&] { chain.run_bare(); }, true);
}

/// Each source is new to the driver's cache.
void build_new_program(unsigned salt) {
  const std::string source = "kernel void k(global float *x) { float y = x[0];\n#pragma unroll\n"
                             "for (int i = 1; i < 500; ++i) y = y * x[i] + " +
                             std::to_string(salt) + ".0f; x[0] = y; }";
  const char *text = source.c_str();
  cl_device_id device = kb_default_device();
  cl_program program = clCreateProgramWithSource(kb_default_context(), 1, &text, nullptr, nullptr);
  check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  clReleaseProgram(program);
}

void time_builds() {
  std::random_device salt;
  build_new_program(salt());
  for (const std::launch policy : {std::launch::deferred, std::launch::async}) {
    const double time = microseconds_of([&] {
      std::array<std::future<void>, 8> builds;
      for (std::future<void> &build : builds)
        build = std::async(policy, build_new_program, salt());
      for (std::future<void> &build : builds)
        build.get();
    });
    std::printf("Eight builds, %s: %.0f ms\n",
                policy == std::launch::async ? "on a thread each" : "in turn", time / 1000);
  }
}

[[noreturn]] void be_counted() {
  Chain chain(*links::wide.handle());
  chain.run_as_network(true);
  hold_up(kb_default_queue());
  chain.run_bare();
  counted([&] { chain.run_as_network(false); });
  counted([&] { chain.run_bare(); });
  std::_Exit(0); // The queue never finishes.
}

} // namespace

int main(int count, char **) try {
  if (count > 1)
    be_counted();
  std::printf("%s\n", kb::default_device().name().c_str());
  time_chain(*links::narrow.handle());
  time_chain(*links::wide.handle());
  time_builds();
  std::fflush(stdout);
  if (std::string_view(kb_device_kind(kb_default_device())) == "cpu") {
    const std::vector<double> counts = count_instructions("count", 2);
    std::printf("Instructions a launch: %.0f in a network, %.0f bare\n", counts[0], counts[1]);
  }
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
