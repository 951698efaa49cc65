// Every rank runs these in one order. They need three ranks, and a platform with two devices.
#include "particles.kb.hpp"
#include "strays.kb.hpp"
#include "support/platform.hpp"

#include <kernelbind/mpi.hpp>

#include <CL/cl_half.h>

#include <atomic>
#include <future>
#include <numeric>
#include <thread>

namespace {

using namespace std::chrono_literals;
using Ints = std::vector<int>;
using kb::mpi::operation;

struct Session {
  Session() {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);
    kb::mpi::group().assign_device();
  }
  ~Session() { MPI_Finalize(); }
};

struct Ring {
  static MPI_Comm started() {
    static const Session session;
    return MPI_COMM_WORLD;
  }

  kb::mpi::group world{started()};
  const int rank = world.rank(), size = world.size();
  const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  const kb::transfer blocking = kb::transfer().blocking();

  /// After a failure, the group and the queue go on.
  void check_still_works() const {
    const auto value = kb::buffer<int>::of({rank});
    world.exchange(value, next, value, previous, 999);
    CHECK(value.read() == Ints{previous});
    world.wait();
  }
};

Ints counting(std::size_t count, int first) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

kb::event user_event() {
  return kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr));
}

template <class Body>
void check_fails(const Body &body, const std::string &text) {
  std::string message = "no failure";
  try {
    body();
  } catch (const kb::error &error) {
    message = error.what();
  }
  INFO(message << "\nshould have: " << text);
  CHECK(message.find(text) != std::string::npos);
}

/// Small ones travel in the control messages, and a CPU receives large ones in place.
constexpr std::size_t counts[] = {1, 5'000, 300'000};

} // namespace

TEST_CASE_METHOD(Ring, "the ranks of a node take turns over its devices") {
  const std::vector<kb::device> devices = kb::devices();
  const std::string platform = kernelbind::test::platform();
  SKIP_UNLESS(platform != "default" && platform != "intel-cpu",
              "a platform with two devices alone");
  REQUIRE(devices.size() == 2);
  CHECK(world.assign_device() == devices[rank % 2]);
}

TEST_CASE_METHOD(Ring, "boards that other ranks hold change no rank's turn") {
  SKIP_UNLESS(kernelbind::test::platform() == "intel-board", "a driver that holds its devices");
  const std::vector<kb::device> devices = kb::devices();
  setenv("KERNELBIND_DEVICE", "a10gx", 1);
  setenv("BOARD_CONTENDED", "1", 1);
  CHECK(world.assign_device() == devices[rank % 2]);
  unsetenv("BOARD_CONTENDED");
  setenv("BOARD_BUSY", "1", 1);
  if (rank % 2 == 1)
    CHECK(world.assign_device() == devices[1]);
  unsetenv("BOARD_BUSY");
  unsetenv("KERNELBIND_DEVICE");
}

TEST_CASE_METHOD(Ring, "ranks that share a cache build a program once") {
  SKIP_UNLESS(!kernelbind::test::is_board(), "a driver that gives out binaries");
  MPI_Barrier(MPI_COMM_WORLD);
  kb::build(particles::module());
  kb::release_module(particles::module()); // PoCL's is stored only now, unless a rank was waiting.
  kb_cache_info cache{};
  REQUIRE(kb_get_cache_info(&cache) == CL_SUCCESS);
  int builders = cache.hits == 0;
  MPI_Allreduce(MPI_IN_PLACE, &builders, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  CHECK(builders == 1);
}

TEST_CASE_METHOD(Ring, "transfers keep their place among kernels") {
  for (const std::size_t count : counts) {
    const kb::buffer<int> values(counting(count, rank));
    particles::twice(kb::launch(count), values);
    world.send(values, next);
    world.receive(values, previous);
    particles::twice(kb::launch(count), values);
    world.exchange(values, previous, values, next);
    Ints wanted = counting(count, rank);
    for (int &value : wanted)
      value *= 4;
    CHECK(values.read() == wanted);
  }
  world.wait();
}

TEST_CASE_METHOD(Ring, "each size around the limits of a message arrives whole") {
  for (const std::size_t limit : {3968, 2 * 3968, 3 * 3968, 1 << 20})
    for (const std::size_t length : {limit - 1, limit, limit + 1}) {
      const auto bytes_of = [&](int owner) {
        std::vector<cl_uchar> bytes(length);
        for (std::size_t i = 0; i < length; ++i)
          bytes[i] = static_cast<cl_uchar>((i + owner) % 251);
        return bytes;
      };
      const kb::buffer<cl_uchar> bytes(bytes_of(rank));
      world.exchange(bytes, next, bytes, previous, 0, kb::transfer().blocking(rank != 0));
      INFO(length);
      CHECK((bytes.read() == bytes_of(previous)));
    }
  world.wait();
}

TEST_CASE_METHOD(Ring, "a blocking exchange follows its queue, whatever the sizes of its halves") {
  const kb::buffer<int> sent(counting(counts[rank % 3], rank)), received(counts[previous % 3]);
  // Its answer must come while the calling thread waits for the queue.
  const auto first = kb::buffer<int>::of({rank});
  world.exchange(first, previous, first, next, 1);
  particles::twice(kb::launch(1), sent);
  world.exchange(sent, next, received, previous, 0, blocking);
  Ints wanted = counting(received.size(), previous);
  wanted[0] *= 2;
  CHECK((received.read() == wanted));
  CHECK(first.read() == Ints{next});
  world.wait();
}

TEST_CASE_METHOD(Ring, "a rank that waits for its queue holds up no transfer between others") {
  // Rank 0 is told through shared memory, as any call of MPI there would take its messages in.
  MPI_Win window = MPI_WIN_NULL;
  int *flag = nullptr, unit = 0;
  MPI_Aint bytes = rank == 0 ? sizeof *flag : 0;
  MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &flag, &window);
  MPI_Win_shared_query(window, 0, &bytes, &unit, &flag);
  const std::atomic_ref<int> finished(*flag);
  if (rank == 0)
    finished = 0;
  MPI_Barrier(MPI_COMM_WORLD);

  const kb::buffer<int> values(counting(500, rank));
  const auto one = values.slice(0, 1);
  if (rank == 0) {
    const kb::event go = user_event();
    cl_event raw = go.handle();
    REQUIRE(clEnqueueBarrierWithWaitList(kb_default_queue(), 1, &raw, nullptr) == CL_SUCCESS);
    auto was_told = std::async(std::launch::async, [&] {
      for (int i = 0; i < 6000 && !finished; ++i)
        std::this_thread::sleep_for(10ms);
      const bool told = finished;
      clSetUserEventStatus(raw, CL_COMPLETE);
      return told;
    });
    // The wrong size lets rank 1 know that this call has begun.
    check_fails([&] { world.exchange(values, 1, values, 1, 0, blocking); }, "has 1 x int");
    CHECK(was_told.get());
    CHECK(values.read() == counting(500, 1));
  } else if (rank == 1) {
    world.send(values, 0);
    check_fails([&] { world.receive(one, 0, 0, blocking); }, "has 500 x int");
    for (int i = 0; i < 3; ++i)
      world.send(one, 2, 0, blocking);
    finished = 1;
  } else if (rank == 2) {
    for (int i = 0; i < 3; ++i)
      world.receive(one, 1, 0, blocking);
  }
  check_still_works();
  MPI_Win_free(&window);
}

TEST_CASE_METHOD(Ring, "a transfer waits for events, while kernels of another queue run") {
  const kb::queue side(kb::queue_options::in_order);
  const auto sent = kb::buffer<int>::of({0}), received = kb::buffer<int>::of({0});
  const kb::event go = user_event();
  const kb::event done =
      world.exchange(sent, next, received, previous, 0, kb::transfer(side).after(go));
  sent.write({rank + 1});
  particles::twice(kb::launch(1), sent).wait();
  CHECK(!done.done());
  clSetUserEventStatus(go.handle(), CL_COMPLETE);
  particles::twice(kb::launch(1).after(done), received);
  CHECK(received.read() == Ints{4 * (previous + 1)});
}

TEST_CASE_METHOD(Ring, "transfers of one tag pair up in the order of the calls, not of readiness") {
  const kb::queue late(kb::queue_options::in_order), early(kb::queue_options::in_order);
  const auto first = kb::buffer<int>::of({1}), second = kb::buffer<int>::of({2});
  const auto third = kb::buffer<int>::of({3});
  const kb::buffer<int> got(3);
  const kb::event go = user_event();
  world.send(first, next, 0, kb::transfer(late).after(go));
  world.send(second, next, 0, early);
  world.send(third, next, 5, early);
  world.receive(got.slice(2, 1), previous, 5, blocking);
  world.receive(got.slice(0, 1), previous);
  world.receive(got.slice(1, 1), previous);
  clSetUserEventStatus(go.handle(), CL_COMPLETE);
  CHECK(got.read() == Ints{1, 2, 3});
  world.wait();
}

TEST_CASE_METHOD(Ring, "each face of a grid reaches the opposite face of a neighbour") {
  for (const Ints &sides : {Ints{5, 4}, Ints{5, 4, 3}}) {
    const kb::region grid = sides.size() == 2 ? kb::region(5, 4) : kb::region(5, 4, 3);
    int stride = 1;
    for (unsigned axis = 0; axis < sides.size(); stride *= sides[axis++]) {
      Ints wanted = counting(grid.size(), 100 * rank);
      const kb::buffer<int> cells(wanted);
      const int last = sides[axis] - 1;
      world.exchange(kb::mpi::face(cells, grid, axis, last), next,
                     kb::mpi::face(cells, grid, axis, 0), previous);
      for (int i = 0; i < static_cast<int>(wanted.size()); ++i)
        if (i / stride % sides[axis] == 0)
          wanted[i] = 100 * previous + i + last * stride;
      CHECK(cells.read() == wanted);
    }
  }
  world.wait();
}

TEST_CASE_METHOD(Ring, "a box, a sub-buffer and a buffer that kernels only read can receive") {
  const kb::buffer<int> sent(counting(8, 100 * rank + 1));
  const auto grid = kb::buffer<int>::filled(3 * 4 * 5, 0), whole = kb::buffer<int>::filled(2048, 0);
  cl_mem raw = nullptr;
  REQUIRE(kb_create_buffer(nullptr, CL_MEM_READ_ONLY, sent.size_bytes(), nullptr, &raw) == 0);
  const auto constant = kb::buffer<int>::borrow(raw);
  clReleaseMemObject(raw);
  world.exchange(sent, next, grid.rect(kb::region(2, 2, 2).at(1, 2, 3).in(3, 4, 5)), previous);
  world.exchange(sent, next, whole.sub_buffer(1024, 8), previous);
  world.exchange(sent, next, constant, previous);
  const Ints values = counting(8, 100 * previous + 1);
  Ints in_grid(grid.size()), in_whole(whole.size());
  for (int i = 0; i < 8; ++i)
    in_grid[1 + i % 2 + 3 * (2 + i / 2 % 2) + 12 * (3 + i / 4)] = in_whole[1024 + i] = values[i];
  CHECK(grid.read() == in_grid);
  CHECK((whole.read() == in_whole));
  CHECK(constant.read() == values);
  world.wait();
}

TEST_CASE_METHOD(Ring, "generated structs travel whole") {
  const particles::Particle one{static_cast<cl_char>(rank), {{0, 0, 10}}, 0.5};
  const auto all = kb::buffer<particles::Particle>::of({one, one});
  const kb::buffer<double> weights(2);
  world.exchange(all.slice(0, 1), next, all.slice(1, 1), previous);
  particles::weigh(kb::launch(2), all, weights);
  CHECK(weights.read() == std::vector{10.5 + rank, 10.5 + previous});
}

TEST_CASE_METHOD(Ring, "nothing, no rank and the rank itself are partners") {
  const auto values = kb::buffer<int>::of({1, 2});
  world.exchange(kb::buffer<int>(), next, values.slice(0, 0), previous).wait();
  world.exchange(values, MPI_PROC_NULL, values, MPI_PROC_NULL).wait();
  world.exchange(values.slice(1, 1), rank, values.slice(0, 1), rank);
  CHECK(values.read() == Ints{2, 2});
}

TEST_CASE_METHOD(Ring, "reductions give every rank the result") {
  REQUIRE(size == 3);
  const auto values = kb::buffer<int>::of({rank + 2, -rank});
  const kb::buffer<int> results(8);
  std::size_t at = 0;
  for (const auto combine : {operation::sum, operation::product, operation::min, operation::max})
    world.reduce(values, results.slice(2 * at++, 2), combine);
  CHECK(results.read() == Ints{9, -3, 24, 0, 2, -2, 4, 0});

  const auto vectors = kb::buffer<cl_float2>::filled(counts[2], {{0.5F, static_cast<float>(rank)}});
  world.reduce(vectors, vectors, operation::sum).wait();
  CHECK(vectors.read().back().s[0] == 1.5F);
  CHECK(vectors.read().back().s[1] == 3.0F);
}

TEST_CASE_METHOD(Ring, "halves are reduced as numbers, and may be sent to ushorts") {
  REQUIRE(size == 3);
  using Halves = std::vector<cl_half>;
  const auto halves = [](std::initializer_list<float> numbers) {
    Halves all;
    for (const float number : numbers)
      all.push_back(cl_half_from_float(number, CL_HALF_RTE));
    return all;
  };
  // A sum that was rounded at each step could lose the ones beside 2048.
  const kb::buffer<cl_half> values(halves({0.5F - rank, rank == 0 ? 2048.0F : 1.0F})), results(8);
  std::size_t at = 0;
  for (const auto combine : {operation::sum, operation::product, operation::min, operation::max})
    world.reduce(values.as<cl_half2>(), results.as<cl_half2>().slice(at++, 1), combine);
  CHECK(results.read() == halves({-1.5, 2050, 0.375, 2048, -1.5, 1, 0.5, 2048}));

  const auto reduce = [&](const auto &all) { world.reduce(all, all, operation::sum, blocking); };
  check_fails([&] { rank ? reduce(values.as<cl_half2>()) : reduce(values.as<cl_ushort2>()); },
              "different types");
  world.exchange(values.as<cl_half2>(), next, values.as<cl_ushort2>(), previous, 0, blocking);
  CHECK(values.read()[0] == halves({0.5F - previous})[0]);
  check_fails(
      [&] {
        world.exchange(values.as<cl_half2>(), next, values.as<cl_short2>(), previous, 0, blocking);
      },
      "1 x half2");
}

TEST_CASE_METHOD(Ring, "threads share a group") {
  Ints last(3);
  {
    std::vector<std::jthread> threads;
    for (int tag = 0; tag < 3; ++tag)
      threads.emplace_back([&, tag] {
        const auto value = kb::buffer<int>::of({10 * tag + rank}, kb::queue(kb::default_device()));
        for (int i = 0; i < 4 * size + 1; ++i)
          world.exchange(value, next, value, previous, tag, kb::transfer().blocking(i % 2));
        last[tag] = value.read()[0];
      });
  }
  CHECK(last == Ints{previous, 10 + previous, 20 + previous});
}

TEST_CASE_METHOD(Ring, "a wrong size or type fails on both sides, and changes nothing") {
  for (const std::size_t count : counts) {
    const kb::buffer<int> values(counting(count + rank, 0));
    const auto transfer = [&](const auto &part, const kb::transfer &how) {
      return rank == 0 ? world.send(part, 1, 0, how) : world.receive(part, 0, 0, how);
    };
    if (rank < 2) {
      const std::string theirs = "has " + std::to_string(count + 1 - rank) + " x int";
      check_fails([&] { transfer(values, blocking); }, theirs);
      check_fails([&] { transfer(values, {}).wait(); }, "CL_INVALID_BUFFER_SIZE");
      check_fails([&] { world.wait(); }, theirs);
      check_fails(
          [&] {
            rank ? transfer(values.as<float>().slice(0, count), blocking)
                 : transfer(values, blocking);
          },
          "x float");
    }
    CHECK(values.read() == counting(count + rank, 0));
    check_still_works();
  }
}

TEST_CASE_METHOD(Ring, "a call that is refused fails its partners") {
  const kb::buffer<int> values(4);
  const auto part = values.rect(kb::region(4).in(rank == 0 ? 5 : 4));
  check_fails([&] { world.exchange(part, next, values, previous, 0, blocking); },
              "the buffer has 16 bytes");
  check_fails([&] { world.send(values, size); }, "there is no rank");
  check_fails([&] { world.receive(values, next, -1); }, "must not be negative");
  check_fails([&] { world.send(kb::mpi::face(values, kb::region(2, 2), 2, 0), rank, 7); }, "axis");
  check_still_works();
}

TEST_CASE_METHOD(Ring, "a failed command ahead of a transfer fails both sides") {
  for (const int unlucky : {0, 1})
    for (const std::size_t count : counts) {
      const kb::buffer<int> values(count, kb::queue(kb::default_device()));
      const kb::event doomed = user_event();
      const kb::transfer how = kb::transfer().after(rank == unlucky ? doomed : kb::event());
      if (rank < 2)
        rank == 0 ? world.send(values, 1, 0, how) : world.receive(values, 0, 0, how);
      MPI_Barrier(MPI_COMM_WORLD);
      clSetUserEventStatus(doomed.handle(), CL_OUT_OF_RESOURCES);
      if (rank < 2)
        check_fails([&] { world.wait(); }, "failed with status");
      check_still_works();
    }
}

TEST_CASE_METHOD(Ring, "a checked kernel's bad access is reported, even if the call is wrong too") {
  const auto values = kb::buffer<int>::of({5, 5});
  strays::stray(kb::launch(1), values);
  const auto exchange = [&] {
    world.exchange(values, next, values.slice(0, 1), previous, 0, blocking);
  };
  // Only on other devices does the transfer wait for the queue itself.
  if (kb::default_device().kind() == "cpu") {
    check_fails(exchange, "2 x int");
    check_fails([] { kb::finish(); }, "stray");
  } else {
    check_fails(exchange, "stray");
  }
  check_still_works();
}

TEST_CASE_METHOD(Ring, "a reduction that the ranks disagree on fails on all") {
  const kb::buffer<int> values(counting(4, 0));
  const bool odd_one = rank == 1;
  const auto part = values.slice(0, odd_one ? 3 : 4);
  check_fails([&] { world.reduce(part, part, operation::sum, blocking); }, "from 3 to 4 elements");
  check_fails(
      [&] { world.reduce(values, values, odd_one ? operation::min : operation::max, blocking); },
      "different operations");
  check_fails([&] { world.reduce(values, part, operation::sum, blocking); },
              odd_one ? "the result is 3 x int" : "rank 1 could not take part");
  CHECK(values.read() == counting(4, 0));
  check_still_works();
}

TEST_CASE_METHOD(Ring, "a transfer with no partner times out, and fails a late one") {
  const kb::buffer<int> values(1);
  if (rank == 0) {
    world.set_timeout(50ms);
    check_fails([&] { world.receive(values, 1, 3, blocking); }, "timed out after 0.05 s");
    world.set_timeout(0s);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1)
    check_fails([&] { world.send(values, 0, 3, blocking); }, "rank 0 failed: timed out");
  check_still_works();
}

TEST_CASE_METHOD(Ring, "closing fails the transfers that have no partner") {
  const kb::buffer<int> values(1);
  if (rank == 0) {
    world.send(values, 1, 1);
    check_fails([&] { world.close(); }, "rank 1 closed the group with no such receive");
  } else if (rank == 1) {
    world.receive(values, 0, 2);
    check_fails([&] { world.close(); }, "rank 0 closed the group with no such send");
  } else {
    check_fails([&] { world.reduce(values, values, operation::sum, blocking); },
                "no such reduction");
    check_fails([&] { world.receive(values, 0, 0, blocking); }, "no such send");
    world.close();
  }
  kb::finish();
}

TEST_CASE_METHOD(Ring, "an exception gets out while the other ranks wait in a call of their own") {
  const kb::buffer<int> values(1);
  kb::mpi::group other;
  kb::event unanswered;
  if (rank == 0) {
    check_fails(
        [&] {
          const kb::mpi::group doomed = std::move(other);
          doomed.set_timeout(0s);
          unanswered = doomed.receive(values, 1);
          doomed.send(values, size);
        },
        "there is no rank");
    check_fails([&] { unanswered.wait(); }, "CL_OUT_OF_RESOURCES");
  }
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
  for (int over = 0; !over; std::this_thread::sleep_for(20ms))
    MPI_Test(&barrier, &over, MPI_STATUS_IGNORE);
  if (rank != 0) {
    other.set_timeout(200ms);
    check_fails([&] { other.close(); }, "timed out");
  }
  check_still_works();
}
