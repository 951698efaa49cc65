// One built-in on one device of one context: what can serve it, what is chosen, and the plans of
// the calls that it has seen.
#pragma once

#include "builtins/implementation.hpp"

#include <mutex>
#include <unordered_map>

namespace kernelbind::builtins {

class Service {
public:
  Service(const kb_kernel *kernel, cl_command_queue queue);

  /// Returns the name of what served, or null for an empty range. `how` has a queue.
  const char *enqueue(const kb_launch &how, const kb_arg *args);

  /// Builds what does not depend on a call's arguments.
  void build(cl_command_queue queue);

  /// An empty `choice` goes back to the default. After a failure the choice is as it was.
  void choose(const std::string &choice);
  std::vector<kb_implementation> list();

  /// Those that can run and that `choice` names, in its order.
  std::vector<Implementation *> select(const std::string &choice) const;
  const Implementations &all() const { return all_; }
  Plan plan(Implementation &implementation, const Shape &shape, cl_command_queue queue);

  const Builtin builtin;
  Device device;

private:
  struct Route {
    Shape shape;
    const char *name = nullptr;
    Plan plan;
  };

  void use(const std::string &choice);
  [[noreturn]] void refuse_choice(const std::string &choice) const;
  std::shared_ptr<const Route> find_route(const kb_launch &how, const kb_arg *args);
  void plan_route(Route &route, cl_command_queue queue);

  Implementations all_;
  std::mutex mutex_;
  std::string choice_;
  std::vector<Implementation *> chosen_;
  /// Implementations that failed to plan a call which another then took, and why.
  std::map<const Implementation *, const char *> setbacks_;
  std::unordered_map<std::string, std::shared_ptr<const Route>> routes_;
};

/// Refuses an offset, and what no launch may have.
void check_launch(const kb_launch &how);

/// For kb_last_implementation(). `name` is valid for good.
void note_implementation(const char *name);

/// Null is the default queue.
cl_command_queue resolved(cl_command_queue queue);

/// Made at first use, and kept until its module or its context is released.
std::shared_ptr<Service> find_service(const kb_kernel *kernel, cl_command_queue queue);

} // namespace kernelbind::builtins
