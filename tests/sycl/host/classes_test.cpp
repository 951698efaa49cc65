// The host's classes, as far as they need no SYCL kernel.
#include "fixture.hpp"
#include "native.kb.hpp"
#include "support/process.hpp"

#include <CL/sycl.hpp>

#include <csignal>
#include <future>
#include <list>
#include <optional>
#include <thread>

#include <unistd.h>

using namespace kernelbind::test;
using sycl::errc;

static_assert(std::is_trivially_copyable_v<sycl::accessor<int, 2>> &&
              std::is_trivially_copyable_v<sycl::local_accessor<int>>);
static_assert(std::is_same_v<cl::sycl::queue, sycl::queue>);
static_assert(
    !std::is_constructible_v<sycl::accessor<int>, sycl::buffer<const int> &> &&
    !std::is_constructible_v<sycl::accessor<int>, sycl::buffer<float> &> &&
    !std::is_constructible_v<sycl::accessor<int>, sycl::buffer<int> &, decltype(sycl::read_only)>);

namespace {

constexpr auto opencl = sycl::backend::opencl;

template <int N>
sycl::event fill(sycl::queue &q, sycl::buffer<int, N> &buffer, int value) {
  return q.fill(sycl::accessor(buffer, sycl::write_only, sycl::no_init), value);
}

struct LaterKernel {};

} // namespace

template <>
struct sycl::detail::kernel_for<LaterKernel> {
  static constexpr std::size_t device_size = 1, device_alignment = 1;
  static const outlined_kernel &outlined() {
    static const outlined_kernel later{2, nullptr, nullptr, false};
    return later;
  }
};

TEST_CASE("a kernel of a later release is refused") {
  check_refused(errc::kernel_not_supported, "version 2", [] {
    sycl::queue().submit([](sycl::handler &group) {
      sycl::detail::handler_access::launch<void>(group, LaterKernel(), {1, {1, 1, 1}, {}, {}});
    });
  });
}

bool kernelbind::test::has_svm() { return kb::default_device().supports_svm(); }

TEST_CASE("devices and selectors agree with the runtime") {
  const sycl::device chosen;
  CHECK(chosen.get_info<sycl::info::device::name>() == kb::default_device().name());
  CHECK(chosen.get_info<sycl::info::device::max_work_item_sizes<3>>()[2] ==
        chosen.get_info<sycl::info::device::max_work_item_sizes<1>>()[0]);
  CHECK(chosen.has(sycl::aspect::fp64) ==
        !chosen.get_info<sycl::info::device::double_fp_config>().empty());
  CHECK(chosen.get_info<sycl::info::device::sub_group_sizes>() == std::vector<std::size_t>{1});
  CHECK(chosen.get_info<sycl::info::device::max_num_sub_groups>() ==
        chosen.get_info<sycl::info::device::max_work_group_size>());
  CHECK(sycl::device(sycl::default_selector_v) == chosen);
  CHECK(sycl::default_selector().select_device() == chosen);
  CHECK(sycl::device(sycl::aspect_selector(sycl::aspect::usm_device_allocations)) == chosen);

  const auto all = sycl::device::get_devices();
  REQUIRE(all.size() == kb::devices().size());
  CHECK(sycl::device([&](const sycl::device &each) { return each == all.back(); }) == all.back());
  CHECK(chosen.get_platform().get_info<sycl::info::platform::name>() ==
        kb::default_device().platform_name());
  check_refused(errc::runtime, "accepts none of the devices: '",
                [] { sycl::queue([](const sycl::device &) { return -1; }); });

  CHECK(sycl::queue().get_context() == sycl::queue().get_context());
  if (all.back() != chosen)
    check_refused(errc::invalid, "not one of the context's devices",
                  [&] { sycl::queue(sycl::context(chosen), all.back()); });
}

TEST_CASE("a buffer writes back as it was told to") {
  sycl::queue q;
  Ints data = counting(4), other(4);
  const auto fill_and_destroy = [&](sycl::buffer<int> buffer) {
    fill(q, buffer, 7);
    CHECK(contents(buffer) == Ints(4, 7));
    fill(q, buffer, 9);
  };
  const auto changed = [&](auto change) {
    sycl::buffer buffer(data);
    change(buffer);
    return buffer;
  };

  fill_and_destroy(sycl::buffer(std::as_const(data).data(), sycl::range(4)));
  fill_and_destroy(sycl::buffer(data.begin(), data.end()));
  fill_and_destroy(changed([](auto &buffer) { buffer.set_write_back(false); }));
  fill_and_destroy(changed([](auto &buffer) { buffer.set_final_data(nullptr); }));
  fill_and_destroy(changed([&](auto &buffer) { buffer.set_final_data(other.begin()); }));
  CHECK(data == counting(4));
  CHECK(other == Ints(4, 9));

  fill_and_destroy(sycl::buffer(data));
  CHECK(data == Ints(4, 9));

  const std::shared_ptr<int[]> shared(new int[4]{});
  fill_and_destroy(sycl::buffer<int>(shared, 4));
  CHECK(shared[3] == 9);

  const std::list<int> listed{1, 2, 3};
  sycl::buffer copied(listed.begin(), listed.end());
  CHECK(contents(copied) == counting(3, 1));
  sycl::buffer<int> empty(sycl::range(0));
  fill(q, empty, 1);
  CHECK(contents(empty).empty());
}

TEST_CASE("ranged accessors, sub-buffers and other shapes name the right elements") {
  sycl::queue q;
  Ints data = counting(24), out(4);
  sycl::buffer grid(data.data(), sycl::range(2, 3, 4));
  const sycl::accessor box(grid, sycl::range(2, 1, 2), sycl::id(0, 1, 1));
  q.copy(box, out.data()).wait();
  CHECK(out == Ints{5, 6, 17, 18});

  sycl::buffer<int, 2> flat({2, 5});
  fill(q, flat, 0);
  q.copy(box, sycl::accessor(flat, sycl::range(2, 3), sycl::id(0, 2)));
  CHECK(contents(flat) == Ints{0, 0, 5, 6, 17, 0, 0, 18, 0, 0});

  q.fill(box, -1);
  auto line = grid.reinterpret<int, 1>(24);
  sycl::buffer part(line, sycl::id(5), sycl::range(3));
  CHECK(contents(part) == Ints{-1, -1, 7});
  fill(q, part, 3);
  const sycl::host_accessor seen(grid, sycl::range(1, 2, 2), sycl::id(0, 1, 2), sycl::read_only);
  CHECK(Ints(seen.begin(), seen.end()) == Ints{3, 3, 10, 11});
  CHECK(seen[0][1][0] == 10);
  CHECK(seen.get_pointer()[17] == -1);

  check_refused(errc::invalid, "reach beyond its buffer",
                [&] { sycl::accessor(part, sycl::range(2), sycl::id(2)); });
  check_refused(errc::invalid, "contiguous",
                [&] { sycl::buffer(flat, sycl::id(0, 0), sycl::range(2, 2)); });
  check_refused(errc::invalid, "as many bytes", [&] { part.reinterpret<double>(); });
  check_refused(errc::invalid, "overlaps it",
                [&] { q.copy(sycl::accessor(part), sycl::accessor(line)); });
  check_refused(errc::memory_allocation, "too large",
                [] { sycl::buffer<int, 2>({SIZE_MAX / 2, 4}); });
}

TEST_CASE("a host accessor holds back the commands that conflict with it, and no others") {
  sycl::queue q;
  sycl::buffer<int> held(2), unrelated(2);
  Ints out(2);
  sycl::event copied;
  {
    const sycl::host_accessor values(held);
    CHECK(&sycl::host_accessor(held, sycl::read_only)[0] == &values[0]);
    copied = q.copy(sycl::accessor(held, sycl::read_only), out.data());
    fill(q, unrelated, 1).wait();
    CHECK(!is_complete(copied));
    check_refused(errc::invalid, "earlier host accessor", [&] { held.get_host_access(); });
    values[0] = values[1] = 5;
  }
  while (!is_complete(copied))
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  CHECK(out == Ints{5, 5});
}

TEST_CASE("a host accessor that would wait for ever behind its thread's own is refused") {
  sycl::queue q;
  Ints data = counting(4);
  sycl::buffer whole(data), front(whole, sycl::id(0), sycl::range(2)),
      back(whole, sycl::id(2), sycl::range(2));
  {
    const sycl::host_accessor written(front);
    CHECK(contents(back) == Ints{2, 3});
    check_refused(errc::invalid, "overlaps its own", [&] { contents(whole); });
  }
  const sycl::host_accessor read(whole, sycl::read_only);
  CHECK(contents(whole) == counting(4));
  CHECK(contents(front) == Ints{0, 1});
  check_refused(errc::invalid, "only reads it", [&] { whole.get_host_access(); });
  fill(q, whole, 1);
  check_refused(errc::invalid, "earlier host accessor", [&] { contents(whole); });
}

TEST_CASE("a wait behind the thread's own host accessor says why it does not end") {
  sycl::queue q(sycl::property::queue::in_order{});
  sycl::buffer<int> held(1), other(1);
  std::optional<sycl::host_accessor<int>> accessor(std::in_place, held);
  fill(q, held, 1);
  fill(q, other, 2);

  int ends[2];
  REQUIRE(pipe(ends) == 0);
  const int before = dup(STDERR_FILENO);
  dup2(ends[1], STDERR_FILENO);
  auto printed = std::async(std::launch::async, [&] {
    std::string line;
    for (char next = 0; next != '\n' && read(ends[0], &next, 1) == 1;)
      line += next;
    dup2(before, STDERR_FILENO);
    accessor.reset();
    return line;
  });
  q.wait();
  CHECK_THAT(printed.get(), contains("destroy the accessor first"));
  for (const int each : {ends[0], ends[1], before})
    close(each);
}

TEST_CASE("host tasks take their place among commands") {
  sycl::queue q(sycl::property::queue::in_order{});
  std::promise<void> go;
  Ints data(2), seen;
  int *device = sycl::malloc_device<int>(2, q);
  q.submit([&](sycl::handler &h) { h.host_task([&] { go.get_future().wait(), data = {3, 4}; }); });
  q.copy(data.data(), device, 2);
  {
    // The task has the last copy of this buffer.
    sycl::buffer<int> buffer(std::shared_ptr<int[]>(new int[2]), 2);
    q.copy(device, sycl::accessor(buffer, sycl::write_only));
    q.submit([&](sycl::handler &h) {
      const sycl::accessor values(buffer, h, sycl::read_only_host_task);
      h.host_task([&seen, values, buffer] { seen = {values[0], values[1]}; });
    });
  }
  go.set_value();
  q.wait();
  CHECK(seen == Ints{3, 4});
  sycl::free(device, q);
  check_refused(errc::invalid, "only one", [&] {
    q.submit([](sycl::handler &h) { h.host_task([] {}), h.host_task([] {}); });
  });
}

TEST_CASE("a failure reaches the handler once, and cancels only what needs its results") {
  Errors errors;
  sycl::buffer<int> spoiled(1), sound(1);
  const auto spoil = [&](sycl::queue &q) {
    q.submit([&](sycl::handler &h) {
      const sycl::accessor unused(spoiled, h, sycl::write_only_host_task);
      h.host_task([] { throw std::runtime_error("no input"); });
    });
  };
  {
    sycl::queue q(errors.handler());
    int out = -1;
    spoil(q);
    q.copy(sycl::accessor(spoiled, sycl::read_only), &out);
    fill(q, sound, 2);
    q.wait();
    CHECK(errors.messages.empty());
    CHECK_THROWS_WITH(contents(spoiled), "no input");
    q.wait_and_throw();
    q.throw_asynchronous();
    CHECK(errors.messages == std::vector<std::string>{"no input"});
    CHECK(out == -1);
    CHECK(contents(sound) == Ints{2});
    CHECK_NOTHROW(contents(spoiled));
    spoil(q);
    q.wait();
  }
  CHECK(errors.messages.size() == 2);
}

TEST_CASE("events have times on a queue with profiling") {
  using namespace sycl::info::event_profiling;
  sycl::queue timed(sycl::property::queue::enable_profiling{}), plain;
  sycl::buffer<int> buffer(1 << 12);
  const sycl::event filled = fill(timed, buffer, 1);
  CHECK(filled.get_profiling_info<command_submit>() > 0);
  CHECK(filled.get_profiling_info<command_submit>() <= filled.get_profiling_info<command_start>());
  CHECK(filled.get_profiling_info<command_start>() <= filled.get_profiling_info<command_end>());
  check_refused(errc::invalid, "enable_profiling",
                [&] { fill(plain, buffer, 1).get_profiling_info<command_end>(); });
}

TEST_CASE("every kind of allocation can be filled and copied to every other") {
  using enum sycl::usm::alloc;
  const SharedMemoryForm form(GENERATE("", "eager", "lazy"));
  sycl::queue q(sycl::property::queue::in_order{});
  for (const auto from_kind : {device, shared, host})
    for (const auto to_kind : {device, shared, host}) {
      int *from = sycl::malloc<int>(4, q, from_kind);
      int *to = sycl::aligned_alloc<int>(256, 4, q, to_kind);
      CHECK(reinterpret_cast<std::uintptr_t>(to) % 256 == 0);
      CHECK(sycl::get_pointer_type(to + 3, q.get_context()) == to_kind);
      Ints values = counting(4);
      q.copy(values.data(), from, 4);
      q.fill(from + 1, 9, 1);
      q.memset(to, 0xff, 4 * sizeof(int));
      q.copy(from + 1, to + 2, 2);
      q.copy(to, values.data(), 4).wait();
      CHECK(values == Ints{-1, -1, 9, 2});
      if (to_kind != device)
        CHECK(Ints(to, to + 4) == values);
      check_refused(errc::invalid, "beyond its allocation", [&] { q.copy(from + 1, to, 4); });
      sycl::free(from, q);
      sycl::free(to, q);
      check_refused(errc::invalid, "freed already", [&] { sycl::free(to, q); });
    }
  CHECK(sycl::malloc_device(std::size_t{1} << 60, q) == nullptr);
}

TEST_CASE("SYCL and generated wrappers share a queue and memory, in order") {
  const bool is_made_by_sycl = GENERATE(true, false);
  Ints data = counting(4, 1);
  const sycl::queue own(sycl::property::queue::in_order{});
  const kb::queue common =
      is_made_by_sycl ? kb::queue::adopt(sycl::get_native<opencl>(own)) : kb::default_queue();
  sycl::queue q =
      is_made_by_sycl ? own : sycl::make_queue<opencl>(common.handle(), own.get_context());
  const kb::buffer<int> memory(4, common);
  const auto scale = [&](int factor) {
    return native::scale(kb::launch(4).on(common), memory, factor);
  };
  {
    sycl::buffer source(data);
    auto shared = sycl::make_buffer<opencl, int>(memory.handle(), q.get_context());
    // This must first wait for an upload.
    q.copy(sycl::accessor(source, sycl::read_only), sycl::accessor(shared, sycl::write_only));
    scale(2);
    CHECK(contents(shared) == Ints{2, 4, 6, 8});
    sycl::host_accessor{shared}[0] = 1;
    const sycl::event scaled = sycl::make_event<opencl>(scale(3).handle(), q.get_context());
    q.submit([&](sycl::handler &h) {
      h.depends_on(scaled);
      const sycl::accessor values(shared, h);
      h.host_task([=](const sycl::interop_handle &handles) {
        native::scale(kb::launch(2).on(handles.get_native_queue<opencl>()),
                      kb::buffer<int>::borrow(handles.get_native_mem<opencl>(values)[0]), 10);
      });
    });
    q.fill(sycl::accessor(shared, sycl::range(1), sycl::id(3)), 0);
  }
  CHECK(memory.read() == Ints{30, 120, 18, 0});

  sycl::buffer exported(data);
  const kb::detail::object<cl_mem> lent(sycl::get_native<opencl>(exported)[0]);
  native::scale(kb::launch(4).on(common), kb::buffer<int>::borrow(lent.handle()), -1);
  CHECK(contents(exported) == Ints{-1, -2, -3, -4});
}

TEST_CASE("a program ends cleanly with work pending, and no failure is lost") {
  const auto end_by = [](const char *way) {
    const auto folder = std::filesystem::canonical("/proc/self/exe").parent_path();
    return run({"env", "KERNELBIND_SYCL_SHARED=lazy", folder / "sycl_endings", way});
  };
  const Outcome pending = end_by("pending");
  CHECK(pending.status == 0);
  CHECK(pending.out + pending.err == "20 1\n");

  const Outcome unhandled = end_by("unhandled");
  CHECK(unhandled.status == 128 + SIGABRT);
  CHECK(unhandled.out.empty());
  CHECK_THAT(unhandled.err, contains("has no handler") && contains("would read element 99"));
  CHECK_THAT(end_by("leaked").err,
             contains("no handler has been told") && contains("would read element 99"));

  // A fault that is not in an allocation goes on to the earlier handler.
  CHECK(end_by("crash").status != 0);
}
