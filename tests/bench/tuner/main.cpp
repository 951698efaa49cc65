// The tuner's pick, beside a search that gives every candidate the same long time.
#include "filter.kb.hpp"
#include "sgemm.kb.hpp"

#include <kernelbind/tasks.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

namespace {

constexpr int exhaustive_runs = 100, picks = 5;

kb::tuner_options quiet() {
  kb::tuner_options options;
  options.use_remembered = false;
  options.progress = nullptr;
  return options;
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

class Contest {
public:
  explicit Contest(const char *job) : job_(job), tuner_(job, quiet()) {}

  void add(const std::string &options, const auto &kernel, const kb::launch &how,
           const auto &...arguments) {
    tuner_.add(kernel, how, arguments...).options(options);
    // A tuner with one candidate is the way to hold a kernel under -D values of its own.
    kb::tuner_options brief = quiet();
    brief.seconds = 0;
    kb::tuner alone(job_, brief);
    alone.add(kernel, how, arguments...).options(options);
    try {
      launchers_.emplace_back(alone.run());
    } catch (const kb::error &) {
      launchers_.emplace_back();
    }
  }

  void run() const {
    auto start = std::chrono::steady_clock::now();
    const std::vector<double> medians = search_exhaustively();
    const auto best = std::ranges::min_element(medians);
    std::printf("%s, %zu candidates\n  exhaustive, in %.1f s: %s, %.1f us\n", job_, medians.size(),
                seconds_since(start), launchers_[best - medians.begin()]->name().c_str(),
                1e6 * *best);
    double worst = 0;
    for (int pick = 0; pick < picks; ++pick) {
      start = std::chrono::steady_clock::now();
      const kb::tuning tuning = tuner_.run();
      const double ratio = medians[tuning.index()] / *best;
      std::printf("  tuner, in %.1f s: %s, %.3f of that\n", seconds_since(start),
                  tuning.name().c_str(), ratio);
      worst = std::max(worst, ratio);
    }
    std::printf("  the worst of %d picks: %.3f\n", picks, worst);
  }

private:
  std::vector<double> search_exhaustively() const {
    std::vector<std::vector<double>> samples(launchers_.size());
    for (int run = 0; run < exhaustive_runs; ++run)
      for (size_t i = 0; i < launchers_.size(); ++i)
        samples[i].push_back(launchers_[i] ? (*launchers_[i])().seconds() : HUGE_VAL);
    std::vector<double> medians;
    for (std::vector<double> &each : samples) {
      std::ranges::sort(each);
      medians.push_back(each[each.size() / 2]);
    }
    return medians;
  }

  const char *job_;
  kb::tuner tuner_;
  std::vector<std::optional<kb::tuning>> launchers_;
};

std::vector<float> pattern(size_t count) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i)
    values[i] = static_cast<float>(i * 7 % 11);
  return values;
}

void filter_rows(const kb::queue &queue) {
  constexpr int width = 1920, height = 1080;
  const kb::buffer<float> in(pattern(width * height), queue), out(width * height, queue);
  const kb::buffer<float> taps(pattern(5), queue);
  Contest contest("conv1d");
  for (const auto &[x, y] : {std::pair(16, 4), {16, 8}, {48, 1}, {48, 4}, {240, 1}, {240, 4}}) {
    const auto pixels = kb::launch(width, height).local(x, y).on(queue);
    contest.add("", filter::baseline, pixels, in, out, width, taps);
    contest.add("", filter::peeled, pixels, in, out, width, taps);
    contest.add("", filter::vectors, kb::launch(width / 8, height).local(x, y).on(queue), in, out,
                width, taps);
  }
  contest.run();
}

void multiply(const kb::queue &queue) {
  const cl_uint n = queue.device().kind() == "gpu" ? 1024 : 256;
  const kb::buffer<float> a(pattern(n * n), queue), c(pattern(n * n), queue);
  Contest contest("sgemm");
  for (const cl_uint rows : {1, 2, 4, 8})
    for (const auto &[x, y] : {std::pair(1, 8), {4, 8}, {16, 4}})
      contest.add("-DROWS=" + std::to_string(rows), sgemm::strips,
                  kb::launch(n / 16, n / rows).local(x, y).on(queue), n, a, a, c);
  contest.run();
}

} // namespace

int main() {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    const kb::queue queue(kb::queue_options::profiling);
    std::printf("%s\n", queue.device().name().c_str());
    filter_rows(queue);
    multiply(queue);
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "bench_tuner: %s\n", error.what());
    return 1;
  }
}
