#include "openvx/objects/object.hpp"

#include "support/immortal.hpp"

#include <algorithm>
#include <cstdio>

namespace kernelbind::openvx {
namespace {

/// No object has it. Handles count up from it, among numbers that are no program's addresses.
constexpr uintptr_t no_handle = ~uintptr_t{0} / 4 * 3 / 16 * 16;

struct Handles {
  uintptr_t last = no_handle;
  std::map<const void *, std::weak_ptr<Context>> contexts;
};

vx_reference new_handle(const std::shared_ptr<Context> &context) {
  const Locked<Handles> handles;
  const auto handle = reinterpret_cast<vx_reference>(handles->last += 16);
  handles->contexts.emplace(handle, context);
  return handle;
}

std::shared_ptr<Context> context_of(const void *handle) {
  const Locked<Handles> handles;
  const auto found = handles->contexts.find(handle);
  return found == handles->contexts.end() ? nullptr : found->second.lock();
}

[[noreturn]] void refuse_handle(const void *handle, vx_enum type) {
  refuse(VX_ERROR_INVALID_REFERENCE, "the reference to ", type_name(type),
         handle ? " was released, or is not of this context" : " is null");
}

/// Graphs go first, since their kernels' deinitializers may use any other object.
void release_everything(Context &context) {
  const auto release_all = [&](auto is_chosen) {
    std::vector<std::shared_ptr<Object>> chosen;
    for (const auto &[handle, object] : context.held)
      if (is_chosen(*object))
        chosen.push_back(object);
    for (const auto &object : chosen) {
      object->references = 0;
      context.held.erase(object->handle);
    }
  };
  release_all([](const Object &object) { return object.type == VX_TYPE_GRAPH; });
  release_all([](const Object &) { return true; });
  context.kernels.clear();
  context.failures.clear();
}

} // namespace

bool is_handle(const void *value) {
  const auto number = reinterpret_cast<uintptr_t>(value);
  return number > no_handle && number <= Locked<Handles>()->last;
}

Object::Object(Context &owner, vx_enum object_type)
    : context(owner.shared_from_this()), type(object_type), handle(new_handle(context)) {
  context->objects.emplace(handle, this);
}

Object::~Object() {
  context->objects.erase(handle);
  Locked<Handles>()->contexts.erase(handle);
}

vx_reference Object::hand_out() {
  context->held.emplace(handle, shared_from_this());
  ++references;
  return handle;
}

void Object::release() {
  if (references == 0)
    refuse(VX_ERROR_INVALID_REFERENCE, "the program holds no reference to ", type_name(type));
  if (--references > 0)
    return;
  if (type == VX_TYPE_CONTEXT)
    release_everything(*context);
  context->held.erase(handle);
}

Object &Context::find(const void *given, vx_enum type) const {
  const auto found = objects.find(given);
  if (found == objects.end() || found->second->weak_from_this().expired())
    refuse_handle(given, type);
  Object &object = *found->second;
  if (type == VX_TYPE_REFERENCE ? object.type == VX_TYPE_ERROR : object.type != type)
    refuse(VX_ERROR_INVALID_REFERENCE, "the reference is to ", type_name(object.type), ", not to ",
           type_name(type));
  return object;
}

void Context::log(vx_reference subject, vx_status status, const std::string &text) const {
  const auto is_muted = [&](vx_reference of) {
    const auto found = objects.find(of);
    return found != objects.end() && !found->second->logs;
  };
  if (log_callback && !is_muted(handle) && !is_muted(subject))
    log_callback(reinterpret_cast<vx_context>(handle), subject, status,
                 text.substr(0, VX_MAX_LOG_MESSAGE_LEN - 1).c_str());
}

Refusal current_refusal() {
  try {
    throw;
  } catch (const Refusal &refusal) {
    return refusal;
  } catch (...) {
    const kb::error error = current_error(nullptr);
    switch (error.status()) {
    case CL_OUT_OF_HOST_MEMORY:
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return {VX_ERROR_NO_MEMORY, error.what()};
    case CL_OUT_OF_RESOURCES:
      return {VX_ERROR_NO_RESOURCES, error.what()};
    default:
      return {VX_FAILURE, error.what()};
    }
  }
}

vx_status enter(const char *function, const void *handle, vx_enum type, void (*call)(void *, Found),
                void *body) noexcept {
  const std::shared_ptr<Context> context = context_of(handle);
  std::unique_lock<std::recursive_mutex> lock;
  std::shared_ptr<Object> object; // It may be the last holder, so it ends before the lock.
  const auto report = [&](vx_reference subject, const Refusal &refusal) {
    const std::string text = concat(function, ": ", refusal.what());
    if (context)
      context->log(subject, refusal.status, text);
    kb_set_last_error(CL_INVALID_OPERATION, text.c_str());
    return refusal.status;
  };
  try {
    if (!context)
      refuse_handle(handle, type);
    lock = std::unique_lock(context->mutex);
    object = context->find(handle, type).shared_from_this();
    call(body, {*object});
    return VX_SUCCESS;
  } catch (const RefusalOf &refusal) {
    return report(refusal.subject, refusal);
  } catch (...) {
    return report(static_cast<vx_reference>(const_cast<void *>(handle)), current_refusal());
  }
}

vx_reference failure(const void *owner, vx_status status) noexcept try {
  const std::shared_ptr<Context> context = context_of(owner);
  if (!context)
    return owner ? reinterpret_cast<vx_reference>(no_handle) : nullptr;
  const std::lock_guard lock(context->mutex);
  std::shared_ptr<Object> &object = context->failures[status];
  if (!object)
    object = std::make_shared<Object>(*context, VX_TYPE_ERROR);
  return object->handle;
} catch (const std::bad_alloc &) {
  return nullptr;
}

std::string type_name(vx_enum type) {
  // Both are in the order of vx_type_e.
  const std::vector<std::string> numbers =
      split("INVALID CHAR INT8 UINT8 INT16 UINT16 INT32 UINT32 INT64 UINT64 FLOAT32 FLOAT64 ENUM "
            "SIZE DF_IMAGE FLOAT16 BOOL",
            ' ');
  const std::vector<std::string> objects =
      split("an object, a context, a graph, a node, a kernel, a parameter, a delay, a look-up "
            "table, a distribution, a pyramid, a threshold, a matrix, a convolution, a scalar, an "
            "array, an image, a remap, the result of a failed call, a meta format, an object "
            "array, an unknown object, a tensor",
            ',');
  const auto index = static_cast<size_t>(type);
  if (index < numbers.size())
    return "VX_TYPE_" + numbers[index];
  return index - VX_TYPE_REFERENCE < objects.size() ? objects[index - VX_TYPE_REFERENCE]
                                                    : concat("type ", type);
}

void *Attribute::checked(size_t needed) const {
  if (!value)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the pointer to the attribute is null");
  if (size != needed)
    refuse(VX_ERROR_INVALID_PARAMETERS, "the attribute has ", needed, " bytes, not ", size);
  return value;
}

void Attribute::give_all(const void *items, size_t bytes) const {
  std::copy_n(static_cast<const char *>(items), bytes,
              static_cast<char *>(checked(std::max(size, bytes))));
}

void Attribute::give_text(std::string_view text) const {
  auto *const room = static_cast<char *>(checked(std::max<size_t>(size, 1)));
  room[text.copy(room, size - 1)] = '\0';
}

void Attribute::unknown() const {
  char number[16];
  std::snprintf(number, sizeof number, "%#x", static_cast<unsigned>(id));
  refuse(VX_ERROR_NOT_SUPPORTED, "it does not take attribute ", number);
}

} // namespace kernelbind::openvx

using namespace kernelbind::openvx;

vx_status vxGetStatus(vx_reference reference) {
  if (!reference)
    return VX_ERROR_NO_RESOURCES;
  const std::shared_ptr<Context> context = context_of(reference);
  if (!context)
    return VX_ERROR_INVALID_REFERENCE;
  const std::lock_guard lock(context->mutex);
  for (const auto &[status, object] : context->failures)
    if (object && object->handle == reference)
      return status;
  return VX_SUCCESS;
}
