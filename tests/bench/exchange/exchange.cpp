// Ranks in a ring pass buffers on, by kernelbind::mpi and by a read, MPI_Sendrecv and a write.
#include <kernelbind/mpi.hpp>
#include <kernelbind/pinned.hpp>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <numeric>

namespace {

constexpr int rounds = 41;

struct Way {
  std::function<void()> run;
  std::vector<double> seconds = {};

  double median_us() {
    std::ranges::sort(seconds);
    return 1e6 * seconds[seconds.size() / 2];
  }
};

std::vector<cl_uint> values_of(int rank, std::size_t count) {
  std::vector<cl_uint> values(count);
  std::iota(values.begin(), values.end(), 1000 * rank);
  return values;
}

void measure(const kb::mpi::group &world, std::size_t bytes) {
  const std::size_t count = bytes / sizeof(cl_uint);
  const int to = (world.rank() + 1) % world.size();
  const int from = (world.rank() + world.size() - 1) % world.size();
  const kb::buffer<cl_uint> sent(values_of(world.rank(), count)), received(count);
  const std::vector<cl_uint> wanted = values_of(from, count);
  std::vector<cl_uint> ordinary(2 * count);
  kb::pinned<cl_uint> pinned(2 * count);

  const auto by_hand = [&, queue = kb_default_queue()](cl_uint *out) {
    cl_uint *in = out + count;
    clEnqueueReadBuffer(queue, sent.handle(), CL_TRUE, 0, bytes, out, 0, nullptr, nullptr);
    MPI_Sendrecv(out, static_cast<int>(count), MPI_UINT32_T, to, 0, in, static_cast<int>(count),
                 MPI_UINT32_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    clEnqueueWriteBuffer(queue, received.handle(), CL_TRUE, 0, bytes, in, 0, nullptr, nullptr);
  };
  Way ways[] = {{[&] { by_hand(ordinary.data()); }},
                {[&] { by_hand(pinned.data()); }},
                {[&] { world.exchange(sent, to, received, from, 0, kb::transfer().blocking()); }},
                {[&] { world.exchange(sent, to, received, from).wait(); }}};
  for (int round = 0; round < rounds; ++round)
    for (Way &way : ways) {
      received.fill(0).wait();
      MPI_Barrier(MPI_COMM_WORLD);
      const double start = MPI_Wtime();
      way.run();
      kb::finish();
      double seconds = MPI_Wtime() - start;
      MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
      way.seconds.push_back(seconds);
      if (round % 20 == 0 && received.read() != wanted)
        throw std::runtime_error("the wrong values arrived");
    }

  if (world.rank() != 0)
    return;
  const double best_by_hand = std::min(ways[0].median_us(), ways[1].median_us());
  std::printf("%9zu", bytes);
  for (Way &way : ways)
    std::printf("%10.0f", way.median_us());
  std::printf("%10.2f%7.2f\n", ways[2].median_us() / best_by_hand,
              ways[3].median_us() / best_by_hand);
}

} // namespace

int main() {
  try {
    kb::mpi::group world;
    const kb::device device = world.assign_device();
    if (world.rank() == 0)
      std::printf("%s, %d ranks; median microseconds of %d exchanges\n"
                  "%29s%20s%17s\n%9s%10s%10s%10s%10s%10s%7s\n",
                  device.name().c_str(), world.size(), rounds, "by hand", "kernelbind",
                  "to best by hand", "bytes", "malloc", "pinned", "blocking", "event", "blocking",
                  "event");
    for (const std::size_t bytes : {4 << 10, 256 << 10, 16 << 20})
      measure(world, bytes);
    world.close();
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "exchange: %s\n", error.what());
    return 1;
  }
}
