// Ranks in a ring pass buffers on, by kernelbind::mpi and by a read, MPI_Sendrecv and a write.
#include <kernelbind/mpi.hpp>
#include <kernelbind/pinned.hpp>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <numeric>
#include <random>
#include <thread>

namespace {

struct Way {
  std::function<void()> run;
  std::vector<double> seconds = {};

  double median_us() {
    std::ranges::sort(seconds);
    return 1e6 * seconds[seconds.size() / 2];
  }
};

/// Runs one job at a time, and sleeps in between.
class Helper {
public:
  ~Helper() {
    give([this] { stopping_ = true; });
    thread_.join();
  }

  void give(std::function<void()> job) {
    {
      const std::lock_guard lock(mutex_);
      job_ = std::move(job);
    }
    changed_.notify_one();
  }

private:
  std::function<void()> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return bool(job_); });
    return std::exchange(job_, nullptr);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> job_;
  bool stopping_ = false;
  std::thread thread_{[this] {
    while (!stopping_)
      take()();
  }};
};

/// The peer. It makes no check, and leaves errors to the comparison of the values.
struct ByHand {
  cl_mem sent, received;
  std::size_t count;
  int to, from;
  cl_command_queue queue = kb_default_queue();
  cl_context context = kb_default_context();
  std::size_t bytes = count * sizeof(cl_uint);

  void pass_on(cl_uint *host) const {
    MPI_Sendrecv(host, static_cast<int>(count), MPI_UINT32_T, to, 0, host + count,
                 static_cast<int>(count), MPI_UINT32_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  void blocking(cl_uint *host) const {
    clEnqueueReadBuffer(queue, sent, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr);
    pass_on(host);
    clEnqueueWriteBuffer(queue, received, CL_TRUE, 0, bytes, host + count, 0, nullptr, nullptr);
  }

  /// Returns at once, with an event that kernels can wait for. So a thread must call MPI.
  kb::event with_event(cl_uint *host, Helper &helper) const {
    cl_event read = nullptr, written = nullptr, arrived = clCreateUserEvent(context, nullptr);
    clEnqueueReadBuffer(queue, sent, CL_FALSE, 0, bytes, host, 0, nullptr, &read);
    clEnqueueWriteBuffer(queue, received, CL_FALSE, 0, bytes, host + count, 1, &arrived, &written);
    clFlush(queue);
    helper.give([=, this] {
      clWaitForEvents(1, &read);
      pass_on(host);
      clSetUserEventStatus(arrived, CL_COMPLETE);
      clReleaseEvent(read);
      clReleaseEvent(arrived);
    });
    return kb::event::adopt(written);
  }
};

std::vector<cl_uint> values_of(int rank, std::size_t count) {
  std::vector<cl_uint> values(count);
  std::iota(values.begin(), values.end(), 1000 * rank);
  return values;
}

void measure(const kb::mpi::group &world, std::size_t bytes, int rounds) {
  const std::size_t count = bytes / sizeof(cl_uint);
  const int to = (world.rank() + 1) % world.size();
  const int from = (world.rank() + world.size() - 1) % world.size();
  const kb::buffer<cl_uint> sent(values_of(world.rank(), count)), received(count);
  const std::vector<cl_uint> wanted = values_of(from, count);
  std::vector<cl_uint> ordinary(2 * count);
  kb::pinned<cl_uint> pinned(2 * count);
  const ByHand by_hand{sent.handle(), received.handle(), count, to, from};
  Helper helper;

  Way with_malloc{[&] { by_hand.blocking(ordinary.data()); }};
  Way with_pinned{[&] { by_hand.blocking(pinned.data()); }};
  Way with_thread{[&] { by_hand.with_event(pinned.data(), helper).wait(); }};
  Way blocking{[&] { world.exchange(sent, to, received, from, 0, kb::transfer().blocking()); }};
  Way with_event{[&] { world.exchange(sent, to, received, from).wait(); }};
  std::vector ways{&with_malloc, &with_pinned, &with_thread, &blocking, &with_event};
  // A way's time depends on the threads that the one before left awake. All ranks shuffle alike.
  std::mt19937 random(1);
  for (int round = 0; round < rounds; ++round) {
    std::ranges::shuffle(ways, random);
    for (Way *way : ways) {
      received.fill(0).wait();
      MPI_Barrier(MPI_COMM_WORLD);
      const double start = MPI_Wtime();
      way->run();
      kb::finish();
      double seconds = MPI_Wtime() - start;
      MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
      way->seconds.push_back(seconds);
      if (round % 20 == 0 && received.read() != wanted)
        throw std::runtime_error("the wrong values arrived");
    }
  }

  if (world.rank() != 0)
    return;
  const double best = std::min(with_malloc.median_us(), with_pinned.median_us());
  std::printf("%9zu%7d", bytes, rounds);
  for (Way *way : {&with_malloc, &with_pinned, &with_thread, &blocking, &with_event})
    std::printf("%9.1f", way->median_us());
  std::printf("%10.2f%7.2f%18.2f\n", blocking.median_us() / best, with_event.median_us() / best,
              with_event.median_us() / with_thread.median_us());
}

} // namespace

int main() {
  try {
    kb::mpi::group world;
    const kb::device device = world.assign_device();
    if (world.rank() == 0)
      std::printf("%s, %d ranks; median microseconds\n"
                  "                             by hand         kernelbind   to blocking by hand"
                  "   to event by hand\n"
                  "    bytes rounds   malloc   pinned    event blocking    event  blocking  event"
                  "             event\n",
                  device.name().c_str(), world.size());
    measure(world, 4 << 10, 1001);
    measure(world, 256 << 10, 501);
    measure(world, 16 << 20, 41);
    world.close();
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "exchange: %s\n", error.what());
    return 1;
  }
}
