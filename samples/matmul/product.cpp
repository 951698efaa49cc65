#include "product.hpp"

#include "sgemm.kb.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <random>

namespace {

void multiply_on_host(cl_uint n, kb::grid<const float> a, kb::grid<const float> b,
                      kb::grid<float> c) {
  constexpr std::size_t strip = 32;
  for (std::size_t column = 0; column < n; column += strip)
    for (std::size_t row = 0; row < n; ++row) {
      float sums[strip] = {};
      for (std::size_t k = 0; k < n; ++k)
        for (std::size_t i = 0; i < strip; ++i)
          sums[i] += a(k, row) * b(column + i, k);
      for (std::size_t i = 0; i < strip; ++i)
        c(column + i, row) += sums[i];
    }
}

std::vector<double> times(const std::vector<float> &matrix, const std::vector<double> &vector) {
  std::vector<double> result(vector.size());
  for (std::size_t row = 0; row < vector.size(); ++row)
    for (std::size_t k = 0; k < vector.size(); ++k)
      result[row] += matrix[row * vector.size() + k] * vector[k];
  return result;
}

} // namespace

Product::Product(std::size_t size, std::size_t block) : size_(size), block_(block) {
  if (block == 0 || block % 64 != 0 || size % block != 0)
    throw std::invalid_argument("the block must be a multiple of 64, and divide the size");
  // Small whole numbers, so that every order of adding gives the same result.
  std::minstd_rand random;
  for (std::vector<float> *matrix : {&a_, &b_}) {
    matrix->resize(size * size);
    std::generate(matrix->begin(), matrix->end(),
                  [&] { return static_cast<float>(random() % 7) - 3; });
  }
}

double Product::run(kb::graph &graph) {
  c_.assign(size_ * size_, 0);
  const auto start = std::chrono::steady_clock::now();

  const std::size_t n = block_;
  const auto sgemm = kb::task(sgemm::strips)
                         .named("sgemm")
                         .alternative(sgemm::tiles, "gpu",
                                      [n](const kb_range &) { return kb::launch(n / 4, n / 4); })
                         .alternative(multiply_on_host);
  const auto A = graph.track(std::as_const(a_)).rows_of(size_);
  const auto B = graph.track(std::as_const(b_)).rows_of(size_);
  const auto C = graph.track(c_).rows_of(size_);
  for (std::size_t k = 0; k < size_; k += n)
    for (std::size_t y = 0; y < size_; y += n)
      for (std::size_t x = 0; x < size_; x += n)
        graph.submit(sgemm, kb::launch(n / 16, n / 8).local(1, 8), n, A.block(k, y, n, n),
                     B.block(x, k, n, n), C.block(x, y, n, n));
  graph.wait();

  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  check();
  return taken.count();
}

double Product::gflops(double seconds) const {
  return 2e-9 * std::pow(static_cast<double>(size_), 3) / seconds;
}

/// Freivalds's test: C v = A (B v) for a random v.
void Product::check() const {
  std::minstd_rand random;
  std::vector<double> v(size_);
  std::generate(v.begin(), v.end(), [&] { return 1 + random() % 10000; });
  if (times(c_, v) != times(a_, times(b_, v)))
    throw std::runtime_error("the product is wrong");
}
