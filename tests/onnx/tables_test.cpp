// Networks whose tables are written by hand, so that each feature of the runtime shows by itself.
#include "parts.kb.hpp"
#include "support/platform.hpp"

#include <kernelbind/builtins.hpp>
#include <kernelbind/network_abi.h>
#include <kernelbind/trace.hpp>

#include <cmath>
#include <cstring>

namespace {

using Numbers = std::vector<float>;
using kernelbind::test::contains;

constexpr kb_operand input{KB_OPERAND_PARAMETER, 0}, output{KB_OPERAND_PARAMETER, 1},
    slot0{KB_OPERAND_SLOT, 0}, slot1{KB_OPERAND_SLOT, 1}, constant0{KB_OPERAND_CONSTANT, 0},
    constant1{KB_OPERAND_CONSTANT, 1};

struct Step {
  const kb_kernel *kernel; ///< Null for a load.
  std::vector<kb_operand> operands;
};

/// A network of the kernels in `parts`, on buffers of four floats. Change it before its first run.
class Network {
public:
  explicit Network(std::vector<Step> steps) : steps_(std::move(steps)) {
    for (const Step &step : steps_)
      rows_.push_back({"a step", step.kernel ? step.kernel->index : KB_NO_KERNEL, kb_range1(4),
                       step.operands.data()});
    add_plan("usual", 0);
  }
  ~Network() { kb_release_module(parts::module()); }

  void add_plan(const char *name, uint32_t devices, uint32_t key_kernel = KB_NO_KERNEL) {
    plans_.push_back(
        {name, key_kernel, rows_.data(), static_cast<uint32_t>(rows_.size()), sizes_, 2});
    devices_.push_back(devices);
  }

  template <class T>
  void add_constant(const std::vector<T> &values, uint32_t conversion = KB_CONVERSION_NONE) {
    constants_.push_back({bytes_.size(), values.size() * sizeof(T)});
    bytes_.append(reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T));
    conversions_.push_back(conversion);
  }

  kb::buffer<float> start(const Numbers &values, kb_launch how = {}) {
    tables_ = {{version, flags, sizes_, bytes_.data(), constants_.data(),
                static_cast<uint32_t>(constants_.size()), plans_.data(),
                static_cast<uint32_t>(plans_.size()), 0},
               version == 1 ? nullptr : devices_.data(),
               version == 1 ? nullptr : conversions_.data()};
    kernel_.extension = &extension_;
    const kb::buffer<float> x(values);
    kb::buffer<float> y(4);
    const cl_mem handles[] = {x.handle(), y.handle()};
    const kb_arg args[] = {{&handles[0], KB_IDENTITY_UNKNOWN}, {&handles[1], KB_IDENTITY_UNKNOWN}};
    kb::detail::check(kb_enqueue(&kernel_, &how, args));
    return y;
  }

  Numbers run(const Numbers &values = {1, 2, 3, 4}, cl_command_queue queue = nullptr) {
    kb_launch how{};
    how.queue = queue;
    how.blocking = CL_TRUE;
    return start(values, how).read();
  }

  uint32_t version = 2, flags = 0;

private:
  static constexpr uint64_t sizes_[] = {16, 16};
  std::vector<Step> steps_;
  std::vector<kb_step> rows_;
  std::vector<kb_plan> plans_;
  std::vector<kb_constant> constants_;
  std::vector<uint32_t> devices_, conversions_;
  std::string bytes_;
  kb_network_2 tables_{};
  const kb_kernel_extension extension_{1, &kb_network_server, &tables_};
  kb_kernel kernel_ = *parts::add_two.handle();
};

/// y = (x * [1, 2, 3, 4] + 2) * 10
struct Layers : Network {
  Layers()
      : Network({{parts::test_weigh.handle(), {constant0, input, slot0}},
                 {parts::add_two.handle(), {slot0, slot1}},
                 {parts::test_weigh.handle(), {constant1, slot1, output}}}) {
    add_constant(Numbers{1, 2, 3, 4});
    add_constant(Numbers(4, 10));
  }
};
const Numbers usual_result{30, 60, 110, 180};

/// How often the trace saw the kernels whose names end with `ending`.
uint64_t launches_of(const std::string &ending) {
  uint64_t calls = 0;
  for (const kb::trace_total &total : kb::get_trace_summary())
    if (const std::string name = total.name;
        name.size() >= ending.size() && name.substr(name.size() - ending.size()) == ending)
      calls += total.calls;
  return calls;
}

} // namespace

TEST_CASE("later runs take other buffers, in tables of either version") {
  Layers network;
  network.version = GENERATE(1, 2);
  CHECK(network.run() == usual_result);
  CHECK(network.run({0, 0, 0, 1}) == Numbers{20, 20, 20, 60});
  CHECK(network.run() == usual_result);
}

TEST_CASE("tables of a later version are refused") {
  Layers network;
  network.version = 3;
  CHECK_THROWS_WITH(network.run(), contains("a later kernelbind"));
}

TEST_CASE("weights are prepared once for all queues, but in each run under a budget") {
  Layers network;
  network.flags = GENERATE(0, KB_NETWORK_HAS_BUDGET);
  network.run();
  kb::start_trace();
  const kb::queue other(kb::default_device());
  CHECK(network.run() == usual_result);
  CHECK(network.run({1, 2, 3, 4}, other.handle()) == usual_result);
  kb::stop_trace();
  CHECK(launches_of("/pack") == (network.flags ? 4 : 0));
  CHECK(launches_of("/halve") == 4);
  CHECK(launches_of("add_two") == 2);
}

TEST_CASE("a run does not wait for the preparation that another queue holds up") {
  SKIP_UNLESS(kernelbind::test::platform() != "oclgrind", "a driver with threads");
  Layers network;
  const kb::queue held(kb::default_device());
  const kb::event gate = kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr));
  const kb::buffer<float> x(Numbers(4)), y(4);
  parts::add_two(kb::launch(4).on(held).after(gate), x, y);
  kb_launch how{};
  how.queue = held.handle();
  const kb::buffer<float> late = network.start({1, 2, 3, 4}, how);
  CHECK(network.run() == usual_result);
  REQUIRE(clSetUserEventStatus(gate.handle(), CL_COMPLETE) == CL_SUCCESS);
  held.finish();
  CHECK(late.read() == usual_result);
}

TEST_CASE("a network follows the choice of an implementation, also after it has run") {
  Layers network;
  network.run();
  kb::choose_implementation(parts::test_weigh, "semantics");
  kb::start_trace();
  CHECK(network.run() == usual_result);
  kb::stop_trace();
  CHECK(launches_of("/halve") == 0);
  CHECK(launches_of("test_weigh") == 2);

  kb::choose_implementation(parts::test_weigh, "broken");
  CHECK_THROWS_WITH(network.run(), contains("at a step: ") && contains("no driver builds this"));
  kb::choose_implementation(parts::test_weigh, "");
  CHECK(network.run() == usual_result);
}

TEST_CASE("a step whose buffer is too short fails, and names the step") {
  Network network({{parts::test_weigh.handle(), {constant0, input, output}}});
  network.add_constant(Numbers(3));
  for (int run = 0; run < 2; ++run)
    CHECK_THROWS_WITH(network.run(),
                      contains("at a step: ") && contains("'weights' holds 3 elements") &&
                          Catch::Matchers::EndsWith("needs 4 (CL_INVALID_BUFFER_SIZE)"));
}

TEST_CASE(
    "a device takes the first plan for its kind whose key is served, or the one that is named") {
  const bool is_simulator = kernelbind::test::platform() == "oclgrind";
  const std::string kind = is_simulator ? "" : kb_device_kind(kb_default_device());
  Layers network;
  network.add_plan("cpu, keyed", CL_DEVICE_TYPE_CPU, parts::test_weigh.handle()->index);
  network.add_plan("gpu", CL_DEVICE_TYPE_GPU);
  network.add_plan("cpu", CL_DEVICE_TYPE_CPU);
  const auto plan = [&] {
    network.run();
    const std::string name = kb_last_implementation();
    kb_release_module(parts::module());
    return name;
  };
  CHECK(plan() == (kind == "cpu" ? "cpu, keyed" : kind == "gpu" ? "gpu" : "usual"));
  kb::choose_implementation(parts::test_weigh, "semantics");
  CHECK(plan() == (kind == "cpu" || kind == "gpu" ? kind : "usual"));

  setenv("KERNELBIND_PLAN", "gpu", 1);
  CHECK(plan() == "gpu");
  setenv("KERNELBIND_PLAN", "other", 1);
  CHECK_THROWS_WITH(plan(), contains("KERNELBIND_PLAN is 'other', but its plans are: usual, cpu"));
  unsetenv("KERNELBIND_PLAN");
}

TEST_CASE("weights are converted as they are uploaded or loaded") {
  const kb_kernel *copy = parts::copy_bits.handle();
  Network network(GENERATE(false, true)
                      ? std::vector<Step>{{nullptr, {constant0, slot0}}, {copy, {slot0, output}}}
                      : std::vector<Step>{{copy, {constant0, output}}});
  SECTION("to float") {
    network.add_constant<cl_half>({0x3c01, 0x0001, 0xfbff, 0x7c00}, KB_CONVERSION_HALF_TO_FLOAT);
    for (int run = 0; run < 2; ++run)
      CHECK(network.run() == Numbers{1 + 0x1p-10F, 0x1p-24F, -65504, INFINITY});
  }
  SECTION("to the nearest half, and to even in a tie") {
    network.add_constant(Numbers{1 + 0x1p-11F, 1 + 0x3p-11F, 1 + 0x1p-11F + 0x1p-23F, 0x1p-25F,
                                 0x3p-25F, -65519, 65520, -0.0F},
                         KB_CONVERSION_FLOAT_TO_HALF);
    std::vector<cl_half> halves(8);
    std::memcpy(halves.data(), network.run().data(), 16);
    CHECK(halves == std::vector<cl_half>{0x3c00, 0x3c02, 0x3c01, 0, 2, 0xfbff, 0x7c00, 0x8000});
  }
}
