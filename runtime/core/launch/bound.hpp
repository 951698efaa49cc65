// A kernel with arguments that it owns.
#pragma once

#include "support/parameter_kinds.hpp"

#include <kernelbind/abi.h>

#include <vector>

struct kb_bound {
public:
  kb_bound(const kb_kernel &kernel, const kb_arg *args);
  kb_bound(const kb_bound &) = delete;
  kb_bound &operator=(const kb_bound &) = delete;

  const kb_kernel &kernel() const { return kernel_; }
  const kb_arg *args() const { return args_.data(); }

  /// Replaces one argument. After a failure it is as it was.
  void set(cl_uint index, const kb_arg &arg);

private:
  struct Held {
    std::vector<unsigned char> bytes;
    kernelbind::Ref<cl_mem> memory;
    kernelbind::OtherObject other;
  };

  const kb_kernel &kernel_;
  std::vector<Held> held_;
  std::vector<kb_arg> args_;
};
