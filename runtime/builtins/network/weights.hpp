// The constants of one plan, on one device.
#pragma once

#include "builtins/buffers/workspace.hpp"
#include "builtins/network/tables.hpp"

namespace kernelbind::builtins {

/// One thread uses it at a time.
class Weights {
public:
  Weights(const NetworkTables &tables, const kb_plan &plan)
      : tables_(tables), plan_(plan), buffers_(tables.network.constant_count) {}
  Weights(const Weights &) = delete;
  Weights &operator=(const Weights &) = delete;
  ~Weights();

  /// Uploads those that stay on the device, unless that has been done.
  void upload(cl_command_queue queue, bool uses_threads);
  kb_arg arg(uint32_t constant) const { return buffers_[constant].arg(); }

  void begin_run();
  /// Enqueues the write of one of the others to `slot`. `how` must ask for an event.
  void load(const kb_launch &how, uint32_t constant, cl_mem slot);

private:
  const NetworkTables &tables_;
  const kb_plan &plan_;
  std::vector<OwnBuffer> buffers_;
  std::map<uint32_t, std::vector<char>> converted_; ///< What loads write.
  std::vector<Ref<cl_event>> loads_; ///< The last of each run that may not have finished.
  size_t earlier_runs_ = 0;
};

} // namespace kernelbind::builtins
