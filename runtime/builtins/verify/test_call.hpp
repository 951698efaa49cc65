// A call made from one of an entry's samples, with random data, to run through each implementation.
#pragma once

#include "builtins/entry/implementation.hpp"

namespace kernelbind::builtins {

class TestCall {
public:
  using Bytes = std::vector<unsigned char>;
  /// What each parameter's buffer holds.
  using Contents = std::vector<Bytes>;

  TestCall(const Builtin &builtin, const Device &device, const format::Sample &sample,
           size_t repeat, std::mt19937_64 &random);

  /// Makes the buffers' data. Before this, the call has only a shape and a description.
  void fill(const Device &device, std::mt19937_64 &random);

  /// A copy of this call for each output and input that may share a buffer, in which they do.
  std::vector<TestCall> in_place() const;

  /// With `constant_inputs`, the inputs are frozen and the result is that of a second call.
  Contents run(const Plan &plan, cl_command_queue queue, bool constant_inputs) const;

  /// Throws if a call changed an input, or wrote past the end of an output.
  void check_bounds(const Contents &result) const;

  /// The largest error, as a share of the tolerance. Throws if that is over 1.
  double compare(const Contents &result, const Contents &expected) const;

  const Shape &shape() const { return shape_; }
  const std::string &description() const { return description_; }

private:
  void fill(size_t index, std::mt19937_64 &random, size_t guard_bytes);
  std::vector<kb_arg> arguments(const std::vector<cl_mem> &buffers) const;

  const Builtin *builtin_;
  std::string description_;
  std::vector<std::uint64_t> scalars_;
  Shape shape_;
  Contents data_;
  std::vector<size_t> buffer_of_; ///< The parameter whose buffer each one is given.
};

} // namespace kernelbind::builtins
