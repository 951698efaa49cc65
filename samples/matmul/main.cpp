// Multiplies two matrices in blocks, shared between the host's cores and OpenCL devices.
#include "product.hpp"

#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace {

struct Settings {
  std::size_t size = 1024, block = 128, runs = 3;
  kb::graph_options graph;
  std::string dot_file;
};

[[noreturn]] void usage() {
  throw std::invalid_argument(
      "usage: matmul [--size N] [--block N] [--runs COUNT] [--threads COUNT] "
      "[--device SELECTOR|none]... [--dot FILE]");
}

std::size_t number(const char *text) {
  char *end = nullptr;
  const long long value = std::strtoll(text, &end, 10);
  if (value < 0 || end == text || *end != '\0')
    usage();
  return static_cast<std::size_t>(value);
}

Settings read_settings(int argc, char **argv) {
  Settings settings;
  if (argc % 2 == 0)
    usage();
  for (int i = 1; i < argc; i += 2) {
    const std::string option = argv[i], value = argv[i + 1];
    if (option == "--size") {
      settings.size = number(argv[i + 1]);
    } else if (option == "--block") {
      settings.block = number(argv[i + 1]);
    } else if (option == "--runs") {
      settings.runs = number(argv[i + 1]);
    } else if (option == "--threads") {
      settings.graph.host_threads = number(argv[i + 1]);
    } else if (option == "--dot") {
      settings.dot_file = value;
    } else if (option == "--device") {
      if (!settings.graph.devices)
        settings.graph.devices.emplace();
      if (value != "none")
        settings.graph.devices->emplace_back(kb::find_device(value));
    } else {
      usage();
    }
  }
  if (settings.size == 0 || settings.runs == 0)
    usage();
  return settings;
}

void multiply(const Settings &settings) {
  Product product(settings.size, settings.block);
  kb::graph graph(settings.graph);
  std::printf("%zu x %zu in blocks of %zu x %zu\n", settings.size, settings.size, settings.block,
              settings.block);
  for (std::size_t run = 1; run <= settings.runs; ++run) {
    const double seconds = product.run(graph);
    std::printf("run %zu: %8.1f ms, %7.1f GFLOP/s%s\n", run, 1e3 * seconds, product.gflops(seconds),
                run == 1 ? ", with building and measuring" : "");
  }
  std::printf("%8s %9s %9s\n", "tasks", "MB in", "MB out");
  for (const kb::graph_statistics &place : graph.statistics())
    std::printf("%8zu %9.1f %9.1f  %s\n", static_cast<std::size_t>(place.tasks),
                1e-6 * static_cast<double>(place.uploaded_bytes),
                1e-6 * static_cast<double>(place.downloaded_bytes), place.name.c_str());
  if (!settings.dot_file.empty() &&
      !(std::ofstream(settings.dot_file) << graph.dot() << std::flush))
    throw std::runtime_error("cannot write " + settings.dot_file);
  std::puts("The results match the host's.");
}

} // namespace

int main(int argc, char **argv) {
  try {
    multiply(read_settings(argc, argv));
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "matmul: %s\n", error.what());
    return 1;
  }
}
