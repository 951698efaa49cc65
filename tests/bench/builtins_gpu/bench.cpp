// Times built-ins through their wrappers, and checks each result against the entry's semantics.
// compare.py runs it. Each argument is a case:
//
//   "sgemm f32|f16 SIZE"
//   "convolution f32|f16|fused IMAGES CHANNELS SIDE FILTERS WINDOW STRIDE GROUPS"
//   "elements MEBIBYTES"
//
// It prints the device's name, then lines of: case, what ran, microseconds, bytes moved or 0.
#include "nn.kb.hpp"

#include <kernelbind/builtins.hpp>

#include <CL/cl_half.h>
#ifdef HAS_CLBLAST
#include <clblast_c.h>
#endif

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace {

using Call = std::function<void()>;

/// The median time of a call, among others that keep the queue full.
double microseconds(const Call &call) {
  const auto time = [&](int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i)
      call();
    if (kb_finish(nullptr) != CL_SUCCESS)
      throw std::runtime_error(kb_last_error());
    const auto taken = std::chrono::steady_clock::now() - start;
    return std::chrono::duration<double, std::micro>(taken).count() / calls;
  };
  time(1);
  const int calls = std::clamp(static_cast<int>(10000 / time(2)), 5, 200);
  std::array<double, 9> times{};
  std::ranges::generate(times, [&] { return time(calls); });
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void report(const std::string &label, const std::string &runner, double time,
            std::size_t bytes = 0) {
  std::printf("%s\t%s\t%.2f\t%zu\n", label.c_str(), runner.c_str(), time, bytes);
}

/// Reals from `low` to 1, or any integers. A long buffer repeats itself, with a prime period.
template <class T>
kb::buffer<T> random_buffer(std::size_t count, float low = -1) {
  constexpr std::size_t period = 1000003;
  static std::minstd_rand engine;
  std::uniform_real_distribution<float> real(low, 1);
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i)
    if (i >= period)
      values[i] = values[i - period];
    else if constexpr (std::is_same_v<T, cl_half>)
      values[i] = cl_half_from_float(real(engine), CL_HALF_RTE);
    else if constexpr (std::is_same_v<T, float>)
      values[i] = real(engine);
    else
      values[i] = static_cast<T>(engine());
  return kb::buffer<T>(values);
}

template <class T>
double value_of(T element) {
  if constexpr (std::is_same_v<T, cl_half>)
    return cl_half_to_float(element);
  else
    return element;
}

struct Tolerance {
  double absolute = 0, relative = 0;
};

template <class T>
void measure(const std::string &label, const kb_kernel *entry, const kb::buffer<T> &output,
             Tolerance tolerance, const Call &call, std::size_t bytes = 0) {
  output.fill(T{99});
  const double time = microseconds(call);
  report(label, kb::last_implementation(), time, bytes);
  const std::vector<T> found = output.read();
  kb::choose_implementation(entry, "semantics");
  call();
  kb::choose_implementation(entry, "");
  const auto is_close = [&](T ours, T wanted) {
    return ours == wanted ||
           std::abs(value_of(ours) - value_of(wanted)) <=
               tolerance.absolute + tolerance.relative * std::abs(value_of(wanted));
  };
  if (!std::ranges::equal(found, output.read(), is_close))
    throw std::runtime_error(label + " differs from its semantics");
}

void measure_clblast([[maybe_unused]] const std::string &label, [[maybe_unused]] std::size_t size,
                     [[maybe_unused]] std::array<cl_mem, 3> matrices) {
#ifdef HAS_CLBLAST
  cl_command_queue queue = kb_default_queue();
  const auto call = [&] {
    if (CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, size, size,
                     size, 1, matrices[0], 0, size, matrices[1], 0, size, 0, matrices[2], 0, size,
                     &queue, nullptr) != CLBlastSuccess)
      throw std::runtime_error("CLBlastSgemm failed");
  };
  report(label, "CLBlast", microseconds(call));
#else
  std::fputs("SKIPPED: CLBlast, which was not installed when this was built\n", stderr);
#endif
}

template <class T, class Entry>
void measure_sgemm(const std::string &label, const Entry &entry, cl_uint size) {
  const std::size_t count = std::size_t{size} * size;
  const auto a = random_buffer<T>(count), b = random_buffer<T>(count);
  const kb::buffer<float> c(count);
  measure(label, entry.handle(), c, {1e-6 * size},
          [&] { entry(kb::launch(size, size).no_event(), a, b, c, size, size, size); });
  if (std::is_same_v<T, float>)
    measure_clblast(label, size, {a.handle(), b.handle(), c.handle()});
}

/// A square convolution, padded by half its window.
template <class T>
struct Layer {
  explicit Layer(const std::vector<int> &sizes)
      : images(sizes.at(0)), channels(sizes.at(1)), side(sizes.at(2)), filters(sizes.at(3)),
        window(sizes.at(4)), stride(sizes.at(5)), groups(sizes.at(6)) {}

  int images, channels, side, filters, window, stride, groups;
  int padding = window / 2, terms = channels / groups * window * window;
  int output_side = (side + 2 * padding - window) / stride + 1;
  kb::buffer<T> input = random_buffer<T>(std::size_t{1} * images * channels * side * side);
  kb::buffer<T> weights = random_buffer<T>(std::size_t{1} * filters * terms);
  kb::buffer<T> output =
      random_buffer<T>(std::size_t{1} * images * filters * output_side * output_side);
  int planes = images * filters;
  kb::launch range = kb::launch(output_side, output_side, planes).no_event();
  Tolerance tolerance{1e-5 + 2e-6 * terms, std::is_same_v<T, float> ? 0 : 1.0 / 1024};
};

/// The weights are not frozen, so each call prepares them, as each of cuDNN's does.
template <class T, class Entry>
void measure_convolution(const std::string &label, const Entry &entry, const Layer<T> &l) {
  measure(label, entry.handle(), l.output, l.tolerance, [&] {
    entry(l.range, l.input, l.weights, l.output, l.images, l.channels, l.side, l.side, l.filters,
          l.channels / l.groups, l.window, l.window, l.stride, l.stride, 1, 1, l.padding, l.padding,
          l.groups, 1.0f, 0.0f);
  });
}

/// As a network runs it: with frozen weights, a bias and ReLU.
void measure_fused(const std::string &label, const Layer<float> &l) {
  const auto &entry = nn::kernelbind_dnn_conv2d_fused_nchw_f32;
  const auto bias = random_buffer<float>(l.filters);
  kb::freeze(l.weights);
  measure(label, entry.handle(), l.output, l.tolerance, [&] {
    entry(l.range, l.input, l.weights, bias, nullptr, l.output, l.images, l.channels, l.side,
          l.side, l.filters, l.channels / l.groups, l.window, l.window, l.stride, l.stride, 1, 1,
          l.padding, l.padding, l.padding, l.padding, l.groups, 0, 1, 0.0f, 0.0f);
  });
}

template <class T, class Add, class Multiply>
void measure_binary(const std::string &type, const Add &add, const Multiply &multiply,
                    std::size_t bytes) {
  const std::size_t count = bytes / sizeof(T);
  const auto a = random_buffer<T>(count), b = random_buffer<T>(count);
  const kb::buffer<T> c(count);
  const auto all = kb::launch(count).no_event();
  measure("add." + type, add.handle(), c, {}, [&] { add(all, a, b, c); }, 3 * bytes);
  measure("mul." + type, multiply.handle(), c, {}, [&] { multiply(all, a, b, c); }, 3 * bytes);
}

template <class From, class To, class Entry, class... Scalars>
void measure_unary(const std::string &label, const Entry &entry, std::size_t bytes,
                   Scalars... scalars) {
  const std::size_t count = bytes / sizeof(To);
  const auto input = random_buffer<From>(count, 0);
  const kb::buffer<To> output(count);
  const auto call = [&] { entry(kb::launch(count).no_event(), input, output, scalars...); };
  measure(label, entry.handle(), output, {0, 1e-6}, call, input.size_bytes() + bytes);
}

void measure_elements(std::size_t bytes) {
  const std::size_t count = bytes / sizeof(double);
  const auto b = random_buffer<double>(count), c = random_buffer<double>(count);
  const kb::buffer<double> a(count);
  const auto triad = [&] { nn::triad(kb::launch(count).local(256).no_event(), a, b, c); };
  report("triad", "OpenCL C", microseconds(triad), 3 * bytes);

  measure_binary<cl_char>("i8", nn::pocl_arith_add_i8, nn::pocl_arith_mul_i8, bytes);
  measure_binary<cl_short>("i16", nn::pocl_arith_add_i16, nn::pocl_arith_mul_i16, bytes);
  measure_binary<cl_int>("i32", nn::pocl_arith_add_i32, nn::pocl_arith_mul_i32, bytes);
  measure_binary<float>("f32", nn::pocl_arith_add_f32, nn::pocl_arith_mul_f32, bytes);
  measure_unary<float, float>("sqrt.f32", nn::pocl_arith_sqrt_f32, bytes);
  measure_unary<float, float>("abs.f32", nn::pocl_arith_abs_f32, bytes);
  measure_unary<cl_char, cl_char>("copy.i8", nn::pocl_copy_i8, bytes);
  measure_unary<cl_uchar, float>("convert_depth", nn::khronos_openvx_tensor_convert_depth_u8_f32,
                                 bytes, 255.0f, 128.0f);
}

void run(const std::string &label) {
  std::istringstream words(label);
  std::string operation, type;
  words >> operation;
  if (operation != "elements")
    words >> type;
  std::vector<int> sizes;
  for (int size = 0; words >> size && size > 0;)
    sizes.push_back(size);

  const auto is = [&](const char *wanted_operation, const char *wanted_type, std::size_t count) {
    return operation == wanted_operation && type == wanted_type && sizes.size() == count;
  };
  if (is("elements", "", 1))
    measure_elements(static_cast<std::size_t>(sizes[0]) << 20);
  else if (is("sgemm", "f32", 1))
    measure_sgemm<float>(label, nn::pocl_sgemm_local_f32, sizes[0]);
  else if (is("sgemm", "f16", 1))
    measure_sgemm<cl_half>(label, nn::pocl_sgemm_tensor_f16f16f32, sizes[0]);
  else if (is("convolution", "f32", 7))
    measure_convolution(label, nn::pocl_dnn_conv2d_nchw_f32, Layer<float>(sizes));
  else if (is("convolution", "f16", 7))
    measure_convolution(label, nn::pocl_dnn_conv2d_nchw_f16, Layer<cl_half>(sizes));
  else if (is("convolution", "fused", 7))
    measure_fused(label, Layer<float>(sizes));
  else
    throw std::invalid_argument("'" + label + "' is not a case");
}

} // namespace

int main(int argc, char **argv) {
  try {
    const kb::device device = kb::default_device();
    std::printf("%s\t%s\n", std::string(device.kind()).c_str(), device.name().c_str());
    std::for_each(argv + 1, argv + argc, run);
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "bench_builtins_gpu: %s\n", error.what());
    return 1;
  }
}
