// A batch of products of matrices that lie anywhere in their buffers.
#pragma once

#include "builtins/onednn/convolution.hpp"

namespace kernelbind::onednn {

/// The call's batch x heads matrices in the buffer `name`, by its NAME_batch and NAME_head.
/// Throws unless they are row-major or column-major.
memory::desc describe_matrices(const Call &call, const std::string &name, memory::dims size,
                               memory::dims strides);

/// The call's NAME_offset elements into the buffer `name`.
class Operand {
public:
  Operand(const Call &call, const std::string &name)
      : index_(call.find(name)), offset_(call.integer(name + "_offset")) {}

  float *in(const kb_provider_buffer *buffers) const {
    return static_cast<float *>(buffers[index_].data) + offset_;
  }

private:
  int index_;
  std::int64_t offset_;
};

class Product {
public:
  /// Throws if oneDNN has only its reference code for these strides.
  Product(const memory::desc &left, const memory::desc &right, const memory::desc &result,
          float scale);

  /// result = scale * left right
  void run(const dnnl::stream &stream, float *left, float *right, float *result);

private:
  dnnl::matmul primitive_;
  std::unordered_map<int, memory> arguments_;
};

} // namespace kernelbind::onednn
