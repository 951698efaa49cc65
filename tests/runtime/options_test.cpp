// Launches with options of their own, and how long their builds are kept.
#include "fixture.hpp"
#include "macros.kb.hpp"
#include "options_in_c.h"
#include "shapes.kb.hpp"
#include "support/scratch_folder.hpp"
#include "tunable.kb.hpp"

#include <future>
#include <latch>
#include <optional>
#include <thread>

namespace kernelbind::test {
namespace {

/// Tests share these, as drivers take long over each that is new.
kb::options gain(int value) { return kb::options().define("GAIN", value); }

kb::launch one_with(const kb::options &options) { return kb::launch(1).local(1).options(options); }

struct Accumulator {
  /// What a launch adds for a term of 10.
  cl_int added(const kb::launch &how) const {
    total.fill(0);
    tunable::accumulate(how, total, term);
    return total.read()[0];
  }

  const kb::buffer<cl_int> total{Ints{0}}, term{Ints{10}};
};

/// Different options, each with a build that the driver is made to refuse, which takes no time.
std::vector<kb::options> use_options(int count) {
  static int serial = 0;
  std::vector<kb::options> all;
  while (std::ssize(all) < count) {
    spy::next_build_status = CL_OUT_OF_RESOURCES;
    const kb::options &options = all.emplace_back(kb::options("-Inone").define("SERIAL", ++serial));
    if (kb_build_with(tunable_module(), options.raw().handle(), nullptr) != CL_OUT_OF_RESOURCES)
      FAIL("options that are new were not built");
  }
  return all;
}

/// Whether the caller has the last reference. Drivers and the runtime let go on other threads too.
bool is_released(const kb::program_handle &program, int most_milliseconds = 20'000) {
  for (int waited = 0;; ++waited) {
    cl_uint count = 0;
    REQUIRE_OK(clGetProgramInfo(program.handle(), CL_PROGRAM_REFERENCE_COUNT, sizeof count, &count,
                                nullptr));
    if (count == 1 || waited == most_milliseconds)
      return count == 1;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

} // namespace

TEST_CASE_METHOD(Accumulator, "a launch's options follow the module's, and reach no other launch") {
  CHECK(added(one_with(gain(3))) == 30);
  CHECK(added(one_with({})) == 10);
  kb::set_options(tunable_module(), "-DGAIN=2 -DBIAS=40");
  CHECK(added(one_with(gain(3))) == 70);
  CHECK(added(one_with({})) == 60);
  kb::set_options(tunable_module(), "");
  CHECK(added(one_with(gain(3))) == 30);
}

TEST_CASE_METHOD(Accumulator, "options work from C, and with a bound kernel") {
  REQUIRE_OK(accumulate_twice_in_c(total.handle(), term.handle()));
  CHECK(total.read() == Ints{140});
}

TEST_CASE_METHOD(Accumulator, "equal options share a build, and changing between two is free") {
  kb::start_build_with(tunable_module(), gain(2));
  kb::build_with(tunable_module(), gain(3));
  const kb::program_handle program = kb::get_program_with(tunable::accumulate, gain(2));
  CHECK(program == kb::get_program_with(tunable::accumulate, "-D GAIN=2"));
  CHECK(program != kb::get_program_with(tunable::accumulate, gain(3)));
  CHECK(spy::growth(spy::builds, [&] {
          CHECK(added(one_with(gain(2))) == 20);
          CHECK(added(one_with(gain(3))) == 30);
        }) == 0);

  const kb::launch hows[] = {one_with(gain(2)), one_with(gain(3))};
  const auto alternate = [&] {
    for (const kb::launch &how : hows)
      tunable::accumulate(how, total, term);
  };
  alternate();
  const int allocations = spy::growth(spy::allocations, alternate);
  // The runtime keeps a note of each reconfiguration of an FPGA, and of each write when debugging.
  if (platform() != "intel-fpga" && !is_board() && !std::getenv("KERNELBIND_DEBUG") &&
      available(!is_windows, "a count of the runtime's allocations"))
    CHECK(allocations == 0);
  CHECK(spy::growth(spy::arguments_set, alternate) == 0);
  CHECK(total.read() == Ints{180});
}

TEST_CASE("8 threads, each with its own options on one kernel, get exact results") {
  SKIP_UNLESS(platform() != "oclgrind", "a driver that threads can share");
  constexpr int threads = 8, rounds = 100;
  const kb::options shared = gain(1);
  const std::vector<Accumulator> each(threads);
  std::latch ready(threads);
  std::vector<std::future<void>> running;
  running.reserve(threads);
  for (int index = 0; index < threads; ++index)
    running.push_back(std::async(std::launch::async, [&, index] {
      const auto &[total, term] = each[index];
      const kb::launch own = one_with(gain(index + 1));
      ready.arrive_and_wait();
      for (int round = 0; round < rounds; ++round) {
        tunable::accumulate(own, total, term);
        tunable::accumulate(one_with(shared), total, term);
        tunable::accumulate(one_with(shared.define("GAIN", index + 1)), total, term);
      }
    }));
  // Meanwhile builds are released, and the threads' launchers searched for them.
  for (int round = 0; round < 20; ++round)
    use_options(10);
  for (int index = 0; index < threads; ++index) {
    running[index].get();
    CHECK(each[index].total.read() == Ints{rounds * 10 * (2 * (index + 1) + 1)});
  }
}

TEST_CASE_METHOD(Accumulator, "a launch whose options fail names them, and runs nothing") {
  const int launches = spy::launches;
  CHECK_THROWS_WITH(added(one_with("-DGAIN=nonsense")),
                    contains("kernel 'accumulate'") && contains("the options -DGAIN=nonsense"));
  CHECK_THROWS_WITH(added(one_with("-cl-no-such-flag")), contains("-cl-no-such-flag"));
  const kb::buffer<float> out(1);
  CHECK_THROWS_WITH(macros::real(one_with("-DREAL=float"), out, 1.0),
                    contains("disagree") && contains("the options -DREAL=float"));
  CHECK_THROWS_WITH(macros::number(one_with("-DCHOICE=other"), total), contains("macro CHOICE"));
  CHECK(spy::launches == launches);
  CHECK(added(one_with(gain(3))) == 30);
}

TEST_CASE_METHOD(Accumulator, "a warm-up has the launch's options, and undoes what they write") {
  const kb::options spoil("-DSPOIL=++");
  CHECK(kb::get_access(tunable::accumulate, 1) == kb::access::read);
  CHECK(kb::get_access_with(tunable::accumulate, spoil, 1) == kb::access::read_write);
  const kb::bound bound = tunable::accumulate.bind(total, term);
  bound.warm_up(one_with(spoil));
  CHECK(term.read() == Ints{10});
  CHECK(spy::growth(spy::builds, [&] { bound(one_with(spoil)); }) == 0);
  CHECK(total.read() == Ints{10});
  CHECK(term.read() == Ints{11});
}

TEST_CASE("a stage's options follow those of the whole launch") {
  SKIP_UNLESS(platform() != "oclgrind", "a flush behind a user event");
  const Accumulator first, second;
  std::vector<kb::stage> stages;
  stages.emplace_back(one_with({}), tunable::accumulate.bind(first.total, first.term));
  stages.emplace_back(one_with(gain(3)), tunable::accumulate.bind(second.total, second.term));
  kb::launch_together(kb::launch().options("-DGAIN=2 -DBIAS=40"), stages);
  CHECK(first.total.read() == Ints{60});
  CHECK(second.total.read() == Ints{70});
}

TEST_CASE_METHOD(Accumulator, "the cache keeps options apart, and the trace shows them") {
  SKIP_UNLESS(!is_board(), "a driver that gives out binaries");
  const ScratchFolder folder;
  kb::release_module(tunable_module());
  kb::set_cache_dir((folder / "cache").string());
  const auto trace_of = [&](const char *options, cl_int expected) {
    kb::start_trace((folder / "trace.json").string());
    CHECK(added(one_with(options)) == expected);
    kb::stop_trace();
    kb::release_module(tunable_module());
    return folder.read("trace.json");
  };
  CHECK_THAT(trace_of("-DGAIN=3 -DBIAS=40", 70), contains(R"("from":"source")"));
  CHECK_THAT(trace_of("-DGAIN=2 -DBIAS=40", 60), contains(R"("from":"source")"));
  use_options(65); // Forgets the order that the macros first came in.
  CHECK_THAT(trace_of("-DBIAS=40 -DGAIN=3", 70),
             contains(R"("options":"-DBIAS=40 -DGAIN=3","from":"cache")") &&
                 contains(R"("module":"tunable","options":"-DBIAS=40 -DGAIN=3")"));
  kb::set_cache_dir(nullptr);
}

TEST_CASE_METHOD(Accumulator, "a build is released once enough options have come after it") {
  kb::release_module(tunable_module());
  std::optional<kb::options> held = gain(2);
  const kb::program_handle of_held = kb::get_program_with(tunable::accumulate, *held);
  const kb::program_handle of_idle = kb::get_program_with(tunable::accumulate, gain(3));
  CHECK(added(one_with(gain(3))) == 30);
  // A thread that has ended has a launcher of it too.
  if (platform() != "oclgrind")
    std::thread([&] { tunable::accumulate(one_with(gain(3)).blocking(), total, term); }).join();

  for (int count = 0; count < 63; ++count)
    use_options(1);
  CHECK_FALSE(is_released(of_idle, 0));
  use_options(1);
  CHECK(is_released(of_idle));
  CHECK(added(one_with(gain(3))) == 30);

  std::vector<kb::options> others = use_options(1023);
  CHECK_FALSE(is_released(of_held, 0));
  SECTION("those that the program holds") {
    use_options(1);
    CHECK(is_released(of_held));
    CHECK(added(one_with(*held)) == 20);
  }
  SECTION("those that it lets go of, with no later build") {
    held.reset();
    others.clear();
    CHECK(is_released(of_held));
  }
}

TEST_CASE("a range is rounded up to the group size") {
  const kb::buffer<cl_int> out(9);
  // The global size, the local size and the offset.
  const auto seen = [&](const auto &kernel, kb::launch how) {
    out.fill(-1);
    kernel(how.round_up(), out);
    return out.read();
  };
  REQUIRE_OK(round_up_in_c(out.handle()));
  CHECK(out.read() == Ints{12, 1, 1, 4, 1, 1, 0, 0, 0});
  CHECK(seen(shapes::unbound, kb::launch(8).local(4)) == Ints{8, 1, 1, 4, 1, 1, 0, 0, 0});
  CHECK(seen(shapes::unbound, kb::launch(1, 4, 5).local(4, 2, 3).offset(7, 0, 1)) ==
        Ints{4, 4, 6, 4, 2, 3, 7, 0, 1});
  CHECK(seen(shapes::unbound, kb::launch(7))[0] == 7);
  CHECK(seen(shapes::unbound, kb::launch(5, 0).local(4, 4)) == Ints(9, -1));
  CHECK(seen(shapes::tiled, kb::launch(5, 3)) == Ints{8, 4, 1, 4, 2, 1, 0, 0, 0});
  CHECK(seen(shapes::tiled, kb::launch(4, 1).options("-DTILE=3")) ==
        Ints{6, 2, 1, 3, 2, 1, 0, 0, 0});

  CHECK_THROWS_WITH(seen(shapes::tiled, kb::launch(5, 3).local(2, 2)), contains("requires"));
  CHECK_THROWS_WITH(seen(shapes::tiled, kb::launch(5)), contains("requires work-groups of 4x2x1"));
  CHECK_THROWS_WITH(seen(shapes::unbound, kb::launch(5).local(0)), contains("has a zero"));
  CHECK_THROWS_WITH(seen(shapes::unbound, kb::launch(SIZE_MAX - 1).local(4)),
                    contains("rounded up to a multiple of 4, is more than a size_t holds"));
  CHECK_THROWS_WITH(seen(shapes::unbound, kb::launch(5).local(4).offset(SIZE_MAX - 6)),
                    contains("add up to more than a size_t holds"));
  kb_launch unknown = over(4);
  unknown.flags = uintptr_t{1} << 20;
  CHECK_FAILS(shapes_unbound(&unknown, out.handle()), CL_INVALID_VALUE, "kb_launch.flags");
}

} // namespace kernelbind::test
