// One built-in on one device of one context: its implementations, the user's choice among them, and
// a plan for each shape of call so far.
#pragma once

#include "builtins/entry/implementation.hpp"

#include <atomic>
#include <mutex>
#include <unordered_map>

namespace kernelbind::builtins {

class Service {
public:
  /// How calls of one shape are served. It must not outlive the service.
  struct Route {
    Shape shape;
    const char *name = nullptr;
    Plan plan; ///< Empty for an empty range.
  };

  Service(const kb_kernel *kernel, cl_command_queue queue);

  /// Returns the implementation's name, or null for an empty range. `how` must have a queue.
  const char *enqueue(const kb_launch &how, const kb_arg *args);

  /// Reads only the scalars among `args`. Without `builds`, no tuned kernel is built, so the route
  /// may be one that would have been passed over because its kernels do not build.
  std::shared_ptr<const Route> route_for(const kb_launch &how, const kb_arg *args, bool builds);
  /// As enqueue(), for buffers that have been checked.
  void enqueue(const Route &route, const kb_launch &how, const kb_arg *args) const;
  /// Changes whenever routes may have.
  unsigned choice_count() const { return choice_count_.load(std::memory_order_relaxed); }

  /// Builds what does not depend on a call's arguments.
  void build(cl_command_queue queue);

  /// An empty `choice` goes back to the default. After a failure the choice is as it was.
  void choose(const std::string &choice);
  std::vector<kb_implementation> list();

  /// The implementations that can run and that `choice` names, in its order.
  std::vector<Implementation *> select(const std::string &choice) const;
  const Implementations &all() const { return all_; }
  Plan plan(Implementation &implementation, const Shape &shape, cl_command_queue queue);

  const Builtin builtin;
  Device device;

private:
  void use(const std::string &choice);
  [[noreturn]] void refuse_choice(const std::string &choice) const;
  std::shared_ptr<const Route> find_route(const kb_launch &how, const kb_arg *args, bool builds,
                                          bool checks_buffers);
  void plan_route(Route &route, cl_command_queue queue, bool builds);

  Implementations all_;
  std::mutex mutex_;
  std::atomic<unsigned> choice_count_ = 0;
  std::string choice_;
  std::vector<Implementation *> chosen_;
  /// Of the implementations that were passed over because they did not build.
  std::map<const Implementation *, const char *> build_errors_;
  std::unordered_map<std::string, std::shared_ptr<const Route>> routes_;
};

} // namespace kernelbind::builtins
