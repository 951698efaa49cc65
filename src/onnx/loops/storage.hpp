// The elements behind any number of views of a tensor, before they have a buffer.
#pragma once

#include "onnx/model/tensor.hpp"

#include <optional>

namespace kernelbind::onnx {

struct Storage {
  Element type = Element::F32; ///< As the model has it.
  std::int64_t count = 0;
  TensorPtr constant = {};
  std::optional<std::size_t> parameter = {};
  /// An input's value in a check, for an operator that needs a constant.
  TensorPtr given = {};
  /// The last call that writes it, while the model is lowered.
  std::optional<std::size_t> writer = {};
  /// A plan may keep halves as floats, or floats as halves.
  std::optional<Element> kept_as = {};

  Element device_type() const { return kept_as.value_or(type); }
  std::uint64_t bytes() const { return count * size_of(device_type()); }
};

using StoragePtr = std::shared_ptr<Storage>;

inline StoragePtr make_storage(Element type, std::int64_t count) {
  return std::make_shared<Storage>(Storage{type, count});
}

} // namespace kernelbind::onnx
