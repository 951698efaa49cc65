#include "matrix.hpp"

#include "gemv.kb.hpp"

#include <algorithm>
#include <stdexcept>

namespace {

std::size_t power_of_two_up_to(std::size_t most) {
  std::size_t power = 1;
  while (2 * power <= most)
    power *= 2;
  return power;
}

std::size_t count_rows(const std::vector<float> &values, std::size_t columns) {
  if (columns == 0 || values.empty() || values.size() % columns != 0)
    throw std::invalid_argument("a matrix needs one or more whole rows");
  return values.size() / columns;
}

/// Fills each row with zeros up to `stride`, so that a load of any width stays within it.
std::vector<float> padded(const std::vector<float> &values, std::size_t columns,
                          std::size_t stride) {
  const std::size_t rows = count_rows(values, columns);
  std::vector<float> result(rows * stride);
  for (std::size_t row = 0; row < rows; ++row)
    std::copy_n(&values[row * columns], columns, &result[row * stride]);
  return result;
}

} // namespace

Shape choose_shape(const kb::device &device) {
  // A GPU wants many work-items with short loads. A CPU runs a group on one core, in wide vectors.
  const bool is_gpu = device.kind() == "gpu";
  const std::size_t tile = is_gpu ? gemv::MAX_TILE : 4;
  const std::size_t width = is_gpu ? 4 : device.info<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  return {
      power_of_two_up_to(std::min(tile, device.info<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE))),
      power_of_two_up_to(std::min<std::size_t>(width, gemv::MAX_WIDTH))};
}

Matrix::Matrix(const kb::device &device, Shape shape, const std::vector<float> &values,
               std::size_t columns)
    : rows_(count_rows(values, columns)), columns_(columns),
      stride_((columns + gemv::MAX_WIDTH - 1) / gemv::MAX_WIDTH * gemv::MAX_WIDTH), queue_(device),
      launch_(rows_ * shape.tile), values_(padded(values, columns, stride_), queue_) {
  const kb::options options = kb::options().define("TILE", shape.tile).define("WIDTH", shape.width);
  launch_.on(queue_).options(options);
  kb::start_build_with(gemv::module(), options, queue_);
}

std::vector<float> Matrix::multiply(const std::vector<float> &x) const {
  if (x.size() != columns_)
    throw std::invalid_argument("the vector must be as long as a row");
  const kb::buffer<float> input(padded(x, columns_, stride_), queue_), output(rows_, queue_);
  gemv::multiply(launch_, values_, input, output, stride_);
  return output.read();
}
