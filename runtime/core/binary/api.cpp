#include "core/binary/search.hpp"
#include "core/launch/residence.hpp"
#include "core/program/module.hpp"

#include <kernelbind/binary.h>

using namespace kernelbind;

cl_int kb_get_form(const kb_kernel *kernel, cl_command_queue queue, cl_uint *form,
                   const char **why) {
  if (why)
    *why = "";
  return guard_kernel(kernel, [&] {
    const auto build = find_build(*kernel->module, kernel->program, *find_queue(queue));
    const Program &program = build->program(queue);
    if (form)
      *form = program.form;
    if (why) {
      thread_local std::string text;
      text = program.why.empty() ? "the module has no binary of the program" : program.why;
      *why = text.c_str();
    }
  });
}

cl_int kb_add_binary_dir(const char *folder) {
  return guard(__func__, [&] {
    require(folder, "the folder");
    if (!*folder)
      fail(CL_INVALID_VALUE, "the folder is empty: the working folder is \".\"");
    binary::add_folder(folder);
  });
}

cl_int kb_would_reconfigure(const kb_kernel *kernel, cl_command_queue queue, cl_bool *would) {
  return guard_kernel(kernel, [&] {
    require(would, "the place for the answer");
    const auto state = find_queue(queue);
    *would = binary::is_reconfigurable(state->device()) &&
             binary::would_reconfigure(state->device(),
                                       find_build(*kernel->module, kernel->program, *state));
  });
}
