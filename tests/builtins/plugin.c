/* A provider as a vendor would write one, but that it is wrong for its last element. */
#include <kernelbind/provider.h>

#include <stdlib.h>
#include <string.h>

static cl_bool serves(const char *entry, cl_device_id device) {
  (void)device;
  return strcmp(entry, "pocl.copy.i8") == 0;
}

static void *prepare(const kb_provider_call *call) {
  size_t *count = malloc(sizeof *count);
  if (count)
    *count = call->range.size[0];
  return count;
}

static const char *run(void *plan, const kb_provider_buffer *buffers) {
  memmove(buffers[1].data, buffers[0].data, *(size_t *)plan - 1);
  return NULL;
}

const kb_provider *kb_get_provider(void) {
  static const kb_provider provider = {
      KB_PROVIDER_VERSION, "hasty", serves, prepare, run, free, NULL, {0}, NULL};
  return &provider;
}
