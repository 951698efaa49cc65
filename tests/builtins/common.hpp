#pragma once

#include "nn.kb.hpp"
#include "support/platform.hpp"

#include <kernelbind/builtins.hpp>
#include <kernelbind/kernelbind.hpp>

namespace kernelbind::test {

// PoCL would otherwise compile each kernel again for each size of group.
inline const int compiles_once = setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 1);

/// A buffer of `count` values, each from its index.
template <class T>
std::vector<T> tabulate(std::size_t count, auto value) {
  std::vector<T> values;
  for (std::size_t index = 0; index < count; ++index)
    values.push_back(static_cast<T>(value(static_cast<int>(index))));
  return values;
}

/// Has a kernel served by `choice` for as long as it lives.
class Chosen {
public:
  Chosen(const kb_kernel *kernel, const std::string &choice) : kernel_(kernel) {
    kb::choose_implementation(kernel, choice);
  }
  Chosen(const Chosen &) = delete;
  Chosen &operator=(const Chosen &) = delete;
  ~Chosen() { kb_choose_implementation(kernel_, nullptr, nullptr); }

private:
  const kb_kernel *kernel_;
};

/// Holds back the launches that wait for it.
class Gate {
public:
  Gate() : event_(kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr))) {}
  Gate(const Gate &) = delete;
  Gate &operator=(const Gate &) = delete;
  ~Gate() { open(); }

  const kb::event &event() const { return event_; }
  void open() {
    if (!std::exchange(is_open_, true))
      clSetUserEventStatus(event_.handle(), CL_COMPLETE);
  }

private:
  kb::event event_;
  bool is_open_ = false;
};

} // namespace kernelbind::test
