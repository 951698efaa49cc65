// Multiplies a matrix by a vector on every device, each with a build of its own.
#include "matrix.hpp"

#include <cstdio>
#include <stdexcept>

namespace {

constexpr std::size_t rows = 24, columns = 1001;

/// Small whole numbers, whose sums are exact in any order.
std::vector<float> pattern(std::size_t count, std::size_t period) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = static_cast<float>(i % period) - 3;
  return values;
}

void multiply_everywhere() {
  const std::vector<float> a = pattern(rows * columns, 17), x = pattern(columns, 5);
  std::vector<float> expected(rows);
  for (std::size_t i = 0; i < a.size(); ++i)
    expected[i / columns] += a[i] * x[i % columns];

  // Each matrix starts its build in the background, so the devices compile at the same time.
  const std::vector<kb::device> devices = kb::devices();
  std::vector<Matrix> matrices;
  matrices.reserve(devices.size());
  for (const kb::device &device : devices)
    matrices.emplace_back(device, choose_shape(device), a, columns);

  std::printf("%5s %5s  %s\n", "tile", "width", "device");
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const Shape shape = choose_shape(devices[i]);
    std::printf("%5zu %5zu  %s\n", shape.tile, shape.width, devices[i].name().c_str());
    if (matrices[i].multiply(x) != expected)
      throw std::runtime_error("the product differs from the host's");
  }
  std::puts("The results match the host's.");
}

} // namespace

int main() {
  try {
    multiply_everywhere();
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "specialise: %s\n", error.what());
    return 1;
  }
}
