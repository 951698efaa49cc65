// Finding and describing kernels, and loading libraries of them.
#include "openvx/kernels/standard.hpp"
#include "os/library.hpp"

#include <algorithm>

namespace kernelbind::openvx {
namespace {

/// A name without a folder stands for libNAME.so, wherever the system seeks libraries.
Context::Library open_kernel_library(const std::string &name) try {
  void *const library =
      os::load_library(contains(name, "/") ? name : concat("lib", name, os::library_extension));
  const auto function = [&](const char *symbol) {
    return reinterpret_cast<vx_publish_kernels_f>(os::find_function(library, symbol));
  };
  if (!function("vxPublishKernels"))
    throw std::runtime_error("it has no function vxPublishKernels");
  return {function("vxPublishKernels"), function("vxUnpublishKernels")};
} catch (const std::runtime_error &error) {
  refuse(VX_ERROR_INVALID_MODULE, "cannot load '", name, "': ", error.what());
}

void set_loaded(Context &context, Context::Library &library, bool is_loaded) {
  const vx_publish_kernels_f function = is_loaded ? library.publish : library.unpublish;
  if (library.is_loaded == is_loaded)
    return;
  if (!function)
    refuse(VX_ERROR_INVALID_MODULE, "the library has no function vxUnpublishKernels");
  if (const vx_status status = function(reinterpret_cast<vx_context>(context.handle)))
    refuse(status, "the library's function returned ", status);
  library.is_loaded = is_loaded;
}

vx_enum next_id(vx_enum &given_out, vx_enum most) {
  if (given_out == most)
    refuse(VX_ERROR_NO_RESOURCES, "all ", most, " numbers are taken");
  return given_out++;
}

} // namespace
} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_kernel vxGetKernelByEnum(vx_context context, vx_enum id) {
  return produce<vx_kernel>(__func__, context,
                            [&](Context &found) { return &kernel_with_id(found, id); });
}

vx_kernel vxGetKernelByName(vx_context context, const vx_char *name) {
  return produce<vx_kernel>(__func__, context, [&](Context &found) {
    const std::string_view wanted = &required(name, "the name");
    const auto listed = std::ranges::find(found.kernels, wanted, &Context::ListedKernel::name);
    if (listed == found.kernels.end())
      refuse(VX_ERROR_INVALID_PARAMETERS, "the context has no kernel named '", name, "'");
    return &kernel_of(found, *listed);
  });
}

vx_parameter vxGetKernelParameterByIndex(vx_kernel kernel, vx_uint32 index) {
  return produce<vx_parameter>(__func__, kernel, [&](Kernel &found) {
    return std::make_shared<ParameterObject>(found, nullptr, index);
  });
}

vx_status vxQueryKernel(vx_kernel kernel, vx_enum attribute, void *value, vx_size size) {
  return guarded(__func__, kernel, [&](Kernel &found) {
    const Attribute asked(attribute, value, size);
    switch (attribute) {
    case VX_KERNEL_PARAMETERS:
      return asked.give(static_cast<vx_uint32>(found.parameters.size()));
    case VX_KERNEL_NAME:
      return asked.give_text(found.full_name);
    case VX_KERNEL_ENUM:
      return asked.give(found.id);
    case VX_KERNEL_LOCAL_DATA_SIZE:
      return asked.give(found.local_size);
    case VX_KERNEL_USE_OPENCL:
      return asked.give<vx_bool>(found.uses_opencl);
    }
    asked.unknown();
  });
}

vx_status vxAllocateUserKernelId(vx_context context, vx_enum *id) {
  return guarded(__func__, context, [&](Context &found) {
    required(id, "id") = VX_KERNEL_BASE(VX_ID_USER, 0) + next_id(found.kernel_ids, 4096);
  });
}

vx_status vxAllocateUserKernelLibraryId(vx_context context, vx_enum *id) {
  return guarded(__func__, context,
                 [&](Context &found) { required(id, "id") = 1 + next_id(found.library_ids, 255); });
}

vx_status vxRegisterKernelLibrary(vx_context context, const vx_char *name,
                                  vx_publish_kernels_f publish, vx_unpublish_kernels_f unpublish) {
  return guarded(__func__, context, [&](Context &found) {
    if (!name || !publish || !unpublish)
      refuse(VX_ERROR_INVALID_PARAMETERS, "a library needs a name and both functions");
    if (!found.libraries.emplace(name, Context::Library{publish, unpublish}).second)
      refuse(VX_ERROR_INVALID_PARAMETERS, "a library is named '", name, "' already");
  });
}

vx_status vxLoadKernels(vx_context context, const vx_char *name) {
  return guarded(__func__, context, [&](Context &found) {
    if (!found.libraries.contains(&required(name, "the name")))
      found.libraries.emplace(name, open_kernel_library(name));
    set_loaded(found, found.libraries.at(name), true);
  });
}

vx_status vxUnloadKernels(vx_context context, const vx_char *name) {
  return guarded(__func__, context, [&](Context &found) {
    const auto library = found.libraries.find(&required(name, "the name"));
    if (library == found.libraries.end() || !library->second.is_loaded)
      refuse(VX_ERROR_INVALID_PARAMETERS, "no library named '", name, "' is loaded");
    set_loaded(found, library->second, false);
  });
}
