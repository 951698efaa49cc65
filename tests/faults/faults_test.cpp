#include "faults.kb.hpp"
#include "layer.hpp"
#include "ramp.kb.hpp"
#include "support/platform.hpp"
#include "support/scratch_folder.hpp"

#include <chrono>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <thread>

using namespace kernelbind::test;
using namespace std::chrono_literals;
using Values = std::vector<cl_int>;

namespace {

// The loader reads it at the first OpenCL call.
[[maybe_unused]] const int layer_chosen = setenv("OPENCL_LAYERS", FAULT_LAYER, 1);

Values counting(cl_int first, std::size_t count = 16) {
  Values values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// A function, because Catch2 would swallow what a read inside REQUIRE throws.
void expect(const Values &actual, const Values &expected) { REQUIRE(actual == expected); }

/// The runtime's own threads may let go a moment after a wait has returned.
std::string leftovers() {
  for (int tries = 0; tries < 5000 && !layer::unbalanced().empty(); ++tries)
    std::this_thread::sleep_for(1ms);
  return layer::unbalanced();
}

/// PoCL takes long to set up its compiler again after its last context has gone.
void start_afresh() {
  static const kb::context kept(kb::find_device(""));
  static const bool loader_has_layers = !layer::unbalanced().empty(); // NVIDIA's own has none.
  REQUIRE(loader_has_layers);
  layer::forget_objects();
}

void make_defaults() { kb::default_queue(); }

/// Runs `scenario` once for each OpenCL call that it makes, with that call failing. Each run starts
/// with only what `prepare` makes. It checks its own results, in case a fault is absorbed.
void fail_each_call(
    const std::function<void()> &scenario, const std::function<void()> &prepare = make_defaults,
    const std::function<void()> &tidy = [] {}) {
  start_afresh();
  int reported = 0;
  for (int number = 1;; ++number) {
    CAPTURE(number);
    prepare();
    std::optional<kb::error> error;
    layer::fail_call(number);
    try {
      scenario();
    } catch (const kb::error &thrown) {
      error = thrown;
    }
    const std::string failed_call = layer::disarm();
    CAPTURE(failed_call);
    if (error) {
      const std::string message = error->what();
      CAPTURE(message);
      REQUIRE_FALSE(failed_call.empty());
      // clSVMAlloc has no status to pass on.
      CHECK(error->status() ==
            (failed_call == "clSVMAlloc" ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_OUT_OF_RESOURCES));
      CHECK_THAT(message, contains(kb_status_name(error->status())));
      CHECK_THAT(message, contains(failed_call) || contains("cannot "));
      REQUIRE_NOTHROW(scenario());
      ++reported;
    }
    tidy();
    kb::release_context(kb::default_context());
    REQUIRE(leftovers() == "");
    if (failed_call.empty())
      break;
  }
  REQUIRE(reported > 0);
}

void launch_once() {
  const kb::buffer<cl_int> values(counting(0));
  faults::advance(kb::launch(16).local(4), values, 2, 4);
  expect(values.read(), counting(2));
}

} // namespace

// A copy retains, which can fail.
template <class... Types>
constexpr bool only_copies_throw =
    ((!std::is_nothrow_copy_assignable_v<Types> && std::is_nothrow_move_assignable_v<Types>) &&
     ...);
static_assert(only_copies_throw<kb::buffer<int>, kb::event, kb::launch, kb::transfer>);

TEST_CASE("the layer sees a leak") {
  start_afresh();
  {
    const kb::buffer<cl_int> values(16);
    kb::release_context(kb::default_context());
    CHECK_THAT(layer::unbalanced(), contains("clCreateBuffer"));
  }
  CHECK(leftovers().empty());
}

TEST_CASE("a build from source, and its way into the cache") {
  fail_each_call(
      [] {
        kb::build(faults_module());
        kb::release_module(faults_module());
      },
      [] {
        make_defaults();
        kb::clear_cache();
      },
      launch_once);
}

TEST_CASE("a first launch, from choosing the device on") {
  fail_each_call(launch_once, [] {});
}

TEST_CASE("a blocking read that fails is done with the host's memory") {
  std::optional<kb::buffer<cl_int>> values;
  kb::event gate;
  std::jthread opener;
  Values host;
  fail_each_call(
      [&] {
        try {
          values->read(host, kb::transfer().after(gate));
        } catch (const kb::error &) {
          const Values at_return(host.begin(), host.end());
          opener.join();
          kb::finish();
          expect(host, at_return);
          throw;
        }
        expect(host, counting(1));
      },
      [&] {
        values.emplace(counting(1));
        host.assign(16, 0);
        gate = kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr));
        opener = std::jthread([&] {
          std::this_thread::sleep_for(20ms);
          layer::open_unseen(gate.handle());
        });
      },
      [&] {
        opener = {};
        gate = {};
        values.reset();
      });
}

TEST_CASE("launches on two queues, bound and traced") {
  const ScratchFolder folder;
  REQUIRE(kb_start_trace((folder / "trace.json").c_str()) == CL_SUCCESS);
  fail_each_call([] {
    const kb::queue other(kb::queue_options::in_order);
    const kb::buffer<cl_int> values(counting(0));
    const kb::launch how = kb::launch(16).local(4);
    const kb::event first = faults::advance(how, values, 1, 4);
    kb::default_queue().flush();
    const auto bound = faults::advance.bind(values, 2, 4);
    const kb::event second = bound(kb::launch(how).on(other).after(first));
    faults::advance(kb::launch(0).on(other).after(second), values, 100, 4).wait();
    expect(values.read(), counting(3));
  });
  CHECK(kb_stop_trace() == CL_SUCCESS);
}

TEST_CASE("a network that loads its weights, on a queue that is out of order") {
  fail_each_call([] {
    const kb::queue queue(kb::queue_options::out_of_order);
    kb::buffer<float> x(std::vector<float>{1, 4, 9, 16}), y(4);
    ramp::run(kb::launch().on(queue).blocking(), x, y);
    Values rounded;
    for (const float value : y.read())
      rounded.push_back(static_cast<cl_int>(std::lround(value)));
    expect(rounded, Values{10, 23, 38, 55});
  });
}

TEST_CASE("transfers of buffers") {
  fail_each_call([] {
    const kb::buffer<cl_int> from(16), to(16);
    from.write(counting(0), kb::transfer().via(kb::route::staged));
    to.fill(7);
    from.slice(0, 8).copy_to(to.slice(8, 8));
    to.map()[0] = 5;
    expect(to.slice(8, 8).read(kb::transfer().via(kb::route::staged)), counting(0, 8));
    expect(to.rect(kb::region(2, 2).in(8, 2)).read(), Values{5, 7, 0, 1});

    const kb::pinned<cl_int> pinned(16);
    from.read(pinned);
    expect(Values(pinned.begin(), pinned.end()), counting(0));
  });
}

TEST_CASE("images and samplers") {
  fail_each_call([] {
    const kb::image2d image({CL_RGBA, CL_SIGNED_INT32}, {2, 2}, counting(9));
    const kb::sampler sampler(kb::coordinates::pixels, kb::addressing::clamp, kb::filter::nearest);
    const kb::buffer<cl_int> out(1);
    faults::first_pixel(kb::launch(1), image, sampler, out);
    expect(out.read(), Values{9});
    expect(image.read<cl_int>(), counting(9));
  });
}

TEST_CASE("shared virtual memory") {
  SKIP_UNLESS(kb::find_device("").supports_svm(), "shared virtual memory");
  fail_each_call([] {
    const kb::svm<cl_int> values(16);
    values.write(counting(0));
    faults::advance(kb::launch(16).local(4), values, 2, 4);
    expect(values.read(), counting(2));
  });
}

TEST_CASE("a copy between contexts") {
  std::optional<kb::context> other;
  fail_each_call(
      [&] {
        const kb::queue there(*other);
        const kb::buffer<cl_int> from(16), to(16, there);
        const kb::event filled = from.fill(3);
        const kb::event copied = from.copy_to(to, kb::transfer().after(filled));
        expect(to.read(kb::transfer().after(copied)), Values(16, 3));
      },
      [&] {
        make_defaults();
        other.emplace(kb::default_device());
      },
      [&] {
        kb::release_context(*other);
        other.reset();
      });
}
