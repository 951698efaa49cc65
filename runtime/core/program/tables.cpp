#include "core/program/tables.hpp"

#include "support/immortal.hpp"

#include <atomic>
#include <map>

namespace kernelbind {
namespace {

struct Collisions : std::map<const kb_module_extension *, const kb_module *> {};

std::atomic<bool> has_ever_collided = false;

} // namespace

std::string describe(const kb_kernel &kernel) {
  const char *variant = kernel.module->programs[kernel.program].variant;
  return concat("kernel '", kernel.name, "' (", kernel.location, *variant ? ", " : "", variant,
                ')');
}

std::string describe_argument(const kb_kernel &kernel, cl_uint index) {
  const kb_parameter &parameter = kernel.parameters[index];
  return concat("argument ", index, " '", parameter.name, "' (", parameter.type, ')');
}

cl_int record_exception_about(const kb_kernel *kernel) noexcept {
  return kernel ? record_exception([&] { return describe(*kernel); }) : record_exception(nullptr);
}

void add_collision(const kb_module_extension *own, const kb_module *used) {
  Locked<Collisions>()->emplace(own, used);
  has_ever_collided = true;
}

void remove_collision(const kb_module_extension *own) { Locked<Collisions>()->erase(own); }

void check_no_collision(const kb_module &module) {
  if (!has_ever_collided)
    return;
  for (const Locked<Collisions> collisions; const auto &[own, used] : *collisions)
    if (used == &module)
      fail(CL_INVALID_PROGRAM, "two libraries have different code in module '", module.name,
           "' under the same symbols: generate each with an --owner of its own");
}

} // namespace kernelbind
