// Ways for a program to end, for a test to run. Its kernel is checked.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <string_view>

namespace {

struct Printed {
  int values[2] = {0, 1};
  ~Printed() { std::printf("%d %d\n", values[0], values[1]); }
};

// They are made before the driver is loaded, and so are destroyed after its own objects.
Printed result;
std::unique_ptr<sycl::buffer<int>> buffer;
std::unique_ptr<sycl::queue> queue;

/// Adds one to the element that the second names, which no check before the launch can know.
void increment() {
  queue->submit([](sycl::handler &h) {
    const sycl::accessor values(*buffer, h);
    h.single_task([=] { ++values[static_cast<std::size_t>(values[1] - 1)]; });
  });
}

} // namespace

int main(int, char **arguments) try {
  const std::string_view way = arguments[1];
  result.values[1] = way == "pending" || way == "crash" ? 1 : 100;
  buffer = std::make_unique<sycl::buffer<int>>(result.values, 2);
  queue = std::make_unique<sycl::queue>();
  if (way == "leaked")
    queue = std::make_unique<sycl::queue>([](const sycl::exception_list &) {});
  for (int round = 0; round < (way == "pending" ? 20 : 1); ++round)
    increment();
  if (way == "unhandled") {
    queue->wait();
    std::puts("went on");
  } else if (way == "leaked") {
    [[maybe_unused]] static sycl::queue *volatile leaked = queue.release();
  } else if (way == "crash") {
    static_cast<void>(sycl::malloc_shared(1, *queue));
    *const_cast<volatile char *>("read-only") = 0;
  }
} catch (const std::exception &error) {
  std::puts(error.what());
  return 1;
}
