// The launches of a tuned implementation for one shape of call, and the buffers between them.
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

/// Enqueues one implementation's passes. Its buffers grow to fit the largest call.
class PassRunner {
public:
  ~PassRunner();

  void enqueue(const Passes &passes, const kb_launch &how, const kb_arg *args);

private:
  Ref<cl_event> enqueue_with_buffers(const Passes &passes, const kb_launch &how,
                                     const kb_arg *args);

  Workspaces workspaces_{16};
};

} // namespace kernelbind::builtins
