// Filters the rows of an image in six ways, checks each against the host, and lets the tuner pick.
#include "filter.kb.hpp"
#include "separate.kb.hpp"

#include <kernelbind/tasks.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

namespace {

const std::vector<float> weights = {0.1f, 0.2f, 0.4f, 0.25f, 0.05f};

struct Settings {
  int width = 1920, height = 1080, runs = 10;
};

Settings read_settings(int argc, char **argv) {
  Settings settings;
  for (int i = 1; i < argc; i += 2) {
    const std::string option = argv[i];
    int *setting = option == "--width"    ? &settings.width
                   : option == "--height" ? &settings.height
                   : option == "--runs"   ? &settings.runs
                                          : nullptr;
    char *end = nullptr;
    const long value = i + 1 < argc ? std::strtol(argv[i + 1], &end, 10) : 0;
    if (!setting || value <= 0 || value > 32768 || *end != '\0')
      throw std::invalid_argument("usage: conv1d [--width N] [--height N] [--runs COUNT]");
    *setting = static_cast<int>(value);
  }
  if (settings.width % 8 != 0)
    throw std::invalid_argument("the width must be a multiple of 8");
  return settings;
}

std::vector<float> filter_on_host(const std::vector<float> &image, int width) {
  std::vector<float> result(image.size());
  for (std::size_t row = 0; row < image.size(); row += width)
    for (int x = 0; x < width; ++x)
      for (int i = 0; i < 5; ++i)
        result[row + x] += weights[i] * image[row + std::clamp(x + i - 2, 0, width - 1)];
  return result;
}

/// Four blocks must fit in local memory, less what the driver keeps. A band needs two to overlap.
int block_height_for(const kb::device &device, int width, int band) {
  const cl_ulong bytes = device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) - 1024;
  return static_cast<int>(
      std::min<cl_ulong>(bytes / (4 * sizeof(float) * width), std::max(band / 2, 1)));
}

void compare(const Settings &settings) {
  const int width = settings.width, height = settings.height;
  std::vector<float> image(static_cast<std::size_t>(width) * height);
  std::minstd_rand random;
  std::generate(image.begin(), image.end(), [&] { return static_cast<float>(random() % 256); });
  const std::vector<float> expected = filter_on_host(image, width);

  const kb::queue queue(kb::queue_options::profiling);
  const kb::device device = queue.device();
  const kb::buffer<const float> in(image, queue), taps(weights, queue);
  const kb::buffer<float> out(image.size(), queue);
  const int groups =
      std::min(static_cast<int>(device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS)), height);
  const int block_height = block_height_for(device, width, height / groups);
  std::printf("%s, %d x %d, blocks of %d rows, best of %d runs\n", device.name().c_str(), width,
              height, block_height, settings.runs);

  kb::tuner tuner("conv1d");
  double baseline_seconds = 0;
  const auto measure = [&](const char *name, const auto &kernel, kb::launch how, auto... more) {
    how.on(queue);
    out.fill(NAN);
    double seconds = HUGE_VAL;
    for (int run = 0; run < settings.runs; ++run)
      seconds = std::min(seconds, kernel(how, in, out, width, taps, more...).seconds());
    const std::vector<float> result = out.read();
    if (!std::equal(result.begin(), result.end(), expected.begin(),
                    [](float a, float b) { return std::abs(a - b) <= 1e-3f; }))
      throw std::runtime_error(std::string(name) + " differs from the host");
    if (baseline_seconds == 0)
      baseline_seconds = seconds;
    std::printf("%-26s%10.3f ms %7.2fx\n", name, 1e3 * seconds, baseline_seconds / seconds);
    tuner.add(kernel, how, in, out, width, taps, more...).named(name);
  };

  measure("baseline", filter::baseline, kb::launch(width, height));
  measure("peeled", filter::peeled, kb::launch(width, height));
  measure("vectors", filter::vectors, kb::launch(width / 8, height));
  if (block_height > 0) {
    const std::size_t room = std::size_t{4} * block_height * width;
    measure("peeled, double-buffered", filter::peeled_buffered, kb::launch(groups), height,
            block_height, room);
    measure("vectors, double-buffered", filter::vectors_buffered, kb::launch(groups), height,
            block_height, room);
  } else {
    std::puts("No double buffering: four rows do not fit in local memory.");
  }
  measure("separately compiled", separate::calling, kb::launch(width, height));
  std::puts("The results match the host's.");
  std::fflush(stdout);

  const kb::tuning best = tuner.run();
  std::printf("The tuner picks: %s%s\n", best.name().c_str(),
              best.is_remembered() ? " (remembered)" : "");
}

} // namespace

int main(int argc, char **argv) {
  try {
    compare(read_settings(argc, argv));
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "conv1d: %s\n", error.what());
    return 1;
  }
}
