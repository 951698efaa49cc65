#include "part.hpp"

const Part *get_part() {
  static const Part part{
      [] { return kb::default_context().handle(); },
      [] { return kb::default_queue().handle(); },
      [](cl_command_queue queue) { kb::set_default_queue(queue); },
      [](int value) { return std::make_shared<kb::buffer<int>>(std::vector{value}); },
      [](const kb::buffer<int> &values) {
        const std::vector<kb::event> done{kernels::twice(kb::launch(1), values)};
        done.front().wait();
        return values.read().front();
      },
      [] { kernels::slowly_greet(kb::launch(1), 20'000'000); },
      [](const kb_module *module) { kb::build(module); },
      kernels::module(),
      kb_last_error,
      [] {
        kb_cache_info info{};
        kb_get_cache_info(&info);
        return info;
      }};
  return &part;
}
