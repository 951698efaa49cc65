// One executable with no source inside, on several devices at once.
//
//   everywhere SELECTOR=FILE...    each device must choose a binary whose name holds FILE
#include "ranges.kb.hpp"
#include "templates.kb.hpp"

#include <iostream>
#include <numeric>

namespace {

void expect(bool met, const std::string &what) {
  if (!met)
    throw std::runtime_error("wrong: " + what);
  std::cout << "ok: " << what << std::endl;
}

/// Each device carries on from the one before. Only events order them: the host waits at the end.
void run_chain(const std::vector<kb::queue> &queues) {
  std::vector<cl_uint> values(4096);
  std::iota(values.begin(), values.end(), 0);
  std::vector<cl_uint> expected = values;
  const std::vector<cl_uint> table{3, 1, 4, 1};
  const ranges::Step step{5, {{0, 7, 0, 0}}};

  kb::event previous;
  for (const kb::queue &queue : queues) {
    const kb::buffer<cl_uint> data(values.size(), queue);
    const kb::buffer<const cl_uint> constants(table, queue);
    const kb::event written = data.write_async(values, kb::transfer().after(previous));
    const kb::event ran =
        ranges::advance(kb::launch(values.size()).on(queue).after(written), data, constants, step);
    previous = data.read_async(values, kb::transfer().after(ran));
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const cl_uint sum = 2 * expected[i] + table[i % 4];
      expected[i] = (sum ^ (sum >> 3)) + 5 + 7;
    }
  }
  previous.wait();
  expect(values == expected, "one kernel, chained through every device");
}

void run_ranges(const kb::queue &queue) {
  // A GPU's driver splits a range with this many groups in its second dimension.
  constexpr cl_ulong rows = 70000;
  const auto facts = kb::buffer<cl_ulong>::filled(11, 0, queue);
  ranges::describe(kb::launch(8, rows).local(4, 1).offset(100, 9).on(queue), facts);
  expect(facts.read() ==
             std::vector<cl_ulong>{107, 100, 8, 1, 2, rows + 8, 9, rows, rows - 1, rows, 2},
         "work-item functions under a global offset");

  const auto values = kb::buffer<cl_uint>::of({0, 1, 2, 3, 4, 5, 6, 7}, queue);
  ranges::reverse_groups(kb::launch(8).on(queue), values, 4);
  expect(values.read() == std::vector<cl_uint>{3, 2, 1, 0, 7, 6, 5, 4},
         "a required group size, and local memory");
}

void run_templates(const kb::queue &queue) {
  const auto in = kb::buffer<float>::of({1, -2, 3, -4}, queue);
  const kb::buffer<float> out(4, queue);
  templates::evaluate(kb::launch(4).on(queue), in, out, templates::shapes_Line_float{2, 1});
  expect(out.read() == std::vector<float>{3, 5, 7, 9}, "a template with a lambda");

  const auto points = kb::buffer<templates::shapes_Point>::of({{10, 1}, {20, 2}}, queue);
  templates::move_points(kb::launch(2).on(queue), points, 0.5F);
  expect(points.read()[1].x == 22.5F, "a class with a base and a method");
}

} // namespace

int main(int argc, char **argv) try {
  std::vector<kb::queue> queues;
  for (const std::string argument : std::vector<const char *>(argv + 1, argv + argc)) {
    const std::size_t equals = argument.find('=');
    const std::string file = argument.substr(equals + 1);
    const kb::queue &queue = queues.emplace_back(kb::find_device(argument.substr(0, equals)));
    const std::string why = kb::get_form(ranges::advance.handle(), queue).why;
    const std::string choice = why.substr(0, why.find('\n'));
    expect(choice.substr(0, choice.find(' ')).find(file) != std::string::npos, choice);
    run_ranges(queue);
    if (file == "spirv" || file == "ptx")
      run_templates(queue);
  }
  expect(!queues.empty(), "a device is named");
  run_chain(queues);
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
