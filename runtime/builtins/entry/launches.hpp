// The kernels that an implementation launches for one shape of call, and the buffers between them.
#pragma once

#include "builtins/buffers/workspace.hpp"

namespace kernelbind::builtins {

struct Operand {
  /// `scratch` and `keep` are the buffers of the directives of those names.
  enum class Source { argument, scratch, keep, constant };
  Source source = Source::constant;
  size_t index = 0;
  std::uint64_t constant = 0; ///< The value is in its first bytes. Zero is also a null buffer.
};

struct Launch {
  const kb_kernel *kernel = nullptr;
  kb_range global{}, local{};
  std::vector<Operand> operands;
};

struct Passes {
  std::string key; ///< The shape's.
  std::vector<uint64_t> scratch_bytes, keep_bytes;
  /// The preparation fills the `keep` buffers. It runs only once if its sources are constant.
  std::vector<Launch> preparation, launches;
  /// The indices of the call's buffers that the preparation reads.
  std::vector<size_t> sources;
};

/// Where the operands of one call are.
struct OperandValues {
  const Passes &passes;
  const kb_arg *args;
  std::span<const OwnBuffer> scratch = {}, keep = {};

  kb_arg of(const Operand &operand) const {
    if (operand.source == Operand::Source::argument)
      return args[operand.index];
    if (operand.source == Operand::Source::constant)
      return {&operand.constant, KB_IDENTITY_UNKNOWN};
    const bool is_kept = operand.source == Operand::Source::keep;
    if ((is_kept ? passes.keep_bytes : passes.scratch_bytes)[operand.index] == 0)
      return {&null_buffer, KB_IDENTITY_UNKNOWN};
    return (is_kept ? keep : scratch)[operand.index].arg();
  }
};

/// One launch, which takes the call's arguments as they are.
inline std::shared_ptr<const Passes> single_pass(const kb_kernel &kernel, const kb_range &range) {
  Launch launch{&kernel, range, {}, {}};
  for (size_t index = 0; index < kernel.parameter_count; ++index)
    launch.operands.push_back({Operand::Source::argument, index});
  const auto passes = std::make_shared<Passes>();
  passes->launches.push_back(std::move(launch));
  return passes;
}

/// Builds its program if need be, and throws unless that has the kernel.
inline Ref<cl_kernel> create_kernel(const kb_kernel &kernel, cl_command_queue queue) {
  Ref<cl_kernel> created;
  check(kb_create_kernel(&kernel, queue, created.out()));
  return created;
}

} // namespace kernelbind::builtins
