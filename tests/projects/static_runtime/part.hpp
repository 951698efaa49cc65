// What each runtime of the process is asked to do. The program has one Part, and each library.
#pragma once

#include "kernels.kb.hpp"

#include <memory>

struct Part {
  cl_context (*context)();
  cl_command_queue (*queue)();
  void (*use_queue)(cl_command_queue queue);
  std::shared_ptr<kb::buffer<int>> (*make)(int value);
  int (*twice)(const kb::buffer<int> &values);
  void (*greet)();
  void (*build)(const kb_module *module);
  const kb_module *module;
  const char *(*last_error)();
  kb_cache_info (*cache)();
};

extern "C" const Part *get_part();
