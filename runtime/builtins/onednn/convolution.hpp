// What the float and the quantised convolutions share.
#pragma once

#include "builtins/onednn/operation.hpp"

#include <oneapi/dnnl/dnnl.hpp>

#include <cstdlib>

namespace kernelbind::onednn {

using dnnl::algorithm;
using dnnl::memory;
using Tag = memory::format_tag;

constexpr size_t alignment = 64;

inline size_t aligned(size_t bytes) { return (bytes + alignment - 1) / alignment * alignment; }

struct Free {
  void operator()(char *data) const { std::free(data); }
};
using Allocation = std::unique_ptr<char, Free>;

inline Allocation allocate(size_t bytes) {
  Allocation data(static_cast<char *>(std::aligned_alloc(alignment, aligned(bytes))));
  if (!data)
    throw std::bad_alloc();
  return data;
}

/// Runs never overlap, so all share one block, which is then in the processor's caches.
inline char *arena(size_t bytes) {
  thread_local Allocation block;
  thread_local size_t size = 0;
  if (bytes > size) {
    block = allocate(bytes);
    size = bytes;
  }
  return block.get();
}

inline const dnnl::engine &engine() {
  static const auto *const made = new dnnl::engine(dnnl::engine::kind::cpu, 0);
  return *made;
}

inline void append_eltwise(dnnl::post_ops &steps, algorithm kind, float a = 0, float b = 0) {
#if DNNL_VERSION_MAJOR < 3
  steps.append_eltwise(1, kind, a, b);
#else
  steps.append_eltwise(kind, a, b);
#endif
}

inline memory::dims filter_dims(const Call &call) {
  const std::int64_t groups = call.integer("groups");
  memory::dims dims{call.integer("filt_k") / groups, call.integer("filt_c"), call.integer("filt_h"),
                    call.integer("filt_w")};
  if (groups > 1)
    dims.insert(dims.begin(), groups);
  return dims;
}

/// With the call's strides, dilations and padding. The caller supplies its scratchpad.
inline dnnl::convolution_forward::primitive_desc
describe_convolution(const Call &call, const memory::desc &input, const memory::desc &weights,
                     const memory::desc &bias, const memory::desc &output,
                     dnnl::primitive_attr &attributes) {
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);

  const auto size = [&](std::string_view name) { return call.integer(name); };
  const memory::dims strides{size("stride_h"), size("stride_w")};
  const memory::dims gaps{size("dilation_h") - 1, size("dilation_w") - 1};
  const memory::dims before{size("padding_h"), size("padding_w")};
  const memory::dims after{call.integer("padding_bottom", before[0]),
                           call.integer("padding_right", before[1])};
  constexpr auto inference = dnnl::prop_kind::forward_inference;
  constexpr auto direct = algorithm::convolution_direct;
#if DNNL_VERSION_MAJOR < 3
  return {{inference, direct, input, weights, bias, output, strides, gaps, before, after},
          attributes,
          engine()};
#else
  return {engine(), inference, direct, input,  weights, bias,
          output,   strides,   gaps,   before, after,   attributes};
#endif
}

} // namespace kernelbind::onednn
