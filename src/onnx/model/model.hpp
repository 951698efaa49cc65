// An ONNX model as plain data, and the way from its file to a module:
//
//   file --Reader--> Model --lower--> Calls, for each plan --place--> ir::Network --> ir::Program
#pragma once

#include "onnx/model/tensor.hpp"

#include <map>
#include <variant>

namespace kernelbind::onnx {

/// The first alternative stands for the kinds that no supported operator takes, such as graphs.
using Attribute = std::variant<std::monostate, std::int64_t, float, std::string, Shape,
                               std::vector<float>, TensorPtr>;

struct Node {
  std::string name, domain, operation;
  std::vector<std::string> inputs, outputs; ///< An empty name is one that is left out.
  std::map<std::string, Attribute> attributes;
};

/// What a model says of an input or an output.
struct Declaration {
  std::string name;
  Element type = {}; ///< Zero if it does not say.
  /// A size, or the name that it goes by. One that has neither is named INPUT.AXIS.
  std::vector<std::variant<std::int64_t, std::string>> dimensions;
  bool has_shape = true;
};

struct Model {
  std::int64_t opset = 0;
  std::vector<Declaration> inputs; ///< Without those that have an initializer.
  std::vector<Declaration> outputs;
  std::map<std::string, TensorPtr> initializers;
  std::vector<Node> nodes;
  std::vector<std::string> files; ///< All that were read.
};

/// What the plug-in that links ONNX and protobuf offers. Both functions throw a Refusal.
struct Reader {
  const char *version; ///< Of kernelbind: the two sides share C++ types.
  Model (*read_model)(const std::string &path);
  Tensor (*read_tensor)(const std::string &path);
};

/// Loads the plug-in, which would slow the start of each command if it were linked.
const Reader &reader();

} // namespace kernelbind::onnx
