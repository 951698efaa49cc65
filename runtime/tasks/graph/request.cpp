// From a call of submit() to a task: what it runs, what it uses, and where it can go.
#include "tasks/graph/engine.hpp"

namespace kernelbind::tasks {
namespace {

using kb::detail::task_argument;

[[noreturn]] void refuse(const Task &task, cl_int status, const auto &...cause) {
  throw_error(status, "cannot submit '", task.name(), "': ", cause...);
}

std::string argument_name(const Task &task, size_t index) {
  if (task.implementations.empty())
    return concat("argument ", index + 1);
  return concat("argument '", task.implementations.front().kernel->parameters[index].name, '\'');
}

Places places_where(const Engine &engine, auto holds) {
  Places places = 0;
  for (const auto &place : engine.places)
    if (holds(*place))
      places |= place->bit();
  return places;
}

Places places_of(const Engine &engine, const kb::device_choice &choice) {
  return places_where(engine, [&](const Place &place) { return place.matches(choice); });
}

void add_implementation(Task &task, const kb_kernel &kernel, Places places, const kb_launch &how) {
  for (Implementation &earlier : task.implementations)
    earlier.places &= ~places;
  const std::string_view options = how.options ? kb_options_text(how.options) : "";
  task.implementations.push_back({&kernel, places, how.global, how.local, how.offset, how.flags,
                                  HeldOptions(kb::detail::retained(how.options)),
                                  options.empty() ? 0 : std::hash<std::string_view>()(options),
                                  kb::detail::check_result(kb_options(kernel.module))});
  if (has_partner(kernel))
    refuse(task, CL_INVALID_OPERATION,
           "channels join it to a kernel that must run at the same time: launch them together");
  if (is_served(kernel) && (!options.empty() || how.flags & KB_LAUNCH_ROUND_UP))
    refuse(task, CL_INVALID_VALUE, '\'', kernel.wrapper_name,
           "' is a built-in or a network, which takes no options and cannot round up");
  if (how.queue || how.wait_count || how.blocking || how.indirect_count)
    refuse(task, CL_INVALID_VALUE,
           "a task's launch has only sizes, an offset and options. The graph chooses its queue and "
           "what it waits for; kb::task(kernel).on(device) pins it");
}

/// The submitted options apply to it too, or the result would depend on where the task runs.
void add_alternative(Task &task, const Description::Alternative &other, Places places,
                     const kb_launch &submitted) {
  if (!other.rule)
    return add_implementation(task, *other.kernel, places, submitted);
  const kb::launch own = other.rule(submitted.global);
  kb_launch how = own.raw();
  const HeldOptions options =
      merged(is_served(*other.kernel) ? nullptr : submitted.options, how.options);
  how.options = options.handle();
  add_implementation(task, *other.kernel, places, how);
}

void add_implementations(const Engine &engine, Task &task, const Description *description,
                         const kb_kernel &kernel, const kb_launch &how) {
  task.places = places_where(engine, [](const Place &place) { return !place.is_host(); });
  add_implementation(task, kernel, task.places, how);
  if (!description)
    return;
  if (std::ranges::any_of(std::span(how.offset.size, std::min(how.offset.dimensions, 3U)),
                          std::identity()) &&
      (description->function ||
       std::ranges::any_of(description->alternatives,
                           [](const auto &other) { return static_cast<bool>(other.rule); })))
    refuse(task, CL_INVALID_GLOBAL_OFFSET,
           "its launch has an offset, which a host function or an alternative's rule is not told: "
           "give a block of the data, or pass the offset as an argument");
  for (const Description::Alternative &other : description->alternatives)
    if (const Places places = places_of(engine, other.devices))
      add_alternative(task, other, places, how);
  task.function = description->function;
  if (task.function && engine.places.front()->fixed_instances > 0)
    task.places |= the_host;
}

void apply_pin(const Engine &engine, Task &task, const Description &description) {
  if (description.pin.empty()) {
    task.places &= the_host;
    if (!task.places)
      refuse(task, CL_INVALID_OPERATION,
             task.function ? "it is pinned to the host, but the graph has no host threads"
                           : "it is pinned to the host, but has no host function");
    return;
  }
  const kb::device_choice &choice = description.pin.front();
  task.places &= places_of(engine, choice);
  if (task.places)
    return;
  std::string names;
  for (const auto &place : std::span(engine.places).subspan(1))
    names += (names.empty() ? "'" : ", '") + place->name + '\'';
  refuse(task, CL_DEVICE_NOT_FOUND, "it is pinned to '",
         choice.device() ? kb::device::borrow(choice.device()).name() : choice.selector(),
         "', but the graph has ", names.empty() ? "no device" : "only " + names);
}

void add_use(Task &task, Region &region, cl_uint access, bool discards, size_t parameter) {
  const auto same = std::ranges::find(task.uses, &region, &Use::region);
  if (same == task.uses.end()) {
    task.uses.push_back({&region, access, discards, static_cast<cl_uint>(parameter)});
    return;
  }
  same->discards = (same->discards || discards) && !same->needs_contents() &&
                   (discards || access == KB_ACCESS_NONE);
  same->access |= access;
}

bool is_read_only(const kb::detail::tracked_memory &data) {
  return (data.handle()->root ? data.handle()->root.get() : data.handle())->is_read_only;
}

void add_data(const Engine &engine, Task &task, size_t index, const task_argument &given,
              cl_uint access) {
  Region *region = nullptr;
  try {
    region = &region_of(engine, *given.data);
  } catch (const kb::error &error) {
    throw kb::error(error.status(), concat("cannot submit '", task.name(),
                                           "': ", argument_name(task, index), ": ", error.what()));
  }
  if (task.places & the_host) {
    const kb::detail::host_parameter &parameter = task.function->parameters[index];
    access |= parameter.writes ? KB_ACCESS_READ_WRITE : KB_ACCESS_READ;
    if (parameter.is_contiguous && !region->extent.is_contiguous())
      refuse(task, CL_INVALID_ARG_VALUE, argument_name(task, index),
             " has gaps between its rows, so the host function must take it as a kb::grid");
  }
  if (access & KB_ACCESS_WRITE && is_read_only(*given.data))
    refuse(task, CL_INVALID_ARG_VALUE, argument_name(task, index),
           " has const elements, but the kernel casts const away and writes them");
  if (given.discards && !(access & KB_ACCESS_WRITE))
    refuse(task, CL_INVALID_ARG_VALUE, argument_name(task, index),
           " is discarded, but the kernel never writes it");
  task.arguments.push_back({region, given.data->rows()});
  add_use(task, *region, access, given.discards, index);
}

/// Without `counts_unproved`, a const pointer through which no store was found is only read.
cl_uint kernel_access(const Task &task, size_t index, bool counts_unproved = true) {
  cl_uint all = KB_ACCESS_NONE;
  for (const Implementation &each : task.implementations) {
    cl_uint access = KB_ACCESS_NONE;
    if (each.places & task.places)
      kb::detail::check(kb_get_access_with(each.kernel, each.options.handle(),
                                           static_cast<cl_uint>(index), &access));
    if (!counts_unproved && each.kernel->flags & KB_KERNEL_CONST_UNPROVED)
      access &= each.kernel->parameters[index].declared_access;
    all |= access;
  }
  return all;
}

/// One of the user's own objects ties the task to the devices of its context.
void add_object(const Engine &engine, Task &task, size_t index, const kb_parameter &parameter,
                const kb_arg &arg) try {
  if (arg.identity == KB_IDENTITY_SVM)
    refuse(task, CL_INVALID_ARG_VALUE, argument_name(task, index),
           " is shared virtual memory, whose extent is not known: give tracked data");
  void *handle = *static_cast<void *const *>(arg.value);
  if (!handle)
    return;
  cl_context context = context_of(parameter, handle);
  if (const auto memory = static_cast<cl_mem>(handle); is_memory(parameter))
    task.memory_objects.push_back({kb::detail::object<cl_mem>(kb::detail::retained(memory)),
                                   root_of(memory), index, kernel_access(task, index)});
  else
    task.other_objects.push_back(retain_other(parameter, handle));
  task.places &=
      places_where(engine, [&](const Place &place) { return place.context.handle() == context; });
  if (!task.places)
    refuse(task, CL_INVALID_CONTEXT, argument_name(task, index),
           " is of a context in which the task has no device: give tracked data, or name the "
           "context in the graph's options");
} catch (const Error &error) {
  refuse(task, error.status(), argument_name(task, index), ": ", error.what());
}

void add_direct(const Engine &engine, Task &task, size_t index, const kb_arg &arg) {
  const kb_parameter &parameter = task.implementations.front().kernel->parameters[index];
  const bool is_value = parameter.kind == KB_PARAMETER_VALUE;
  if (is_object(parameter))
    add_object(engine, task, index, parameter, arg);
  const auto *bytes = static_cast<const unsigned char *>(arg.value);
  task.arguments.push_back({nullptr, {}, task.values.size(), arg.identity});
  task.values.insert(task.values.end(), bytes,
                     bytes + (is_value ? parameter.size : sizeof(void *)));
  // The runtime reads handles and counts in place.
  task.values.resize((task.values.size() + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *));
}

/// Overlapping arguments get separate buffers on a device, so neither would see the other's writes.
void refuse_overlap(const Task &task) {
  for (auto first = task.uses.begin(); first != task.uses.end(); ++first)
    for (auto second = first + 1; second != task.uses.end(); ++second)
      if ((first->writes() || second->writes()) &&
          first->region->extent.overlaps(second->region->extent))
        refuse(task, CL_MEM_COPY_OVERLAP, argument_name(task, first->parameter), " and ",
               argument_name(task, second->parameter),
               " overlap in part, and one of them is written");
}

/// A const pointer that may be written counts as written, unless the caller relies on its const by
/// passing const elements or data that overlaps another argument.
void add_unproved_writes(Task &task, std::span<const task_argument> arguments) {
  if (std::ranges::none_of(task.implementations, [](const Implementation &each) {
        return each.kernel->flags & KB_KERNEL_CONST_UNPROVED;
      }))
    return;
  for (size_t index = 0; index < arguments.size(); ++index) {
    Region *region = task.arguments[index].region;
    const auto overlaps = [&](const Use &use) {
      return use.region != region && use.region->extent.overlaps(region->extent);
    };
    if (region && !is_read_only(*arguments[index].data) &&
        std::ranges::none_of(task.uses, overlaps))
      std::ranges::find(task.uses, region, &Use::region)->access |= kernel_access(task, index);
  }
}

void keep_places_with_room(const Engine &engine, Task &task) {
  size_t largest = 0;
  for (const Use &use : task.uses)
    largest = std::max(largest, use.region->extent.bytes());
  const size_t bytes = bytes_of(task);
  const Places large_enough = places_where(engine, [&](const Place &place) {
    return bytes <= place.budget && largest <= place.largest_buffer;
  });
  if (task.places & large_enough) {
    task.places &= large_enough;
    return;
  }
  std::string limits;
  for (const auto &place : engine.places)
    if (task.places & place->bit())
      limits += concat("; '", place->name, "' has room for ", place->budget,
                       largest > place->largest_buffer
                           ? concat(", at most ", place->largest_buffer, " in one buffer")
                           : "");
  refuse(task, CL_MEM_OBJECT_ALLOCATION_FAILURE, "its data has ", bytes, " bytes", limits);
}

} // namespace

Region &region_of(const Engine &engine, const kb::detail::tracked_memory &data) {
  if (!data)
    throw_error(CL_INVALID_MEM_OBJECT, "the data is empty: it must come from track()");
  if (data.handle()->engine.get() != &engine)
    throw_error(CL_INVALID_MEM_OBJECT, "the data is tracked by another graph");
  return *data.handle()->region;
}

void describe_kernel(const Engine &engine, Task &task, const Description *description,
                     const kb_kernel &kernel, const kb_launch &how,
                     const task_argument *arguments) {
  if (description)
    task.given_name = description->name;
  add_implementations(engine, task, description, kernel, how);
  if (description && description->is_pinned)
    apply_pin(engine, task, *description);
  if (!task.places)
    refuse(task, CL_DEVICE_NOT_FOUND, "the graph has no device");
  for (size_t index = 0; index < kernel.parameter_count; ++index) {
    if (arguments[index].data)
      add_data(engine, task, index, arguments[index], kernel_access(task, index, false));
    else
      add_direct(engine, task, index, arguments[index].direct);
  }
  refuse_overlap(task);
  add_unproved_writes(task, {arguments, kernel.parameter_count});
  keep_places_with_room(engine, task);
}

void describe_function(const Engine &engine, Task &task, const Description *description,
                       std::span<const task_argument> arguments) {
  if (description)
    task.given_name = description->name;
  if (engine.places.front()->fixed_instances == 0)
    refuse(task, CL_INVALID_OPERATION, "the graph has no host threads");
  task.places = the_host;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index].data)
      add_data(engine, task, index, arguments[index], KB_ACCESS_NONE);
    else
      task.arguments.emplace_back();
  }
  refuse_overlap(task);
}

void add_foreign_uses(Engine &engine, Task &task) {
  for (const Task::MemoryObject &object : task.memory_objects) {
    // Taking a packet from a pipe changes it.
    const bool is_pipe =
        task.implementations.front().kernel->parameters[object.parameter].kind == KB_PARAMETER_PIPE;
    add_use(task, engine.regions.find_or_add(object.root),
            is_pipe ? cl_uint{KB_ACCESS_READ_WRITE} : object.access, false, object.parameter);
  }
  if (std::ranges::any_of(task.implementations, [](const Implementation &each) {
        return each.kernel->flags & KB_KERNEL_DOES_IO;
      })) {
    add_use(task, engine.io, KB_ACCESS_READ_WRITE, false, Use::no_parameter);
    task.does_io = true;
  }
}

} // namespace kernelbind::tasks
