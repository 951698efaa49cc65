// The functions that take any object.
#include "openvx/objects/object.hpp"

#include <cstdarg>
#include <cstdio>

using namespace kernelbind::openvx;

vx_context vxGetContext(vx_reference reference) {
  vx_reference found = nullptr;
  guarded(__func__, reference, [&](Context &context) { found = context.handle; });
  return reinterpret_cast<vx_context>(found);
}

vx_status vxRetainReference(vx_reference reference) {
  return guarded(__func__, reference, [](Object &object) { object.hand_out(); });
}

#define KB_DEFINE_RELEASE(Name, name)                                                              \
  vx_status vxRelease##Name(vx_##name *name) {                                                     \
    return guarded(__func__, name ? *name : nullptr, [&](Object &object) {                         \
      object.release();                                                                            \
      *name = nullptr;                                                                             \
    });                                                                                            \
  }
KB_DEFINE_RELEASE(Array, array)
KB_DEFINE_RELEASE(Context, context)
KB_DEFINE_RELEASE(Convolution, convolution)
KB_DEFINE_RELEASE(Delay, delay)
KB_DEFINE_RELEASE(Distribution, distribution)
KB_DEFINE_RELEASE(Graph, graph)
KB_DEFINE_RELEASE(Image, image)
KB_DEFINE_RELEASE(Kernel, kernel)
KB_DEFINE_RELEASE(LUT, lut)
KB_DEFINE_RELEASE(Matrix, matrix)
KB_DEFINE_RELEASE(Node, node)
KB_DEFINE_RELEASE(ObjectArray, object_array)
KB_DEFINE_RELEASE(Parameter, parameter)
KB_DEFINE_RELEASE(Pyramid, pyramid)
KB_DEFINE_RELEASE(Reference, reference)
KB_DEFINE_RELEASE(Remap, remap)
KB_DEFINE_RELEASE(Scalar, scalar)
KB_DEFINE_RELEASE(Tensor, tensor)
KB_DEFINE_RELEASE(Threshold, threshold)
#undef KB_DEFINE_RELEASE

vx_status vxSetReferenceName(vx_reference reference, const vx_char *name) {
  return guarded(__func__, reference, [&](Object &object) { object.name = name ? name : ""; });
}

vx_status vxQueryReference(vx_reference reference, vx_enum attribute, void *value, vx_size size) {
  return guarded(__func__, reference, [&](Object &object) {
    const Attribute asked(attribute, value, size);
    switch (attribute) {
    case VX_REFERENCE_COUNT:
      return asked.give(object.references);
    case VX_REFERENCE_TYPE:
      return asked.give(object.type);
    case VX_REFERENCE_NAME:
      return asked.give(object.name.c_str());
    }
    asked.unknown();
  });
}

vx_status vxHint(vx_reference reference, vx_enum hint, const void *, vx_size) {
  return guarded(__func__, reference, [&](Object &) {
    if (hint < VX_HINT_PERFORMANCE_DEFAULT || hint > VX_HINT_PERFORMANCE_HIGH_SPEED)
      refuse(VX_ERROR_NOT_SUPPORTED, "there is no hint ", hint);
  });
}

vx_status vxDirective(vx_reference reference, vx_enum directive) {
  return guarded(__func__, reference, [&](Object &object) {
    if (directive == VX_DIRECTIVE_ENABLE_LOGGING || directive == VX_DIRECTIVE_DISABLE_LOGGING)
      object.logs = directive == VX_DIRECTIVE_ENABLE_LOGGING;
    else if (object.type == VX_TYPE_CONTEXT && (directive == VX_DIRECTIVE_ENABLE_PERFORMANCE ||
                                                directive == VX_DIRECTIVE_DISABLE_PERFORMANCE))
      object.context->measures = directive == VX_DIRECTIVE_ENABLE_PERFORMANCE;
    else
      refuse(VX_ERROR_NOT_SUPPORTED, type_name(object.type), " has no directive ", directive);
  });
}

void vxAddLogEntry(vx_reference subject, vx_status status, const char *format, ...) {
  if (status == VX_SUCCESS || !format)
    return;
  char text[VX_MAX_LOG_MESSAGE_LEN];
  va_list values;
  va_start(values, format);
  std::vsnprintf(text, sizeof text, format, values);
  va_end(values);
  guarded(__func__, subject, [&](Context &context) { context.log(subject, status, text); });
}
