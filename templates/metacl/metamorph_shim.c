/* Stands in for -lmetamorph -lmetamorph_opencl, by loading the library at the first call. */
#include "metamorph_opencl.h"

#include <dlfcn.h>
#include <string.h>

typedef void (*kb_shim_function)(void);
typedef meta_module_record *(*kb_shim_registry)(meta_module_record *);

static void *kb_shim_library;

static kb_shim_function kb_shim_find(kb_shim_function *slot, const char *name) {
  kb_shim_function function = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
  if (!function) {
    void *library = dlopen("libkernelbind-metacl.so.0", RTLD_NOW);
    void *address = library ? dlsym(library, name) : library;
    if (!address) {
      fprintf(stderr, "%s: %s\nAdd kernelbind's lib/kernelbind/metacl/lib to LD_LIBRARY_PATH.\n",
              name, dlerror());
      return function;
    }
    memcpy(&function, &address, sizeof function);
    __atomic_store_n(&kb_shim_library, library, __ATOMIC_RELEASE);
    __atomic_store_n(slot, function, __ATOMIC_RELEASE);
  }
  return function;
}

#define KB_SHIM_FORWARD(name, parameters, arguments)                                               \
  static kb_shim_function slot;                                                                    \
  const kb_shim_function function = kb_shim_find(&slot, #name);                                    \
  return function ? ((int(*) parameters)function)arguments : CL_INVALID_PLATFORM

#define KB_SHIM(name, parameters, arguments)                                                       \
  int name parameters { KB_SHIM_FORWARD(name, parameters, arguments); }

// clang-format off
KB_SHIM(meta_set_acc, (int index, meta_preferred_mode mode), (index, mode))
KB_SHIM(meta_get_acc, (int *index, meta_preferred_mode *mode), (index, mode))
KB_SHIM(meta_register_module, (kb_shim_registry registry), (registry))
KB_SHIM(meta_deregister_module, (kb_shim_registry registry), (registry))
KB_SHIM(meta_get_state_OpenCL,
        (cl_platform_id *platform, cl_device_id *device, cl_context *context,
         cl_command_queue *queue),
        (platform, device, context, queue))
KB_SHIM(meta_set_state_OpenCL,
        (cl_platform_id platform, cl_device_id device, cl_context context, cl_command_queue queue),
        (platform, device, context, queue))
KB_SHIM(kb_metacl_enqueue,
        (kb_metacl_file *file, uint32_t kernel, const kb_metacl_launch *how, kb_arg *args),
        (file, kernel, how, args))
KB_SHIM(kb_metacl_set_args,
        (kb_metacl_file *file, uint32_t kernel, cl_command_queue queue, kb_arg *args),
        (file, kernel, queue, args))
KB_SHIM(kb_metacl_enqueue_again,
        (kb_metacl_file *file, uint32_t kernel, const kb_metacl_launch *how),
        (file, kernel, how))
// clang-format on

int kb_metacl_unload(const kb_module *module) {
  if (!__atomic_load_n(&kb_shim_library, __ATOMIC_ACQUIRE))
    return CL_SUCCESS;
  KB_SHIM_FORWARD(kb_metacl_unload, (const kb_module *), (module));
}
