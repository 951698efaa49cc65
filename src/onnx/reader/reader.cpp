// ONNX's files to plain data. This is the only file that includes ONNX or protobuf.
#include "onnx/model/model.hpp"

#include <onnx/onnx_pb.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>

static_assert(std::endian::native == std::endian::little, "ONNX's raw data is little-endian");

namespace kernelbind::onnx {
namespace {

namespace fs = std::filesystem;
namespace proto = ::ONNX_NAMESPACE;

template <class Message>
Message parse_file(const std::string &path, std::string_view kind) {
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path))
    refuse("it cannot be read: {}", std::strerror(file ? EISDIR : errno));
  const google::protobuf::LogSilencer silencer;
  Message message;
  if (!message.ParseFromIstream(&file))
    refuse("it is damaged, or is not an ONNX {}", kind);
  return message;
}

class TensorReader {
public:
  explicit TensorReader(const std::string &path)
      : folder_(fs::canonical(fs::absolute(path).parent_path())),
        store_(fs::weakly_canonical(path).parent_path()) {}

  Tensor read(const proto::TensorProto &stored) try {
    Tensor tensor{
        static_cast<Element>(stored.data_type()), {stored.dims().begin(), stored.dims().end()}, {}};
    const std::size_t size = count_of(tensor.shape) * size_of(tensor.type);
    if (size_of(tensor.type) == 0) // The nodes that take it are refused.
      return tensor;
    if (stored.data_location() == proto::TensorProto::EXTERNAL)
      tensor.bytes = read_external(stored, size);
    else if (stored.has_raw_data())
      tensor.bytes = stored.raw_data();
    else
      tensor.bytes = read_listed(stored, tensor.type);
    if (tensor.bytes.size() != size)
      refuse("it is damaged: {} takes {} bytes, and it has {}", describe(tensor.type, tensor.shape),
             size, tensor.bytes.size());
    return tensor;
  } catch (const Refusal &refusal) {
    refuse("tensor {}: {}", quote(stored.name()), refusal.what());
  }

  std::vector<std::string> external_files;

private:
  static std::string read_listed(const proto::TensorProto &stored, Element type) {
    // A half is listed as its bits.
    const Element listed = type == Element::F16 ? Element::U16 : type;
    const bool is_wide_unsigned = type == Element::U32 || type == Element::U64;
    const auto bytes_of = [&](const auto &list) {
      return Tensor::of(listed, std::vector(list.begin(), list.end())).bytes;
    };
    return type == Element::F32   ? bytes_of(stored.float_data())
           : type == Element::F64 ? bytes_of(stored.double_data())
           : type == Element::I64 ? bytes_of(stored.int64_data())
           : is_wide_unsigned     ? bytes_of(stored.uint64_data())
                                  : bytes_of(stored.int32_data());
  }

  static std::uint64_t number_in(const proto::StringStringEntryProto &entry) {
    const std::string &text = entry.value();
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size())
      refuse("the {} of its external data is {}", entry.key(), quote(text));
    return number;
  }

  bool is_in_folder(const fs::path &path) const {
    return std::ranges::mismatch(folder_, path).in1 == folder_.end();
  }

  /// The file's entry in the model's folder, which may be a link.
  fs::path external_path(const std::string &location) const {
    std::error_code error;
    const fs::path named = folder_ / location;
    const fs::path entry = fs::canonical(named.parent_path(), error) / named.filename();
    // Not weakly_canonical, which follows no link after a part that does not exist.
    const fs::path path = fs::canonical(named, error);
    // Hugging Face's cache keeps all of a model's files in one folder, and links to each by name.
    const bool is_in_store = is_in_folder(entry) && path.parent_path() == store_;
    if (location.find('\0') != location.npos || fs::path(location).is_absolute() ||
        (!error && !is_in_folder(path) && !is_in_store))
      refuse("its data, {}, is outside the model's folder, or is a link that leads there",
             quote(location));
    if (error || !fs::is_regular_file(path, error))
      refuse("its data, {}, is not a file beside the model", quote(location));
    return entry;
  }

  std::string read_external(const proto::TensorProto &stored, std::size_t size) {
    std::string location;
    std::uint64_t offset = 0;
    for (const auto &entry : stored.external_data())
      if (entry.key() == "location")
        location = entry.value();
      else if (entry.key() == "offset")
        offset = number_in(entry);
      else if (entry.key() == "length" && number_in(entry) != size)
        refuse("it takes {} bytes, and its external data has {}", size, entry.value());
    const fs::path path = external_path(location);
    if (const auto whole = fs::file_size(path); offset > whole || size > whole - offset)
      refuse("its data, {}, ends too soon", quote(location));
    std::string bytes(size, '\0');
    std::ifstream file(path, std::ios::binary);
    if (!file.seekg(offset).read(bytes.data(), size))
      refuse("its data, {}, cannot be read", quote(location));
    if (std::ranges::count(external_files, path.native()) == 0)
      external_files.push_back(path);
    return bytes;
  }

  fs::path folder_;
  fs::path store_; ///< Where the model's own file is, which differs if its path is a link.
};

Attribute read_attribute(const proto::AttributeProto &stored, TensorReader &tensors) {
  switch (stored.type()) {
  case proto::AttributeProto::INT:
    return std::int64_t{stored.i()};
  case proto::AttributeProto::FLOAT:
    return stored.f();
  case proto::AttributeProto::STRING:
    return stored.s();
  case proto::AttributeProto::INTS:
    return Shape(stored.ints().begin(), stored.ints().end());
  case proto::AttributeProto::FLOATS:
    return std::vector(stored.floats().begin(), stored.floats().end());
  case proto::AttributeProto::TENSOR:
    return std::make_shared<const Tensor>(tensors.read(stored.t()));
  default:
    return {};
  }
}

std::string domain_of(const std::string &name) { return name == "ai.onnx" ? "" : name; }

Node read_node(const proto::NodeProto &stored, TensorReader &tensors) {
  Node node{stored.name(),
            domain_of(stored.domain()),
            stored.op_type(),
            {stored.input().begin(), stored.input().end()},
            {stored.output().begin(), stored.output().end()},
            {}};
  for (const auto &attribute : stored.attribute())
    if (!node.attributes.emplace(attribute.name(), read_attribute(attribute, tensors)).second)
      refuse("it is damaged: node {} has two attributes {}", quote(node.name),
             quote(attribute.name()));
  return node;
}

Declaration read_declaration(const proto::ValueInfoProto &stored) {
  const auto &type = stored.type().tensor_type();
  Declaration declared{stored.name(), static_cast<Element>(type.elem_type()), {}, type.has_shape()};
  for (const auto &dimension : type.shape().dim())
    if (dimension.has_dim_value() && dimension.dim_value() >= 0)
      declared.dimensions.emplace_back(std::int64_t{dimension.dim_value()});
    else if (!dimension.dim_param().empty() && dimension.dim_param() != "?")
      declared.dimensions.emplace_back(dimension.dim_param());
    else
      declared.dimensions.emplace_back(
          fmt::format("{}.{}", declared.name, declared.dimensions.size()));
  return declared;
}

Declaration read_input(const proto::ValueInfoProto &stored) {
  if (!stored.type().has_tensor_type())
    refuse("its input {} is not a tensor", quote(stored.name()));
  return read_declaration(stored);
}

Model read_model(const std::string &path) {
  const auto stored = parse_file<proto::ModelProto>(path, "model");
  const proto::GraphProto &graph = stored.graph();
  if (graph.output().empty() || stored.opset_import().empty())
    refuse("it is damaged, or is not an ONNX model: it has no {}",
           graph.output().empty() ? "outputs" : "opset");
  if (!graph.sparse_initializer().empty())
    refuse("it has sparse initializers, which are not supported");

  TensorReader tensors(path);
  Model model;
  for (const auto &opset : stored.opset_import())
    if (domain_of(opset.domain()).empty())
      model.opset = opset.version();
  for (const auto &tensor : graph.initializer())
    if (!model.initializers.emplace(tensor.name(), std::make_shared<Tensor>(tensors.read(tensor)))
             .second)
      refuse("it is damaged: it has two initializers {}", quote(tensor.name()));
  for (const auto &input : graph.input())
    if (!model.initializers.contains(input.name()))
      model.inputs.push_back(read_input(input));
  for (const auto &output : graph.output())
    model.outputs.push_back(read_declaration(output));
  for (const auto &node : graph.node())
    model.nodes.push_back(read_node(node, tensors));
  model.files = std::move(tensors.external_files);
  model.files.insert(model.files.begin(), path);
  return model;
}

Tensor read_tensor(const std::string &path) {
  const auto stored = parse_file<proto::TensorProto>(path, "tensor");
  Tensor tensor = TensorReader(path).read(stored);
  if (size_of(tensor.type) == 0)
    refuse("{} tensors are not supported", name_of(tensor.type));
  return tensor;
}

} // namespace
} // namespace kernelbind::onnx

extern "C" [[gnu::visibility("default")]] const kernelbind::onnx::Reader kernelbind_onnx_reader{
    KERNELBIND_VERSION, kernelbind::onnx::read_model, kernelbind::onnx::read_tensor};
