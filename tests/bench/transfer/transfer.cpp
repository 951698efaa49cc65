// Reads and writes through kernelbind, beside the same through plain OpenCL.
//
//   bench_transfer [--sweep] [MEGABYTES...]
//
// --sweep also times the staged route with several chunk sizes and thread counts.
#include <kernelbind/kernelbind.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace {

using Word = std::uint32_t;
using Host = std::span<Word>;
using Move = std::function<void(Host)>;

constexpr std::size_t megabyte = 1 << 20;
constexpr int rounds = 9;

void check(cl_int status) {
  if (status != CL_SUCCESS)
    throw kb::error(status, kb_status_name(status));
}

/// Pinned memory as vendors tell you to make it.
class DriverPinned {
public:
  explicit DriverPinned(std::size_t words) {
    cl_int status = CL_SUCCESS;
    buffer_ = clCreateBuffer(kb_default_context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                             words * sizeof(Word), nullptr, &status);
    check(status);
    void *mapped =
        clEnqueueMapBuffer(kb_default_queue(), buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           words * sizeof(Word), 0, nullptr, nullptr, &status);
    check(status);
    host = {static_cast<Word *>(mapped), words};
  }
  DriverPinned(const DriverPinned &) = delete;
  ~DriverPinned() {
    clEnqueueUnmapMemObject(kb_default_queue(), buffer_, host.data(), 0, nullptr, nullptr);
    clFinish(kb_default_queue());
    clReleaseMemObject(buffer_);
  }

  Host host;

private:
  cl_mem buffer_;
};

struct Way {
  Host host;
  Move write;
  Move read;
};

struct Rates {
  double write, read;
};

class Bench {
public:
  explicit Bench(std::size_t megabytes)
      : buffer_(megabytes * megabyte / sizeof(Word)), ordinary_(buffer_.size()) {}

  void compare() {
    const DriverPinned theirs(buffer_.size());
    const kb::pinned<Word> ours(buffer_.size());
    const auto rates = measure({plain(ordinary_), blocking(ordinary_), with_event(ordinary_),
                                plain(theirs.host), blocking({ours.data(), ours.size()})});
    print("ordinary memory, OpenCL", rates[0], rates[0]);
    print("ordinary memory, kernelbind", rates[1], rates[0]);
    print("ordinary memory, kernelbind async", rates[2], rates[0]);
    print("pinned memory, OpenCL", rates[3], rates[3]);
    print("pinned memory, kernelbind", rates[4], rates[3]);
  }

  void sweep() {
    const Rates base = measure({plain(ordinary_)})[0];
    for (const std::size_t kilobytes : {256, 1024, 2048, 4096, 8192})
      for (const unsigned threads : {1, 2, 4, 8, 12}) {
        kb::set_staging(kilobytes * 1024, threads);
        print("staged, " + std::to_string(kilobytes) + " KB x " + std::to_string(threads) +
                  " threads",
              measure({blocking(ordinary_, kb::route::staged)})[0], base);
      }
    kb::set_staging(0, 0);
  }

private:
  Way plain(Host memory) const {
    const auto through = [this](auto function) {
      return [this, function](Host host) {
        check(function(kb_default_queue(), buffer_.handle(), CL_TRUE, 0, host.size_bytes(),
                       host.data(), 0, nullptr, nullptr));
        // A blocking write may return once the driver has its own copy.
        check(clFinish(kb_default_queue()));
      };
    };
    return {memory, through(clEnqueueWriteBuffer), through(clEnqueueReadBuffer)};
  }

  Way blocking(Host memory, kb::route route = kb::route::automatic) const {
    return {memory, [this, route](Host host) { buffer_.write(host, kb::transfer().via(route)); },
            [this, route](Host host) { buffer_.read(host, kb::transfer().via(route)); }};
  }

  Way with_event(Host memory) const {
    return {memory, [this](Host host) { buffer_.write_async(host).wait(); },
            [this](Host host) { buffer_.read_async(host).wait(); }};
  }

  /// A round trip of fresh values, which also warms the way up.
  void validate(const Way &way) {
    Word expected = ++generation_;
    std::iota(way.host.begin(), way.host.end(), expected);
    way.write(way.host);
    std::ranges::fill(way.host, 0);
    way.read(way.host);
    if (!std::ranges::all_of(way.host, [&](Word word) { return word == expected++; }))
      throw std::runtime_error("what was read is not what was written");
  }

  /// Median rates. The ways take turns, so that a change of load touches them alike.
  std::vector<Rates> measure(const std::vector<Way> &ways) {
    for (const Way &way : ways)
      validate(way);
    std::vector<std::vector<double>> writes(ways.size()), reads(ways.size());
    for (int round = 0; round < rounds; ++round)
      for (std::size_t i = 0; i < ways.size(); ++i) {
        writes[i].push_back(rate(ways[i].write, ways[i].host));
        reads[i].push_back(rate(ways[i].read, ways[i].host));
      }
    std::vector<Rates> rates;
    for (std::size_t i = 0; i < ways.size(); ++i)
      rates.push_back({median(writes[i]), median(reads[i])});
    return rates;
  }

  static double rate(const Move &move, Host host) {
    const auto start = std::chrono::steady_clock::now();
    move(host);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return static_cast<double>(host.size_bytes()) / taken.count() * 1e-9;
  }

  static double median(std::vector<double> &values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
  }

  static void print(const std::string &name, Rates rates, Rates base) {
    std::printf("%-36s %7.1f %6.2fx %8.1f %6.2fx\n", name.c_str(), rates.write,
                rates.write / base.write, rates.read, rates.read / base.read);
  }

  kb::buffer<Word> buffer_;
  std::vector<Word> ordinary_;
  Word generation_ = 0;
};

} // namespace

int main(int argc, char **argv) try {
  bool sweep = false;
  std::vector<std::size_t> sizes;
  for (const std::string &argument : std::vector<std::string>(argv + 1, argv + argc)) {
    if (argument == "--sweep") {
      sweep = true;
    } else if (const int megabytes = std::atoi(argument.c_str()); megabytes > 0) {
      sizes.push_back(megabytes);
    } else {
      std::fputs("usage: bench_transfer [--sweep] [MEGABYTES...]\n", stderr);
      return 2;
    }
  }
  if (sizes.empty())
    sizes = {256};

  const kb::device device = kb::default_device();
  std::printf("%s (%s)\n", device.name().c_str(), device.platform_name().c_str());
  for (const std::size_t megabytes : sizes) {
    std::printf("\n%-36s %15s %16s\n", (std::to_string(megabytes) + " MB").c_str(), "write GB/s",
                "read GB/s");
    Bench bench(megabytes);
    bench.compare();
    if (sweep)
      bench.sweep();
  }
} catch (const std::exception &error) {
  std::fprintf(stderr, "bench_transfer: %s\n", error.what());
  return 1;
}
