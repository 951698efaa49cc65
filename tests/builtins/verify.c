/* verify_builtins [GLOB [IMPLEMENTATION]] verifies built-ins on the default device. The glob is of
 * wrappers' names, such as 'pocl_sgemm*'. */
#include "all.kb.h"

#include <kernelbind/builtins.h>

#include <fnmatch.h>
#include <stdio.h>

static void report(void *name, const kb_verdict *verdict) {
  printf("%-44s %-16s %3u calls, error %.2f: %s%s\n", (const char *)name, verdict->implementation,
         verdict->calls, verdict->error, verdict->passed ? "ok" : "MISMATCH: ", verdict->message);
  fflush(stdout);
}

int main(int argc, char **argv) {
  const kb_module *module = all_module();
  char device[256] = "";
  int failed = 0;
  clGetDeviceInfo(kb_default_device(), CL_DEVICE_NAME, sizeof device, device, NULL);
  printf("%s\n", device);
  for (uint32_t index = 0; index < module->kernel_count; ++index) {
    const kb_kernel *kernel = &module->kernels[index];
    if (fnmatch(argc > 1 ? argv[1] : "*", kernel->wrapper_name, 0) == 0 &&
        kb_verify_builtin(kernel, NULL, argc > 2 ? argv[2] : NULL, 1, report,
                          (void *)kernel->wrapper_name) != CL_SUCCESS) {
      fprintf(stderr, "%s\n", kb_last_error());
      failed = 1;
    }
  }
  return failed;
}
