// The stream sample's host, written against opencl.hpp. It takes a GPU, else the first device.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <numeric>
#include <string>

namespace {

constexpr double first_a = 0.1, first_b = 0.2, first_c = 0.0, scalar = 0.4;

struct Settings {
  std::size_t elements = std::size_t{1} << 24;
  std::size_t runs = 20;
};

Settings read_settings(int argc, char **argv) {
  Settings settings;
  for (int i = 2; i < argc; i += 2) {
    const std::string option = argv[i];
    char *end = nullptr;
    const long long value = i + 1 < argc ? std::strtoll(argv[i + 1], &end, 10) : 0;
    if (value <= 0 || *end != '\0' || (option != "--elements" && option != "--runs"))
      throw std::invalid_argument(
          "usage: stream_bindings KERNEL_FILE [--elements COUNT] [--runs COUNT]");
    (option == "--runs" ? settings.runs : settings.elements) = static_cast<std::size_t>(value);
  }
  return settings;
}

struct Step {
  const char *name;
  int arrays; ///< How many it reads or writes.
  std::function<void()> run;
  double best_seconds = HUGE_VAL;
};

void expect(const char *name, const std::vector<double> &values, double wanted) {
  for (const double value : values)
    if (!(std::abs(value - wanted) <= 1e-8 * std::abs(wanted)))
      throw std::runtime_error(std::string(name) + " is " + std::to_string(value) + ", not " +
                               std::to_string(wanted));
}

cl::Device choose_device() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  for (const cl_device_type type : {cl_uint{CL_DEVICE_TYPE_GPU}, CL_DEVICE_TYPE_ALL})
    for (const cl::Platform &platform : platforms) {
      platform.getDevices(type, &devices);
      if (!devices.empty())
        return devices.front();
    }
  throw std::runtime_error("there is no OpenCL device");
}

cl::Program build_program(const cl::Context &context, const char *path) {
  std::ifstream file(path);
  if (!file)
    throw std::runtime_error("cannot open the kernel file");
  cl::Program program(context, std::string(std::istreambuf_iterator<char>(file), {}));
  try {
    program.build();
  } catch (const cl::BuildError &error) {
    throw std::runtime_error(error.getBuildLog().front().second);
  }
  return program;
}

void measure(const char *kernel_file, const Settings &settings) {
  const std::size_t n = settings.elements, bytes = n * sizeof(double);
  const cl::Device device = choose_device();
  const std::size_t group = device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU ? 256 : 1;
  const std::size_t groups = 8 * std::size_t{device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()};
  std::printf("%s, 3 arrays of %zu doubles, best of %zu runs\n",
              device.getInfo<CL_DEVICE_NAME>().c_str(), n, settings.runs);

  const cl::Context context(device);
  cl::CommandQueue queue(context, device);
  const cl::Program program = build_program(context, kernel_file);
  cl::KernelFunctor<cl::Buffer, cl::Buffer> copy(program, "copy");
  cl::KernelFunctor<double, cl::Buffer, cl::Buffer> mul(program, "mul");
  cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer> add(program, "add");
  cl::KernelFunctor<double, cl::Buffer, cl::Buffer, cl::Buffer> triad(program, "triad");
  cl::KernelFunctor<cl_ulong, cl::Buffer, cl::Buffer, cl::Buffer, cl::LocalSpaceArg> dot_product(
      program, "dot_product");

  const auto filled = [&](double value) -> cl::Buffer {
    cl::Buffer buffer(context, CL_MEM_READ_WRITE, bytes);
    queue.enqueueFillBuffer(buffer, value, 0, bytes);
    return buffer;
  };
  const auto read = [&](const cl::Buffer &buffer) {
    std::vector<double> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(double));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(double), values.data());
    return values;
  };
  const cl::Buffer a = filled(first_a), b = filled(first_b), c = filled(first_c);
  const cl::Buffer sums(context, CL_MEM_READ_WRITE, groups * sizeof(double));
  queue.finish();
  const cl::EnqueueArgs all(queue, n);
  double dot = 0;
  Step steps[] = {{"copy", 2, [&] { copy(all, a, c).wait(); }},
                  {"mul", 2, [&] { mul(all, scalar, b, c).wait(); }},
                  {"add", 3, [&] { add(all, a, b, c).wait(); }},
                  {"triad", 3, [&] { triad(all, scalar, a, b, c).wait(); }},
                  {"dot", 2, [&] {
                     dot_product(cl::EnqueueArgs(queue, groups * group, group), n, a, b, sums,
                                 cl::Local(group * sizeof(double)));
                     const std::vector<double> shares = read(sums);
                     dot = std::accumulate(shares.begin(), shares.end(), 0.0);
                   }}};

  double host_a = first_a, host_b = first_b, host_c = first_c;
  for (std::size_t run = 0; run < settings.runs; ++run) {
    for (Step &step : steps) {
      const auto start = std::chrono::steady_clock::now();
      step.run();
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      step.best_seconds = std::min(step.best_seconds, taken.count());
    }
    host_b = scalar * host_a;
    host_c = host_a + host_b;
    host_a = host_b + scalar * host_c;
  }

  expect("a", read(a), host_a);
  expect("b", read(b), host_b);
  expect("c", read(c), host_c);
  expect("dot", {dot}, host_a * host_b * static_cast<double>(n));
  for (const Step &step : steps)
    std::printf("%-6s%10.1f GB/s\n", step.name,
                1e-9 * step.arrays * static_cast<double>(bytes) / step.best_seconds);
  std::puts("The results match the host's.");
}

} // namespace

int main(int argc, char **argv) {
  try {
    measure(argc > 1 ? argv[1] : "stream.cl", read_settings(argc, argv));
    return 0;
  } catch (const cl::Error &error) {
    std::fprintf(stderr, "stream: %s failed with %d\n", error.what(), error.err());
    return 1;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "stream: %s\n", error.what());
    return 1;
  }
}
