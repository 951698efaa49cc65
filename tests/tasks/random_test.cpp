// Random graphs against running the same steps one by one. KERNELBIND_TEST_GRAPHS sets how many.
#include "fixture.hpp"
#include "other.kb.hpp"

#include <deque>
#include <random>
#include <thread>

using namespace kernelbind::test;

namespace {

constexpr size_t columns = 8, rows = 6, array_size = columns * rows, arrays = 3;

void blend(cl_uint count, kb::grid<const cl_uint> from, cl_uint from_count, kb::grid<cl_uint> to,
           cl_uint salt) {
  for (cl_uint i = 0; i < count; ++i) {
    cl_uint &element = to(i % to.width(), i / to.width());
    element =
        element * 31 + from(i % from_count % from.width(), i % from_count / from.width()) + salt;
  }
}

void stamp(cl_uint count, kb::grid<cl_uint> to, cl_uint step, cl_uint salt) {
  for (cl_uint i = 0; i < count; i += step)
    to(i % to.width(), i / to.width()) = salt + i;
}

struct View {
  kb::tracked<cl_uint> data;
  /// Of its elements, in the memory of all arrays.
  std::vector<size_t> indices;

  cl_uint size() const { return static_cast<cl_uint>(indices.size()); }

  bool overlaps_in_part(const View &other) const {
    return indices != other.indices &&
           std::ranges::find_first_of(indices, other.indices) != indices.end();
  }
};

class Trial {
public:
  Trial(unsigned seed, const kb::graph_options &options)
      : random_(seed), actual_(arrays * array_size), graph_(options), devices_(graph_.devices()) {
    std::ranges::generate(actual_, std::ref(random_));
    expected_ = actual_;
    for (size_t count = 3 + below(8); count > 0; --count)
      views_.push_back(new_view());
    // All columns, rows or tiles of one array are held too.
    const size_t base = below(arrays) * array_size;
    const auto [width, height] = std::array<std::pair<size_t, size_t>, 4>{
        {{1, rows}, {1, rows}, {columns, 1}, {2, 2}}}[below(4)];
    whole_ = rectangle(base, columns, 0, 0, columns, rows);
    for (size_t y = 0; y < rows; y += height)
      for (size_t x = 0; x < columns; x += width)
        held_.push_back(rectangle(base, columns, x, y, width, height));
  }

  /// Returns whether all that the host saw was right.
  bool run() {
    for (size_t steps = 10 + below(50); steps > 0; --steps)
      step();
    graph_.wait();
    return is_right_ && actual_ == expected_ && sums_ == expected_sums_;
  }

  const kb::graph &graph() const { return graph_; }

private:
  size_t below(size_t limit) { return random_() % limit; }

  View rectangle(size_t base, size_t pitch, size_t x, size_t y, size_t width, size_t height) {
    View view{graph_.track(&actual_[base], array_size).rows_of(pitch).block(x, y, width, height),
              {}};
    for (size_t i = 0; i < width * height; ++i)
      view.indices.push_back(base + (y + i / width) * pitch + x + i % width);
    return view;
  }

  /// A whole array, a run of it, a column or a rectangle. One array is seen with several pitches.
  View new_view() {
    const size_t base = below(arrays) * array_size, shape = below(4);
    if (shape == 0)
      return rectangle(base, array_size, 0, 0, array_size, 1);
    const size_t pitch = shape == 1 ? array_size : below(3) ? columns : rows;
    const size_t all_rows = array_size / pitch, x = below(pitch), y = below(all_rows);
    if (shape == 2)
      return rectangle(base, pitch, x, 0, 1, all_rows);
    const size_t width = 1 + below(pitch - x);
    return rectangle(base, pitch, x, y, width, 1 + below(all_rows - y));
  }

  View any_view() {
    const size_t kind = below(10);
    return kind == 0   ? new_view()
           : kind == 1 ? whole_
           : kind < 4  ? held_[below(held_.size())]
                       : views_[below(views_.size())];
  }

  template <class Task, class Function>
  Task placed(Task task, Function on_host) {
    if (const size_t choice = below(8); choice == 0)
      task.alternative(on_host).on(kb::host_cores);
    else if (choice <= 2)
      task.alternative(on_host);
    else if (choice <= 5)
      task.on(devices_[below(3) ? favourite_ % devices_.size() : below(devices_.size())]);
    return task;
  }

  void step() {
    const View to = any_view();
    const auto salt = static_cast<cl_uint>(random_());
    const size_t kind = below(21);
    if (kind == 20)
      sweep(salt);
    else if (kind < 11)
      submit_blend(any_view(), to, salt);
    else if (kind < 16)
      submit_stamp(to, salt);
    else if (kind < 18)
      submit_sum(to);
    else
      look_at(to, salt);
  }

  /// Many tasks on the held blocks and on their array. The first is slow, so the rest are pending.
  void sweep(cl_uint salt) {
    graph_.submit([](cl_uint *) { std::this_thread::sleep_for(std::chrono::milliseconds(2)); },
                  whole_.data);
    for (size_t pass = 0; pass < 2; ++pass) {
      const bool takes_turns = below(2);
      for (const View &block : held_) {
        submit_stamp(block, ++salt);
        if (takes_turns)
          submit_sum(whole_);
      }
      for (size_t reads = below(8); reads > 0; --reads)
        below(2) ? submit_sum(whole_) : submit_blend(whole_, any_view(), salt);
    }
  }

  void submit_blend(const View &from, const View &to, cl_uint salt) {
    const auto submit = [&] {
      if (below(8) == 0)
        return graph_.submit(blend, to.size(), from.data, from.size(), to.data, salt);
      graph_.submit(
          placed(kb::task(jobs::blend).alternative(other::blend, devices_[below(devices_.size())]),
                 blend),
          items(to.size()), to.size(), from.data, from.size(), to.data, salt);
    };
    if (from.overlaps_in_part(to)) {
      REQUIRE_THROWS_WITH(submit(), contains("overlap"));
      return;
    }
    submit();
    for (cl_uint i = 0; i < to.size(); ++i)
      expected_[to.indices[i]] =
          expected_[to.indices[i]] * 31 + expected_[from.indices[i % from.size()]] + salt;
  }

  void submit_stamp(const View &to, cl_uint salt) {
    const auto stride = static_cast<cl_uint>(1 + below(3));
    const auto task = placed(kb::task(jobs::stamp), stamp);
    if (stride == 1)
      graph_.submit(task, items(to.size()), to.size(), kb::discard(to.data), stride, salt);
    else
      graph_.submit(task, items(to.size()), to.size(), to.data, stride, salt);
    for (cl_uint i = 0; i < to.size(); i += stride)
      expected_[to.indices[i]] = salt + i;
  }

  void submit_sum(const View &view) {
    graph_.submit(
        [](kb::grid<const cl_uint> all, cl_uint *sum) {
          for (size_t i = 0; i < all.width() * all.height(); ++i)
            *sum += all(i % all.width(), i / all.width());
        },
        view.data, &sums_.emplace_back());
    cl_uint &sum = expected_sums_.emplace_back();
    for (const size_t index : view.indices)
      sum += expected_[index];
  }

  void look_at(const View &view, cl_uint salt) {
    const size_t how = below(6);
    how == 0   ? graph_.wait()
    : how == 1 ? graph_.wait(kb::to_read)
    : how % 2  ? graph_.wait(view.data, kb::to_read)
               : graph_.wait(view.data);
    for (const size_t index : view.indices) {
      is_right_ &= actual_[index] == expected_[index];
      if (how % 2 == 0)
        actual_[index] = expected_[index] ^= salt;
    }
  }

  std::mt19937 random_;
  size_t favourite_ = random_();
  Numbers actual_, expected_;
  std::deque<cl_uint> sums_, expected_sums_;
  bool is_right_ = true;
  kb::graph graph_;
  std::vector<kb::device> devices_;
  std::vector<View> views_, held_;
  View whole_;
};

} // namespace

TEST_CASE("random graphs equal serial execution", "[vendors]") {
  const char *wanted = std::getenv("KERNELBIND_TEST_GRAPHS");
  const unsigned graphs = wanted ? static_cast<unsigned>(std::stoul(wanted)) : 60;
  std::vector<std::uint64_t> tasks(kb::devices().size() + 1);
  std::uint64_t evictions = 0, chained = 0;
  for (unsigned seed = 0; seed < graphs; ++seed) {
    CAPTURE(seed);
    kb::graph_options options;
    options.host_threads = 2;
    // The least that every task fits in.
    options.memory_budget = seed % 2 ? 2 * array_size * sizeof(cl_uint) : 0;
    options.max_pending = seed % 5 ? 1000 : 4;
    options.devices.emplace();
    for (const kb::device &device : kb::devices())
      options.devices->emplace_back(device).instances = seed % 3;

    Trial trial(seed, options);
    REQUIRE(trial.run());
    for (size_t place = 0; const kb::graph_statistics &did : trial.graph().statistics()) {
      tasks[place++] += did.tasks;
      evictions += did.evictions;
      chained += did.chained_tasks;
      if (options.memory_budget)
        REQUIRE(did.peak_bytes <= options.memory_budget);
    }
  }
  CHECK(std::ranges::min(tasks) > 0);
  CHECK(evictions > 0);
  CHECK(chained > 0);
}
