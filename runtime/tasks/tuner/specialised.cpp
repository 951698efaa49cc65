#include "tasks/tuner/specialised.hpp"

#include <kernelbind/error.hpp>

namespace kernelbind::tasks {

SpecialisedModule::SpecialisedModule(const kb_module &original, const std::string &options)
    : module_(original), kernels_(original.kernels, original.kernels + original.kernel_count) {
  module_.state = &state_;
  module_.kernels = kernels_.data();
  for (kb_kernel &kernel : kernels_)
    kernel.module = &module_;
  const std::string all = kb::detail::check_result(kb_options(&original)) + (' ' + options);
  if (const cl_int status = kb_set_options(&module_, all.c_str())) {
    const kb::error error(status, kb_last_error());
    kb_unregister_module(&module_);
    throw kb::error(error);
  }
}

} // namespace kernelbind::tasks
