#include "starpu.hpp"

#include <starpu.h>

#include <cstdlib>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace {

cl_kernel kernel;
cl_command_queue queue;

void check(int status, const char *doing) {
  if (status != 0)
    throw std::runtime_error(std::string("StarPU cannot ") + doing);
}

struct Session {
  Session(int threads, int devices, bool spares_a_core = false) {
    setenv("STARPU_SILENT", "1", 1);
    setenv("STARPU_OPENCL_ON_CPUS", "1", 1);
    starpu_conf settings;
    starpu_conf_init(&settings);
    settings.ncpus = threads;
    settings.nopencl = devices;
    settings.ncuda = 0;
    if (spares_a_core)
      settings.reserve_ncpus = 1;
    check(starpu_init(&settings), "start");
  }
  ~Session() { starpu_shutdown(); }
};

double run(starpu_codelet &codelet, unsigned tasks, unsigned counters) {
  codelet.nbuffers = 1;
  codelet.modes[0] = STARPU_RW;
  std::vector<cl_uint> counts(counters);
  std::vector<starpu_data_handle_t> handles(counters);
  for (unsigned i = 0; i < counters; ++i)
    starpu_variable_data_register(&handles[i], STARPU_MAIN_RAM,
                                  reinterpret_cast<uintptr_t>(&counts[i]), sizeof(cl_uint));
  const double seconds = best_seconds([&] {
    for (unsigned i = 0; i < tasks; ++i) {
      starpu_task *task = starpu_task_create();
      task->cl = &codelet;
      task->handles[0] = handles[i % counters];
      check(starpu_task_submit(task), "submit");
    }
    starpu_task_wait_for_all();
  });
  for (starpu_data_handle_t handle : handles)
    starpu_data_unregister(handle);
  check(std::accumulate(counts.begin(), counts.end(), 0U) != rounds * tasks, "count");
  return seconds / tasks;
}

} // namespace

double starpu_kernel_chain(cl_device_id device, unsigned tasks) {
  const Session session(0, 1);
  int worker = 0;
  check(starpu_worker_get_ids_by_type(STARPU_OPENCL_WORKER, &worker, 1) != 1, "find a device");
  const int number = starpu_worker_get_devid(worker);
  cl_device_id chosen = nullptr;
  starpu_opencl_get_device(number, &chosen);
  check(chosen != device, "use the default device: set KERNELBIND_DEVICE to its first");

  starpu_opencl_program program;
  check(starpu_opencl_load_opencl_from_string(
            "kernel void tick(global uint *count) { *count += 1; }", &program, nullptr),
        "build");
  check(starpu_opencl_load_kernel(&kernel, &queue, &program, "tick", number), "make a kernel");
  starpu_codelet codelet;
  starpu_codelet_init(&codelet);
  codelet.opencl_flags[0] = STARPU_OPENCL_ASYNC;
  codelet.opencl_funcs[0] = [](void **buffers, void *) {
    const auto count = reinterpret_cast<cl_mem>(STARPU_VARIABLE_GET_PTR(buffers[0]));
    const size_t one = 1;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &count);
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr);
  };
  const double seconds = run(codelet, tasks, 1);
  starpu_opencl_release_kernel(kernel);
  starpu_opencl_unload_opencl(&program);
  return seconds;
}

double starpu_host_tasks(unsigned tasks, unsigned counters, bool spares_a_core) {
  const Session session(-1, 0, spares_a_core);
  starpu_codelet codelet;
  starpu_codelet_init(&codelet);
  codelet.cpu_funcs[0] = [](void **buffers, void *) {
    ++*reinterpret_cast<cl_uint *>(STARPU_VARIABLE_GET_PTR(buffers[0]));
  };
  return run(codelet, tasks, counters);
}
