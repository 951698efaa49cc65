// Forks at the point that the argument names, for process_test.cpp. The child prints how each kind
// of work ends, and leaves through exit().
#include "basic.kb.h"
#include "pair.kb.h"

#include <kernelbind/kernelbind.h>

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <thread>

namespace {

std::atomic<bool> delays_builds = false, has_begun_build = false;

void report(const char *work, cl_int status) {
  const bool names_fork = std::strstr(kb_last_error(), "made by fork") != nullptr;
  std::printf("%s: %s\n", work,
              status == CL_SUCCESS ? "done"
              : names_fork         ? "refused"
                                   : kb_last_error());
}

cl_mem new_buffer() {
  return clCreateBuffer(kb_default_context(), 0, sizeof(cl_int), nullptr, nullptr);
}

cl_int fill(cl_mem out, cl_int value, cl_event *event = nullptr, cl_event gate = nullptr) {
  kb_launch how{};
  how.global = kb_range1(1);
  how.event = event;
  how.wait = gate ? &gate : nullptr;
  how.wait_count = gate ? 1 : 0;
  return basic_fill(&how, out, value);
}

/// Starts the driver behind the runtime's back.
void make_own_context() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
}

} // namespace

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                      void *user_data) {
  if (delays_builds && !has_begun_build.exchange(true)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    std::puts("the build goes on");
  }
  return reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"))(
      program, num_devices, device_list, options, pfn_notify, user_data);
}

int main(int argc, char **argv) {
  const std::string_view point = argc > 1 ? argv[1] : "";
  cl_mem out = nullptr;
  cl_event gate = nullptr, pending = nullptr;
  void *pinned = nullptr;
  if (point == "listed") {
    kb_list_devices(nullptr, 0, nullptr);
  } else if (point == "own-context") {
    make_own_context();
  } else if (point == "launched" || point == "pending" || point == "building") {
    out = new_buffer();
    if (fill(out, 1) || kb_allocate_pinned(nullptr, 64, &pinned) || kb_finish(nullptr))
      return 1;
  }
  if (point == "pending") {
    gate = clCreateUserEvent(kb_default_context(), nullptr);
    fill(out, 2, &pending, gate);
  }

  if (const pid_t child = fork()) {
    int status = 1;
    waitpid(child, &status, 0);
    if (gate)
      clSetUserEventStatus(gate, CL_COMPLETE);
    const bool goes_on = !out || (fill(out, 3) == CL_SUCCESS && kb_finish(nullptr) == CL_SUCCESS);
    return status == 0 && goes_on ? 0 : 1;
  }

  alarm(120);
  if (pending) {
    report("wait", kb_wait(&pending, 1));
    return 0;
  }
  if (point == "building") {
    delays_builds = true;
    if (kb_start_build(pair_module(), nullptr))
      return 1;
    while (!has_begun_build)
      std::this_thread::yield();
    return 0;
  }
  out = out ? out : new_buffer();
  cl_int value = 0;
  report("launch", fill(out, 42));
  report("read", kb_read_buffer(nullptr, out, 0, sizeof value, &value));
  report("finish", kb_finish(nullptr));
  report("build", kb_start_build(pair_module(), nullptr));
  report("free", kb_free_pinned(pinned));
  report("release", kb_release_context(kb_default_context()));
  std::printf("%d\n", value);
}
