// A small library that multiplies a matrix by vectors, with a kernel that suits the device.
#pragma once

#include <kernelbind/kernelbind.hpp>

struct Shape {
  std::size_t tile;  ///< The work-items that share a row.
  std::size_t width; ///< The floats that one of them loads at a time.
};

Shape choose_shape(const kb::device &device);

class Matrix {
public:
  /// `values` holds the rows one after another.
  Matrix(const kb::device &device, Shape shape, const std::vector<float> &values,
         std::size_t columns);

  std::vector<float> multiply(const std::vector<float> &x) const;

private:
  std::size_t rows_, columns_, stride_;
  kb::queue queue_;
  kb::launch launch_;
  kb::buffer<float> values_;
};
