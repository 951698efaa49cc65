// What the oneDNN provider's operations share. It builds against oneDNN 2 and 3.
#pragma once

#include <kernelbind/provider.h>

#include <memory>
#include <string_view>

namespace kernelbind::onednn {

class Call {
public:
  explicit Call(const kb_provider_call &call) : call_(call) {}

  std::string_view entry() const { return call_.entry; }
  std::int64_t range(size_t dimension) const { return call_.range.size[dimension]; }

  /// The index of a parameter, or -1.
  int find(std::string_view name) const {
    for (cl_uint index = 0; index < call_.argument_count; ++index)
      if (call_.arguments[index].name == name)
        return static_cast<int>(index);
    return -1;
  }

  std::int64_t integer(std::string_view name, std::int64_t if_absent = 0) const {
    return find(name) < 0 ? if_absent : call_.arguments[find(name)].integer;
  }

  float real(std::string_view name, float if_absent = 0) const {
    return find(name) < 0 ? if_absent : static_cast<float>(call_.arguments[find(name)].real);
  }

private:
  const kb_provider_call &call_;
};

class Operation {
public:
  Operation() = default;
  Operation(const Operation &) = delete;
  Operation &operator=(const Operation &) = delete;
  virtual ~Operation() = default;

  /// What it stores in kb_provider_buffer.kept must come from std::aligned_alloc().
  virtual void run(const kb_provider_buffer *buffers) = 0;
};

/// Each returns null, or throws, to decline.
std::unique_ptr<Operation> prepare_attention(const Call &call);
std::unique_ptr<Operation> prepare_convolution(const Call &call);
std::unique_ptr<Operation> prepare_matmul(const Call &call);
std::unique_ptr<Operation> prepare_quantized(const Call &call);
std::unique_ptr<Operation> prepare_sgemm(const Call &call);

/// Without VNNI, oneDNN's products of bytes saturate in 16 bits, or lose a bit of each weight.
bool has_exact_bytes();

/// Has oneDNN's threads sleep when they wait, unless the environment says how they wait. Call it
/// once.
void stop_spinning();

} // namespace kernelbind::onednn
