#include "builtins/dispatch/service.hpp"

#include "builtins/buffers/workspace.hpp"
#include "os/file.hpp"
#include "os/process.hpp"

#include <algorithm>

namespace kernelbind::builtins {
namespace {

/// Bounds the memory of a program whose calls all differ.
constexpr size_t most_routes = 512;

/// A buffer may be null only if its length is zero, so any buffer can stand in for it.
void enqueue_without_nulls(const kb_kernel *kernel, const kb_launch &how, const kb_arg *args) {
  std::vector<kb_arg> all(args, args + kernel->parameter_count);
  std::vector<OwnBuffer> stand_ins(all.size());
  for (size_t index = 0; index < all.size(); ++index)
    if (is_buffer(kernel->parameters[index]) && !buffer_of(all[index])) {
      stand_ins[index] = OwnBuffer(how.queue, 1);
      all[index] = stand_ins[index].arg();
    }
  check(kb_enqueue(kernel, &how, all.data()));
}

/// The entry's own plain kernel, which the public interface calls its "semantics".
class ReferenceKernel final : public Implementation {
public:
  ReferenceKernel(const kb_kernel *kernel, const Driver &driver)
      : Implementation("semantics", "semantics"), kernel_(kernel),
        needs_buffers_(driver.crashes_on_null_argument) {}

  Plan plan(const Shape &shape, cl_command_queue) override {
    if (needs_buffers_)
      return std::bind_front(enqueue_without_nulls, kernel_);
    Plan made = [kernel = kernel_](const kb_launch &how, const kb_arg *args) {
      check(kb_enqueue(kernel, &how, args));
    };
    made.passes = single_pass(*kernel_, shape.range);
    return made;
  }

private:
  const kb_kernel *kernel_;
  bool needs_buffers_;
};

void build_if_tuned(const Implementation &implementation, const Plan &plan,
                    cl_command_queue queue) {
  if (plan && std::string_view(implementation.way) == "tuned")
    for (const std::vector<Launch> *launches : {&plan.passes->preparation, &plan.passes->launches})
      for (const Launch &launch : *launches)
        create_kernel(*launch.kernel, queue);
}

/// The first rule of `[GLOB=]CHOICE;...` that applies to the entry.
std::string choice_from_environment(const format::Entry &entry) {
  const char *rules = os::variable("KERNELBIND_IMPLEMENTATION");
  for (const std::string &rule : split(rules ? rules : "", ';')) {
    const size_t equals = rule.find('=');
    if (equals == rule.npos)
      return rule;
    const std::string glob(trimmed(std::string_view(rule).substr(0, equals)));
    const auto is_named = [&](const std::string &name) { return os::matches_glob(name, glob); };
    if (is_named(entry.name) || std::ranges::any_of(entry.aliases, is_named))
      return rule.substr(equals + 1);
  }
  return {};
}

} // namespace

Service::Service(const kb_kernel *kernel, cl_command_queue queue) : builtin(kernel), device(queue) {
  device.properties.names["entry"] = builtin.entry.name;
  if (builtin.entry.stream != format::Stream::none) {
    find_stream(builtin, device, all_);
  } else {
    find_driver_kernel(builtin, device, all_);
    Implementations tuned;
    find_tuned(builtin, device, tuned);
    const bool has_tuned = std::ranges::any_of(
        tuned, [](const auto &each) { return each->status == KB_IMPLEMENTATION_CHOSEN; });
    find_providers(builtin, device, has_tuned, all_);
    std::ranges::move(tuned, std::back_inserter(all_));
    all_.push_back(std::make_unique<ReferenceKernel>(builtin.table.semantics, device.driver));
  }
  use("");
}

std::vector<Implementation *> Service::select(const std::string &choice) const {
  std::vector<Implementation *> selected;
  for (const std::string &word : split(choice, ','))
    for (const cl_uint status :
         {KB_IMPLEMENTATION_CHOSEN, KB_IMPLEMENTATION_ON_REQUEST, KB_IMPLEMENTATION_UNSUITED})
      for (const auto &each : all_)
        if (each->status == status && (word == each->name || word == each->way) &&
            std::ranges::count(selected, each.get()) == 0)
          selected.push_back(each.get());
  return selected;
}

void Service::use(const std::string &choice) {
  // A stream has only one implementation, so KERNELBIND_IMPLEMENTATION does not apply to it.
  const bool is_stream = builtin.entry.stream != format::Stream::none;
  choice_ = choice.empty() && !is_stream ? choice_from_environment(builtin.entry) : choice;
  chosen_ = select(choice_);
  if (choice_.empty())
    for (const auto &each : all_)
      if (each->status == KB_IMPLEMENTATION_CHOSEN)
        chosen_.push_back(each.get());
  routes_.clear();
  ++choice_count_;
}

void Service::refuse_choice(const std::string &choice) const {
  std::vector<std::string> names;
  for (const auto &each : all_)
    names.push_back(concat(each->name, *each->note ? concat(" (", each->note, ')') : ""));
  fail(CL_INVALID_OPERATION, "the choice '", choice, "' cannot serve it on ", device.name,
       ", which has: ", joined(names));
}

void Service::choose(const std::string &choice) {
  if (!choice.empty() && select(choice).empty())
    refuse_choice(choice);
  const std::lock_guard lock(mutex_);
  use(choice);
}

std::vector<kb_implementation> Service::list() {
  const std::lock_guard lock(mutex_);
  std::vector<kb_implementation> rows;
  const auto add = [&](const Implementation &each, cl_uint status) {
    const auto build_error = build_errors_.find(&each);
    rows.push_back({each.name,
                    each.way,
                    status,
                    build_error == build_errors_.end() ? each.note : build_error->second,
                    {}});
  };
  for (const Implementation *each : chosen_)
    add(*each, KB_IMPLEMENTATION_CHOSEN);
  for (const auto &each : all_)
    if (std::ranges::count(chosen_, each.get()) == 0)
      add(*each, std::max<cl_uint>(each->status, KB_IMPLEMENTATION_ON_REQUEST));
  return rows;
}

void Service::build(cl_command_queue queue) {
  const std::lock_guard lock(mutex_);
  if (chosen_.empty())
    refuse_choice(choice_);
  if (std::string_view(chosen_.front()->way) == "semantics")
    create_kernel(*builtin.table.semantics, queue);
}

Plan Service::plan(Implementation &implementation, const Shape &shape, cl_command_queue queue) {
  const std::lock_guard lock(mutex_);
  Plan made = implementation.plan(shape, queue);
  build_if_tuned(implementation, made, queue);
  return made;
}

void Service::plan_route(Route &route, cl_command_queue queue, bool builds) {
  for (Implementation *each : chosen_) {
    try {
      Plan made = each->plan(route.shape, queue);
      if (builds)
        build_if_tuned(*each, made, queue);
      route.plan = std::move(made);
    } catch (const kb::error &error) {
      // Some drivers cannot build some tuned kernels. Unless the user chose, the next one is tried.
      if (!choice_.empty() || error.status() != CL_BUILD_PROGRAM_FAILURE)
        throw;
      build_errors_[each] = intern(error.what());
    }
    route.name = each->name;
    if (route.plan)
      return;
  }
  if (chosen_.empty())
    refuse_choice(choice_);
  fail(CL_INVALID_OPERATION, "the choice '", choice_, "' does not take these arguments");
}

std::shared_ptr<const Service::Route> Service::find_route(const kb_launch &how, const kb_arg *args,
                                                          bool builds, bool checks_buffers) {
  const std::string key = builtin.key_of(how.global, args);
  std::unique_lock lock(mutex_);
  if (const auto known = routes_.find(key); known != routes_.end()) {
    std::shared_ptr<const Route> route = known->second;
    lock.unlock();
    if (checks_buffers)
      builtin.check_buffers(route->shape, args, device.context.get());
    return route;
  }
  const auto route = std::make_shared<Route>();
  route->shape = builtin.shape_of(how.global, args, device.properties);
  if (checks_buffers)
    builtin.check_buffers(route->shape, args, device.context.get());
  if (!route->shape.is_empty())
    plan_route(*route, how.queue, builds);
  route->shape.scope = {};
  if (!builds && route->plan.passes)
    return route;
  if (routes_.size() == most_routes)
    routes_.erase(routes_.begin());
  return routes_[key] = route;
}

std::shared_ptr<const Service::Route> Service::route_for(const kb_launch &how, const kb_arg *args,
                                                         bool builds) {
  return find_route(how, args, builds, /*checks_buffers=*/false);
}

const char *Service::enqueue(const kb_launch &how, const kb_arg *args) {
  check_launch(how);
  const std::shared_ptr<const Route> route =
      find_route(how, args, /*builds=*/true, /*checks_buffers=*/true);
  enqueue(*route, how, args);
  return route->name;
}

void Service::enqueue(const Route &route, const kb_launch &how, const kb_arg *args) const {
  kb_launch whole = how;
  if (whole.global.dimensions == 0)
    whole.global = route.shape.range;
  if (route.plan)
    route.plan(whole, args);
  else if (how.event || how.blocking || how.wait_count != 0)
    submit(builtin.kernel, whole, [&](cl_uint count, const cl_event *wait, cl_event *event) {
      Ref<cl_event> unwanted; // Some drivers refuse a marker without an event.
      return clEnqueueMarkerWithWaitList(how.queue, count, wait, event ? event : unwanted.out());
    });
}

} // namespace kernelbind::builtins
