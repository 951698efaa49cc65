// Compares a network's outputs with those that its script worked out with numpy.
#pragma once

#include <algorithm>
#include <cmath>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

/// The file must hold exactly `count` floats.
inline std::vector<float> read_expected(const std::string &path, std::size_t count) {
  std::ifstream in(path, std::ios::binary);
  if (!in)
    throw std::runtime_error("cannot open " + path);
  std::vector<float> values(count);
  in.read(reinterpret_cast<char *>(values.data()),
          static_cast<std::streamsize>(count * sizeof(float)));
  if (!in || in.peek() != EOF)
    throw std::runtime_error(path + " does not hold " + std::to_string(count) + " floats");
  return values;
}

/// Returns the largest difference, and throws at one over the tolerance.
inline float compare(const std::vector<float> &actual, const float *expected, float tolerance) {
  float largest = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const float difference = std::abs(actual[i] - expected[i]);
    if (!(difference <= tolerance))
      throw std::runtime_error("output " + std::to_string(i) + " is " + std::to_string(actual[i]) +
                               ", but " + std::to_string(expected[i]) + " was expected");
    largest = std::max(largest, difference);
  }
  return largest;
}
