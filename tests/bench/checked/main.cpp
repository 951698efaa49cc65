// The samples' kernels with --checked, beside the same kernels without.
//
//   bench_checked                  both, on the device that KERNELBIND_DEVICE names
//   bench_checked --simulate       the plain kernels on small inputs, for Oclgrind to run
//   bench_checked --beside FILE    the checked kernels on those inputs, beside the times in FILE
#include "checked.kb.hpp"
#include "plain.kb.hpp"

#include <kernelbind/kernelbind.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <functional>

namespace {

struct Sizes {
  std::size_t stream;
  cl_int sweep_side;
  cl_uint matrix;
};

constexpr Sizes on_cpu{1 << 24, 24, 512}, on_gpu{1 << 27, 24, 4096}, simulated{1 << 16, 8, 128};

struct Work {
  std::string name;
  /// Each enqueues the same launches.
  std::function<void()> plain, checked;
  /// Sets the output to its first values, and reads it.
  std::function<void()> reset;
  std::function<std::vector<double>()> result;
};

template <class T>
kb::buffer<T> filled(std::size_t count) {
  std::vector<T> values(count);
  for (std::size_t index = 0; index < count; ++index)
    values[index] = static_cast<T>(1 + index % 7);
  return kb::buffer<T>(values);
}

/// `launch` takes either form of the kernel.
template <class T>
Work work_of(std::string name, const auto &plain, const auto &checked, const kb::buffer<T> &output,
             auto launch) {
  return {std::move(name), [=] { launch(plain); }, [=] { launch(checked); },
          [=] { output.fill(T(1)); },
          [=] {
            const std::vector<T> values = output.read();
            return std::vector<double>(values.begin(), values.end());
          }};
}

#define BOTH(kernel) #kernel, plain::kernel, checked::kernel

void add_stream(std::vector<Work> &all, std::size_t n, bool is_gpu) {
  const auto a = filled<double>(n), b = filled<double>(n), c = filled<double>(n);
  const auto each = kb::launch(n).no_event();
  const std::size_t group = is_gpu ? 256 : 1, groups = is_gpu ? 4096 : 64;
  const auto sums = filled<double>(groups);
  all.push_back(work_of(BOTH(copy), c, [=](auto kernel) { kernel(each, a, c); }));
  all.push_back(work_of(BOTH(mul), c, [=](auto kernel) { kernel(each, 0.4, c, a); }));
  all.push_back(work_of(BOTH(add), c, [=](auto kernel) { kernel(each, a, b, c); }));
  all.push_back(work_of(BOTH(triad), c, [=](auto kernel) { kernel(each, 0.4, c, a, b); }));
  all.push_back(work_of(BOTH(dot_product), sums, [=](auto kernel) {
    kernel(kb::launch(groups * group).local(group).no_event(), n, a, b, sums, group);
  }));
}

/// The launches of one octant, which take nearly all of the sample's time.
void add_sweep(std::vector<Work> &all, cl_int side) {
  constexpr cl_int angles = 8, groups = 4, rays = angles * groups;
  const auto edge = static_cast<std::size_t>(side);
  const std::size_t face = edge * edge * rays, cells = edge * edge * edge;
  const auto cosines = filled<double>(angles), total = filled<double>(groups);
  const kb::buffer<cl_int> material{std::vector<cl_int>(cells)};
  const auto source = filled<double>(cells * groups), flux = filled<double>(cells * groups);
  const auto x = filled<double>(face), y = filled<double>(face), z = filled<double>(face);
  const auto angular = filled<double>(cells * rays);
  const auto octant = [=](auto clear_face, auto sweep_plane, auto add_octant) {
    clear_face(kb::launch(face).no_event(), z);
    for (cl_int plane = 0; plane < 3 * side - 2; ++plane)
      sweep_plane(kb::launch(rays, side, side).no_event(), side, side, side, angles, groups, plane,
                  0, 0, 0, 0.1, 0.1, 0.1, cosines, cosines, cosines, material, total, source, x, y,
                  z, angular);
    add_octant(kb::launch(cells * groups).no_event(), angles, angular, flux);
  };
  all.push_back(work_of("sweep", false, true, flux, [=](bool is_checked) {
    if (is_checked)
      octant(checked::clear_face, checked::sweep_plane, checked::add_octant);
    else
      octant(plain::clear_face, plain::sweep_plane, plain::add_octant);
  }));
}

/// The sample runs `strips` on a CPU, and `tiles` on a GPU.
void add_matmul(std::vector<Work> &all, cl_uint n) {
  const std::size_t count = std::size_t{n} * n;
  const auto a = filled<float>(count), b = filled<float>(count), c = filled<float>(count);
  all.push_back(work_of(BOTH(strips), c, [=](auto kernel) {
    kernel(kb::launch(n / 16, n / 8).local(1, 8).no_event(), n, a, b, c);
  }));
  all.push_back(work_of(BOTH(tiles), c, [=](auto kernel) {
    kernel(kb::launch(n / 4, n / 4).no_event(), n, a, b, c);
  }));
}

std::vector<Work> all_work(const Sizes &sizes, bool is_gpu) {
  std::vector<Work> all;
  add_stream(all, sizes.stream, is_gpu);
  add_sweep(all, sizes.sweep_side);
  add_matmul(all, sizes.matrix);
  return all;
}

/// Up to the end of the wait, which reads the reports.
double milliseconds(const std::function<void()> &enqueue) {
  const auto start = std::chrono::steady_clock::now();
  enqueue();
  kb::finish();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// This also builds both forms.
bool agrees(const Work &work) {
  const auto result_of = [&](const auto &enqueue) {
    work.reset();
    enqueue();
    return work.result();
  };
  return std::ranges::equal(result_of(work.plain), result_of(work.checked), [](double a, double b) {
    return std::abs(a - b) <= 1e-6 * std::abs(a);
  });
}

constexpr int runs = 15;

struct Best {
  double wall = HUGE_VAL;
  /// Of all threads. On a CPU device it is the kernel's own work, whatever else the machine does.
  double processor = HUGE_VAL;

  void run(const std::function<void()> &enqueue) {
    const std::clock_t start = std::clock();
    wall = std::min(wall, milliseconds(enqueue));
    processor =
        std::min(processor, 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
};

int compare_with_plain(bool is_gpu) {
  std::printf("%-12s %10s %10s %14s %18s\n", "best ms", "plain", "checked", "checked/plain",
              "in processor time");
  for (const Work &work : all_work(is_gpu ? on_gpu : on_cpu, is_gpu)) {
    if (!agrees(work)) {
      std::printf("%s gives another result with checks\n", work.name.c_str());
      return 1;
    }
    Best plain, checked;
    for (int run = 0; run < runs && (run < 3 || plain.wall < 300); ++run) {
      plain.run(work.plain);
      checked.run(work.checked);
    }
    std::printf("%-12s %10.3f %10.3f %14.2f %18.2f\n", work.name.c_str(), plain.wall, checked.wall,
                checked.wall / plain.wall, checked.processor / plain.processor);
  }
  return 0;
}

int compare_with_simulator(const char *path, bool is_gpu) {
  std::ifstream times(path);
  std::printf("%-12s %10s %10s %17s\n", "small, ms", "Oclgrind", "checked", "Oclgrind/checked");
  for (const Work &work : all_work(simulated, is_gpu)) {
    std::string name;
    double slow = 0, checked = HUGE_VAL;
    if (!(times >> name >> slow) || name != work.name) {
      std::printf("%s has no time of %s\n", path, work.name.c_str());
      return 1;
    }
    for (int run = 0; run < runs; ++run)
      checked = std::min(checked, milliseconds(work.checked));
    std::printf("%-12s %10.1f %10.3f %17.0f\n", name.c_str(), slow, checked, slow / checked);
  }
  return 0;
}

} // namespace

int main(int argc, char **argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words == std::vector<std::string>{"--simulate"}) {
    kb::build(plain_module());
    for (const Work &work : all_work(simulated, false))
      std::printf("%s %f\n", work.name.c_str(), milliseconds(work.plain));
    return 0;
  }
  const kb::device device = kb::default_device();
  const bool is_gpu = device.kind() == "gpu";
  std::printf("%s\n", device.name().c_str());
  if (words.size() == 2 && words[0] == "--beside")
    return compare_with_simulator(words[1].c_str(), is_gpu);
  if (words.empty())
    return compare_with_plain(is_gpu);
  std::fputs("usage: bench_checked [--simulate | --beside FILE]\n", stderr);
  return 2;
} catch (const std::exception &error) {
  std::fprintf(stderr, "bench_checked: %s\n", error.what());
  return 1;
}
