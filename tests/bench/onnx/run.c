/* worker.py calls this. PORTS lists the model's arguments, as elements of `buffers`. */
#include "model.kb.h"

cl_int run_and_wait(cl_command_queue queue, const cl_mem *buffers) {
  const kb_launch how = {.queue = queue, .blocking = CL_TRUE};
  return model_run(&how, PORTS);
}
