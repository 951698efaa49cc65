// Whether a block costs more when an array has more of them.
#include "growth.hpp"

#include "tick.kb.hpp"

#include <kernelbind/tasks.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <future>
#include <numeric>

namespace {

enum class Shape { slices, rows, columns, tiles, square_columns };

/// `backlog` is host tasks of which none starts until all are submitted, with no limit on their
/// number. That is the worst case for ordering them, and for the processor's caches.
enum class Mode { host, backlog, device };
constexpr const char *mode_names[] = {"host", "backlog", "device"};

/// An array that is cut into blocks of 16 numbers, or a square matrix that is cut into columns.
class Blocks {
public:
  Blocks(Shape shape, size_t count, Mode mode)
      : shape_(shape), count_(count), on_device_(mode == Mode::device),
        has_backlog_(mode == Mode::backlog),
        numbers_(count * (shape == Shape::square_columns ? count : 16)), graph_(options()),
        whole_(graph_.track(numbers_)), first_(graph_.track(&first_number_, 1)) {
    // Builds the kernels.
    update(whole_);
    read_whole(on_device_);
    graph_.wait();
  }

  /// Of all threads, for each element.
  double cpu_seconds(void (Blocks::*job)()) {
    const std::clock_t start = std::clock();
    (this->*job)();
    graph_.wait();
    // The graph keeps only so many blocks, so the larger job has paid for dropping most already.
    held_.clear();
    whole_ = {};
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    if (std::accumulate(numbers_.begin(), numbers_.end(), size_t{0}) != count_ + 1)
      throw std::runtime_error("the count is wrong");
    return seconds / static_cast<double>(numbers_.size());
  }

  void update_each() {
    std::promise<void> gate = hold_up();
    for (size_t index = 0; index < count_; ++index)
      update(block(index));
    gate.set_value();
  }

  void wait_after_each() {
    for (const auto &each : hold_all()) {
      update(each);
      graph_.wait();
    }
  }

  void read_whole_after_each() {
    std::promise<void> gate = hold_up();
    for (const auto &each : hold_all()) {
      update(each);
      read_whole(false);
    }
    gate.set_value();
  }

  void read_whole_after_all() {
    std::promise<void> gate = hold_up();
    for (const auto &each : hold_all())
      update(each);
    for (size_t index = 0; index < count_; ++index)
      read_whole(on_device_);
    gate.set_value();
  }

private:
  kb::graph_options options() const {
    kb::graph_options chosen;
    chosen.devices = {{kb::default_device()}};
    chosen.host_threads = 1;
    if (has_backlog_)
      chosen.max_pending = 1'000'000;
    return chosen;
  }

  kb::tracked<cl_uint> block(size_t index) const {
    switch (shape_) {
    case Shape::slices:
      return whole_.block(16 * index, 16);
    case Shape::rows:
      return whole_.rows_of(16).block(0, index, 16, 1);
    case Shape::tiles:
      return whole_.rows_of(count_).block(index / 4 * 4, index % 4 * 4, 4, 4);
    default:
      return whole_.rows_of(count_).block(index, 0, 1, numbers_.size() / count_);
    }
  }

  const std::vector<kb::tracked<cl_uint>> &hold_all() {
    for (size_t index = 0; index < count_; ++index)
      held_.push_back(block(index));
    return held_;
  }

  /// With a backlog, keeps all later tasks pending until the promise is set.
  std::promise<void> hold_up() {
    std::promise<void> gate;
    if (has_backlog_)
      graph_.submit([opened = gate.get_future().share()](cl_uint *) { opened.wait(); }, whole_);
    return gate;
  }

  void update(const kb::tracked<cl_uint> &data) {
    if (on_device_)
      graph_.submit(tick::tick, kb::launch(1), data);
    else
      graph_.submit([](kb::grid<cl_uint> all) { ++all(0, 0); }, data);
  }

  void read_whole(bool on_device) {
    if (on_device)
      graph_.submit(tick::peek, kb::launch(1), whole_, first_);
    else
      graph_.submit([](const cl_uint *all, cl_uint *first) { *first = *all; }, whole_, first_);
  }

  Shape shape_;
  size_t count_;
  bool on_device_, has_backlog_;
  std::vector<cl_uint> numbers_;
  cl_uint first_number_ = 0;
  kb::graph graph_;
  kb::tracked<cl_uint> whole_, first_;
  std::vector<kb::tracked<cl_uint>> held_;
};

void print_ratio(const char *name, Shape shape, size_t count, Mode mode, void (Blocks::*job)()) {
  // The smaller job is done ten times, so that both meet as much of the machine's other work.
  // Jobs that switch threads for each block take seconds, so they get one round.
  const bool waits = job == &Blocks::wait_after_each ||
                     (mode == Mode::device && job == &Blocks::read_whole_after_each);
  double few = HUGE_VAL, many = HUGE_VAL;
  for (int round = 0; round < (waits ? 1 : 5); ++round) {
    double sum = 0;
    for (int repeat = 0; repeat < 10; ++repeat)
      sum += Blocks(shape, count, mode).cpu_seconds(job);
    few = std::min(few, sum / 10);
    many = std::min(many, Blocks(shape, 10 * count, mode).cpu_seconds(job));
  }
  std::printf("  %-15s %-7s %8.1f %8.1f ns; ratio %.2f\n", name, mode_names[static_cast<int>(mode)],
              1e9 * few, 1e9 * many, many / few);
}

} // namespace

void print_growth(size_t blocks) {
  std::printf("CPU time for each element, with %zu blocks and with %zu\n", blocks, 10 * blocks);
  for (const auto &[title, job] :
       {std::pair("a task for each block", &Blocks::update_each),
        std::pair("held blocks, and a wait() after each task", &Blocks::wait_after_each),
        std::pair("held blocks, and a read of all after each task", &Blocks::read_whole_after_each),
        std::pair("held blocks, then as many reads of all", &Blocks::read_whole_after_all)}) {
    std::puts(title);
    for (const Mode mode : {Mode::host, Mode::backlog, Mode::device}) {
      if (mode == Mode::backlog && job == &Blocks::wait_after_each)
        continue;
      print_ratio("slices", Shape::slices, blocks, mode, job);
      print_ratio("rows", Shape::rows, blocks, mode, job);
      print_ratio("columns", Shape::columns, blocks, mode, job);
      print_ratio("tiles", Shape::tiles, blocks, mode, job);
    }
  }
  std::printf("a task for each column of a square matrix, with %zu and %zu\n", blocks / 5,
              2 * blocks);
  for (const Mode mode : {Mode::host, Mode::device})
    print_ratio("columns", Shape::square_columns, blocks / 5, mode, &Blocks::update_each);
}
