#include "bounds.hpp"

#include "counting.hpp"
#include "reach.kb.h"
#include "reach.kb.hpp"

#include <cstdio>
#include <cstdlib>

namespace {

constexpr const char *columns[] = {"1 written, 2 read", "3 written", "a new index each time"};
constexpr const char *rows[] = {"raw C", "C wrapper, check off", "C wrapper",
                                "C++ wrapper, check off", "C++ wrapper"};
constexpr size_t items = 64;

/// Runs the rows of one column. Every argument changes at each launch, and `n` never repeats.
template <auto c_wrapper>
void count_column(const char *name, const auto &cpp_wrapper) {
  std::vector<kb::buffer<cl_int>> buffers;
  std::vector<cl_mem> handles;
  while (buffers.size() < 6)
    handles.push_back(buffers.emplace_back(size_t{1} << 16).handle());
  const auto kernel = kb::create_kernel(kb::find_kernel(reach_module(), name));
  cl_int n = 0;
  const auto count = [&](auto launch) {
    const Runner run = [&] {
      for (int i = 0; i < counted_launches; ++i)
        launch(i % 2 * 3, ++n);
    };
    run();
    counted(run);
  };
  // The variable is read at a kernel's first launch on a queue.
  const auto new_queue = [](const char *setting) {
    setenv("KERNELBIND_BOUNDS", setting, 1);
    cl_command_queue queue = nullptr;
    if (kb_create_queue(kb_default_context(), kb_default_device(), 0, &queue))
      throw std::runtime_error(kb_last_error());
    hold_up(queue);
    return queue;
  };

  count([&, queue = new_queue("on"), raw = kernel.handle()](int first, cl_int number) {
    if (clSetKernelArg(raw, 0, sizeof(cl_mem), &handles[first]) ||
        clSetKernelArg(raw, 1, sizeof(cl_mem), &handles[first + 1]) ||
        clSetKernelArg(raw, 2, sizeof(cl_mem), &handles[first + 2]) ||
        clSetKernelArg(raw, 3, sizeof number, &number) ||
        clEnqueueNDRangeKernel(queue, raw, 1, nullptr, &items, nullptr, 0, nullptr, nullptr))
      throw std::runtime_error("a raw launch failed");
  });
  for (const char *setting : {"off", "on"}) {
    kb_launch how{};
    how.queue = new_queue(setting);
    how.global = kb_range1(items);
    count([&](int first, cl_int number) {
      if (c_wrapper(&how, handles[first], handles[first + 1], handles[first + 2], number))
        throw std::runtime_error(kb_last_error());
    });
  }
  for (const char *setting : {"off", "on"})
    count([&, how = kb::launch(items).on(new_queue(setting))](int first, cl_int number) {
      cpp_wrapper(how, buffers[first], buffers[first + 1], buffers[first + 2], number);
    });
}

} // namespace

void be_counted_with_bounds() {
  // The first round uses up the heap's free blocks, which would make its rows cheaper or dearer.
  for (int round = 0; round < 2; ++round) {
    count_column<reach_add>("add", reach::add);
    count_column<reach_clear>("clear", reach::clear);
    count_column<reach_add_at>("add_at", reach::add_at);
  }
  std::_Exit(0);
}

void compare_bounds() {
  constexpr size_t cells = std::size(rows) * std::size(columns);
  const std::vector<double> counts = count_instructions("be-counted-with-bounds", 2 * cells);
  std::printf("\n%-24s", "Instructions, 3 buffers");
  for (const char *column : columns)
    std::printf("%24s", column);
  for (size_t row = 0; row < std::size(rows); ++row) {
    std::printf("\n%-24s", rows[row]);
    for (size_t first = cells; first < counts.size(); first += std::size(rows))
      std::printf("%16.0f %6.3fx", counts[first + row], counts[first + row] / counts[first]);
  }
  std::printf("\n");
}
