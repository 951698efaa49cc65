// Kernels among other commands: their order, their copies, their pointers and their failures.
#include "fixture.hpp"

#include <kernelbind/event.hpp>

#include <atomic>
#include <future>
#include <random>
#include <thread>

namespace kernelbind::test {
/// The calls of clEnqueueWriteBuffer and clEnqueueReadBuffer so far.
extern std::atomic<int> uploads, downloads;
} // namespace kernelbind::test

using namespace kernelbind::test;
using sycl::errc;

namespace {

int mixed(int old, int other, int salt) { return (old * 3 + other + salt) % 10007; }

template <class To, class From>
struct Mix {
  To to;
  From from;
  int salt;

  void operator()(sycl::id<1> i) const { to[i] = mixed(to[i], from[i], salt); }
};

template <class To, class From>
Mix(To, From, int) -> Mix<To, From>;

sycl::event mix(sycl::queue &q, sycl::buffer<int> &to, sycl::buffer<int> &from, int salt = 0) {
  return q.submit([&](sycl::handler &h) {
    h.parallel_for(to.get_range(),
                   Mix{sycl::accessor(to, h), sycl::accessor(from, h, sycl::read_only), salt});
  });
}

sycl::event mix(sycl::queue &q, int *to, const int *from, std::size_t count,
                const std::vector<sycl::event> &after = {}) {
  return q.parallel_for(count, after, Mix{to, from, 0});
}

/// Random commands on buffers, their sub-buffers and an allocation, beside the same on vectors.
class RandomProgram {
public:
  RandomProgram(unsigned seed, const std::vector<sycl::queue> &queues)
      : random_(seed), queues_(queues), expected_(count, counting(size)), actual_(expected_) {
    for (Ints &data : actual_)
      wholes_.emplace_back(data);
  }

  /// Returns whether all was as in the serial run.
  bool run(int steps) {
    allocation_ = sycl::malloc<int>(part, queues_[0], static_cast<sycl::usm::alloc>(below(3)));
    last_use_ = queues_[0].fill(allocation_, 0, part);
    for (int step = 0; step < steps; ++step)
      add_step();
    wholes_.clear();
    last_use_.wait();
    sycl::free(allocation_, queues_[0]);
    return is_right_ && actual_ == expected_;
  }

private:
  static constexpr std::size_t count = 3, size = 16, part = 8;

  /// Elements of a buffer, named through a sub-buffer or by a ranged accessor.
  struct View {
    sycl::buffer<int> buffer;
    sycl::id<1> offset;
    int *expected;

    template <class... Options>
    auto access(sycl::handler &h, Options... options) {
      return sycl::accessor(buffer, h, sycl::range(part), offset, options...);
    }
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }

  View view(std::size_t which) {
    const std::size_t first = 4 * below(3);
    int *expected = &expected_[which][first];
    if (below(3) == 0)
      return {{wholes_[which], first, part}, 0, expected};
    return {wholes_[which], first, expected};
  }

  void add_step() {
    const std::size_t which = below(count);
    View to = view(which), from = view((which + 1 + below(count - 1)) % count);
    sycl::queue &q = queues_[below(queues_.size())];
    const int salt = static_cast<int>(below(100));
    switch (const std::size_t kind = below(12)) {
    case 0:
      std::fill_n(to.expected, part, salt);
      q.submit(
          [&](sycl::handler &h) { h.fill(to.access(h, sycl::write_only, sycl::no_init), salt); });
      return;
    case 1:
      std::copy_n(from.expected, part, to.expected);
      q.submit([&](sycl::handler &h) {
        h.copy(from.access(h, sycl::read_only), to.access(h, sycl::write_only));
      });
      return;
    case 2: {
      const sycl::host_accessor seen(from.buffer, sycl::range(part), from.offset, sycl::read_only);
      is_right_ = is_right_ && std::equal(seen.begin(), seen.end(), from.expected);
      return;
    }
    case 3:
      sycl::host_accessor{to.buffer, sycl::range(part), to.offset}[1] = to.expected[1] = salt;
      return;
    case 4:
      return q.wait();
    case 5:
      return through_allocation(to, from);
    default:
      for (std::size_t i = 0; i < part; ++i)
        to.expected[i] = mixed(to.expected[i], from.expected[i], salt);
      q.submit([&](sycl::handler &h) {
        if (kind > 6)
          return h.parallel_for(part, Mix{to.access(h), from.access(h, sycl::read_only), salt});
        h.host_task([each = Mix{to.access(h, sycl::read_write_host_task),
                                from.access(h, sycl::read_only_host_task), salt}] {
          for (std::size_t i = 0; i < part; ++i)
            each(i);
        });
      });
    }
  }

  /// Only events order the users of an allocation. The first two queues are of its context.
  void through_allocation(View &to, View &from) {
    for (std::size_t i = 0; i < part; ++i)
      to.expected[i] = mixed(from.expected[i], from.expected[i], 0);
    const auto after_last = [&](auto describe) {
      last_use_ = queues_[below(2)].submit([&](sycl::handler &h) {
        h.depends_on(last_use_);
        describe(h);
      });
    };
    after_last([&](sycl::handler &h) { h.copy(from.access(h, sycl::read_only), allocation_); });
    last_use_ = mix(queues_[below(2)], allocation_, allocation_, part, {last_use_});
    after_last([&](sycl::handler &h) { h.copy(allocation_, to.access(h, sycl::write_only)); });
  }

  std::mt19937 random_;
  std::vector<sycl::queue> queues_;
  std::vector<Ints> expected_, actual_;
  std::vector<sycl::buffer<int>> wholes_;
  int *allocation_ = nullptr;
  sycl::event last_use_;
  bool is_right_ = true;
};

struct Node {
  const Node *next;
  int value;
};

} // namespace

TEST_CASE("random command groups, from several threads, equal a serial run") {
  const unsigned form_number = GENERATE(0U, 1U, 2U);
  const SharedMemoryForm form(std::array{"", "eager", "lazy"}[form_number]);
  const char *wanted = std::getenv("KERNELBIND_SYCL_PROGRAMS");
  const unsigned programs = wanted ? static_cast<unsigned>(std::stoul(wanted)) : 2;
  const std::vector queues{sycl::queue(), sycl::queue(sycl::property::queue::in_order{}),
                           sycl::queue(sycl::device().get_platform().get_devices().back())};
  std::array<std::vector<unsigned>, 3> wrong_seeds;
  {
    std::vector<std::jthread> threads;
    for (unsigned thread = 0; thread < wrong_seeds.size(); ++thread)
      threads.emplace_back([&, thread] {
        for (unsigned program = 0; program < programs; ++program)
          if (const unsigned seed = (program * 3 + thread) * 3 + form_number;
              !RandomProgram(seed, queues).run(60))
            wrong_seeds[thread].push_back(seed);
      });
  }
  for (const std::vector<unsigned> &seeds : wrong_seeds)
    CHECK(seeds == std::vector<unsigned>());
}

TEST_CASE("a host accessor of a sub-buffer waits for its kernel, behind a later one of the whole") {
  SKIP_UNLESS(platform() != "oclgrind", "a driver that can be flushed behind a user event");
  sycl::queue q;
  Ints data(4, 1), ones(4, 1);
  sycl::buffer whole(data), other(ones);
  sycl::buffer<int> part(whole, 0, 2);
  const kb::detail::object<cl_context> context(
      sycl::get_native<sycl::backend::opencl>(q.get_context()));
  const kb::event gate = kb::event::adopt(clCreateUserEvent(context.handle(), nullptr));
  mix(q, part, other).wait();
  q.submit([&](sycl::handler &h) {
    h.depends_on(sycl::make_event<sycl::backend::opencl>(gate.handle(), q.get_context()));
    h.parallel_for(2, Mix{sycl::accessor(part, h), sycl::accessor(other, h, sycl::read_only), 0});
  });
  mix(q, whole, other);
  const std::jthread opener([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    clSetUserEventStatus(gate.handle(), CL_COMPLETE);
  });
  CHECK(contents(part) == Ints{40, 40});
}

TEST_CASE("a buffer is copied only when someone needs its contents elsewhere") {
  sycl::queue q;
  Ints input = counting(4), output(4, 1);
  uploads = downloads = 0;
  {
    sycl::buffer from(input), to(output);
    sycl::buffer<int> temporary(4);
    mix(q, temporary, from);
    q.wait();
    q.fill(sycl::accessor(to, sycl::write_only, sycl::no_init), 0);
    mix(q, to, from);
    q.wait();
    CHECK(downloads == 0);
    CHECK(contents(to) == input);
    mix(q, to, from);
  }
  CHECK(output == Ints{0, 4, 8, 12});
  // On XRT the runtime fills a new buffer by another call.
  CHECK(uploads <= 1);
  CHECK(downloads == 2);
}

TEST_CASE("kernels take pointers into every kind of allocation") {
  using enum sycl::usm::alloc;
  const SharedMemoryForm form(GENERATE("", "eager", "lazy"));
  sycl::queue q;
  std::vector<int, sycl::usm_allocator<int, shared>> to(4, 1, q);
  int *from = sycl::malloc_host<int>(4, q), *between = sycl::malloc_device<int>(4, q);
  std::iota(from, from + 4, 10);
  const sycl::event first = mix(q, between + 1, from + 2, 2, {q.fill(between, 0, 4)});
  mix(q, to.data() + 2, between + 1, 2, {first}).wait();
  CHECK(Ints(to.begin(), to.end()) == Ints{1, 1, 15, 16});
  to[0] = 2;
  mix(q, from, to.data(), 1);
  q.wait();
  CHECK(from[0] == 32);

  int on_stack = 0;
  check_refused(errc::kernel_argument, "is in no allocation", [&] { mix(q, &on_stack, from, 1); });
  check_refused(errc::kernel_argument, "'to' points to was freed",
                [&] { q.single_task([=] { *from = to[0]; }); });
  sycl::free(from, q);
  sycl::free(between, q);
}

TEST_CASE("a shared allocation that moves lazily stays on the device until it is touched") {
  const SharedMemoryForm form("lazy");
  sycl::queue q;
  constexpr std::size_t size = 1 << 12;
  std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>> data(size, 1, q);
  downloads = 0;
  for (int round = 0; round < 3; ++round)
    mix(q, data.data(), data.data(), size).wait();
  CHECK(downloads == 0);
  std::array<int, 3> seen{};
  {
    std::vector<std::jthread> readers;
    for (int &last : seen)
      readers.emplace_back([&] { last = data.back(); });
  }
  CHECK(seen == std::array{64, 64, 64});
  CHECK(downloads <= 1);
}

TEST_CASE("a pointer to an allocation's end is not the start of its neighbour") {
  const SharedMemoryForm form(GENERATE("eager", "lazy"));
  sycl::queue q;
  constexpr std::size_t size = 1 << 14;
  std::array<int *, 4> starts{};
  for (int *&start : starts)
    start = sycl::malloc_shared<int>(size, q);
  for (int *start : starts)
    CHECK(sycl::get_pointer_type(start + size, q.get_context()) == sycl::usm::alloc::unknown);
  for (int *start : starts)
    sycl::free(start, q);
}

TEST_CASE("a refused launch leaves a shared allocation as it was") {
  const SharedMemoryForm form(GENERATE("eager", "lazy"));
  Errors errors;
  sycl::queue q(errors.handler());
  std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>> data(4, 5, q);
  sycl::buffer<int> shorter(2);
  q.submit([&](sycl::handler &h) {
    h.parallel_for(4, Mix{sycl::accessor(shorter, h), data.data(), 0});
  });
  q.wait_and_throw();
  CHECK(errors.messages.size() == 1);
  CHECK(data[0] == 5);
}

TEST_CASE("local accessors that would not share their elements are refused") {
  sycl::queue q;
  const auto submit = [&](auto size, bool is_copy) {
    q.submit([&](sycl::handler &h) {
      const sycl::local_accessor<int> tile(1, h);
      const auto other = is_copy ? tile : sycl::local_accessor<int>(1, h);
      h.parallel_for(size, [=](auto) { tile[0] = other[0] = 1; });
    });
  };
  const sycl::nd_range<1> one_group(1, 1);
  CHECK_NOTHROW(submit(one_group, false));
  check_refused(errc::kernel_not_supported, "'tile' and 'other' are copies",
                [&] { submit(one_group, true); });
  check_refused(errc::kernel_argument, "needs work-groups", [&] { submit(1, false); });
}

TEST_CASE("a kernel follows pointers in allocations, where the device can") {
  const SharedMemoryForm form(GENERATE("", "eager"));
  sycl::queue q;
  Node *first = sycl::malloc_shared<Node>(1, q), *second = sycl::malloc_shared<Node>(1, q);
  *first = {second, 1};
  *second = {nullptr, 2};
  const auto add_next = [&](const sycl::event &after = {}) {
    return q.single_task(after, [=] { first->value += first->next->value; });
  };
  if (has_svm()) {
    // An allocation that it does not use may be freed while it waits.
    int *unused = sycl::malloc_shared<int>(1, q);
    std::promise<void> go;
    const sycl::event added =
        add_next(q.submit([&](sycl::handler &h) { h.host_task([&] { go.get_future().wait(); }); }));
    sycl::free(unused, q);
    go.set_value();
    added.wait();
    CHECK(first->value == 3);
  } else {
    check_refused(errc::kernel_not_supported, "needs shared virtual memory", add_next);
  }
  sycl::free(first, q);
  sycl::free(second, q);
}

TEST_CASE("a launch that is refused reaches the handler with its cause") {
  Errors errors;
  sycl::queue q(errors.handler());
  Ints data(8);
  sycl::buffer<int> longer(8), shorter(GENERATE(true, false) ? data.data() : nullptr, 4);
  q.submit([&](sycl::handler &h) {
    h.parallel_for(8,
                   Mix{sycl::accessor(shorter, h), sycl::accessor(longer, h, sycl::read_only), 0});
  });
  q.wait_and_throw();
  REQUIRE(errors.messages.size() == 1);
  CHECK_THAT(errors.messages[0],
             contains("commands_test.cpp:") && contains("would write element 4 of 'to'"));
  mix(q, shorter, longer);
  q.wait_and_throw();
  CHECK(errors.messages.size() == 1);

  check_refused(errc::kernel_argument, "handler::require", [&] {
    q.parallel_for(4, Mix{sycl::accessor(longer), sycl::accessor(shorter, sycl::read_only), 0});
  });
}
