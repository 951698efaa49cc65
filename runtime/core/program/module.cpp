#include "core/program/module.hpp"

#include "core/device/exit.hpp"
#include "core/device/hooks.hpp"
#include "core/program/workers.hpp"
#include "support/immortal.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <list>

namespace kernelbind {
namespace {

using Builds = std::vector<std::shared_ptr<Build>>;

constexpr char no_options[] = "";

struct BuildKey {
  SharedOptions options; ///< a launch's
  uint32_t program;
  const Context *context;
  cl_device_id device;
  auto operator<=>(const BuildKey &) const = default;
};

constexpr char this_runtime = 0;

struct ModuleState {
  /// Tells the runtimes of one process apart. It stays the first member in every release.
  const void *runtime = &this_runtime;
  Options options;
  /// As at the module's first use, or when it was last released.
  source::Folders folders = source::Folders::from_environment();
  /// For reading without the lock.
  std::atomic<bool> has_folders = !folders.empty();
  std::atomic<bool> has_options = false;
  std::atomic<bool> has_warned_unchecked = false;
  std::atomic<const char *> options_text = no_options;
  std::map<BuildKey, std::shared_ptr<Build>> builds;

  /// Moves builds to `retired`, so that they are released outside the lock. It moves those for
  /// which `is_chosen(key)` holds.
  void retire(Builds &retired, auto is_chosen) {
    retired.reserve(retired.size() + builds.size());
    std::erase_if(builds, [&](const auto &entry) {
      if (!is_chosen(entry.first))
        return false;
      entry.second->retired = true;
      retired.push_back(entry.second);
      return true;
    });
  }

  void retire(Builds &retired) {
    retire(retired, [](const BuildKey &) { return true; });
  }
};

using Modules = std::list<ModuleState>;

ModuleState *state_if_used(const kb_module &module) {
  return static_cast<ModuleState *>(std::atomic_ref(*module.state).load());
}

/// Calls `action` with the module's state, locked. Registers the module at its first use.
auto with_state(const kb_module &module, auto action) {
  check_version(module);
  const Locked<Modules> modules;
  if (!state_if_used(module))
    std::atomic_ref(*module.state).store(&modules->emplace_back());
  if (state_if_used(module)->runtime != &this_runtime)
    fail(CL_INVALID_OPERATION, "module '", module.name,
         "' is in use by another runtime of this process: the modules of a library with a static "
         "runtime cannot be used outside it, or with kernelbind's other libraries");
  return action(*state_if_used(module));
}

const kb_module &checked(const kb_module *module) {
  require(module, "the module");
  check_version(*module);
  return *module;
}

void check_options(const kb_program &program, const Options &options) {
  const Options before = Options::generated_for(program);
  const Options after = before.followed_by(options);
  if (!program.source && after != before)
    fail(CL_INVALID_BUILD_OPTIONS, "the module holds no source of ", program.file,
         ", and options cannot change a binary: generate the code again with them");
  if (is_printed(program) && after != before)
    fail(CL_INVALID_BUILD_OPTIONS, program.file,
         " was turned from C++ into OpenCL C at generation, "
         "so options cannot change it: generate the code again with them");
  for (const char *macro : strings_of(program.fixed_macros))
    if (before.definition_of(macro) != after.definition_of(macro))
      fail(CL_INVALID_BUILD_OPTIONS, "macro ", macro, " chose a file that ", program.file,
           " includes, so it cannot be changed at run time: generate the code again with "
           "that -D");
}

bool is_served(const kb_module &module, uint32_t program) {
  return std::ranges::any_of(
      std::span(module.kernels, module.kernel_count),
      [&](const kb_kernel &kernel) { return kernel.program == program && !is_ordinary(kernel); });
}

void set_options(const kb_module &module, const char *text) {
  Options options = Options::parse(text);
  const bool has_ordinary =
      std::ranges::any_of(std::span(module.kernels, module.kernel_count), is_ordinary);
  for (uint32_t program = 0; program < module.program_count; ++program)
    if (!has_ordinary || !is_served(module, program))
      check_options(module.programs[program], options);
  Builds retired;
  with_state(module, [&](ModuleState &state) {
    const char *kept = *text ? intern(text) : no_options;
    if (options != state.options)
      state.retire(retired);
    state.options_text = kept;
    state.has_options = !options.empty();
    state.options = std::move(options);
  });
  hooks.drop_stale_launchers();
}

/// The builds are released with the result.
Builds release_module(const kb_module &module) {
  Builds retired;
  with_state(module, [&](ModuleState &state) {
    state.retire(retired);
    state.folders = source::Folders::from_environment();
    state.has_folders = !state.folders.empty();
  });
  hooks.drop_stale_launchers();
  return retired;
}

void release_in_background(Builds builds) {
  for (std::shared_ptr<Build> &build : builds)
    if (!build->device().driver.is_single_threaded)
      run_in_background([released_there = std::move(build)] {});
}

/// The builds of the programs that have ordinary kernels, by index.
std::map<uint32_t, std::shared_ptr<Build>>
find_builds(const kb_module &module, const kb_option_set *options, const Queue &queue) {
  std::map<uint32_t, std::shared_ptr<Build>> builds;
  for (const kb_kernel &kernel : std::span(module.kernels, module.kernel_count))
    if (is_ordinary(kernel) && !builds.contains(kernel.program))
      builds.emplace(kernel.program, find_build(as_launched(kernel, options), options, queue));
  return builds;
}

/// A failure is left for whoever needs the program, who builds it again and gets the error.
void build_in_background(const std::shared_ptr<Build> &build) {
  if (build->device().driver.is_single_threaded)
    return;
  run_in_background([waiting = std::weak_ptr(build)] {
    if (const auto started = waiting.lock(); started && !started->retired)
      started->program(nullptr);
  });
}

/// Options that could reach no kernel of the module are refused.
void check_module_takes_options(const kb_module &module, const kb_option_set *options) {
  const std::span kernels(module.kernels, module.kernel_count);
  if (!kernels.empty() && std::ranges::none_of(kernels, is_ordinary))
    name_in_errors(kernels[0], [&] { check_takes_options(kernels[0], options); });
}

void start_build(const kb_module &module, const kb_option_set *options, const Queue &queue) {
  check_module_takes_options(module, options);
  const auto builds = find_builds(module, options, queue);
  // Each would only drive the last one out.
  if (builds.size() > 1 && queue.device().driver.holds_one_program)
    return;
  for (const auto &[index, build] : builds)
    build_in_background(build);
}

void build_module(const kb_module &module, const kb_option_set *options, const Queue &queue) {
  check_module_takes_options(module, options);
  // A device that holds one program loads them in turn, so none may be kept here.
  std::map<uint32_t, std::shared_ptr<Build>> builds;
  if (!queue.device().driver.holds_one_program)
    builds = find_builds(module, options, queue);
  // The workers start from the last program, and this thread from the first.
  for (auto entry = builds.rbegin(); entry != builds.rend(); ++entry)
    if (std::next(entry) != builds.rend())
      build_in_background(entry->second);
  for (const auto &[index, build] : builds)
    build->program(queue.handle());
  for (const kb_kernel &kernel : std::span(module.kernels, module.kernel_count)) {
    if (kernel.flags & KB_KERNEL_INTERNAL)
      continue;
    if (const kb_server *server = server_of(kernel))
      check(server->build(&kernel, queue.handle()));
    else
      name_in_errors(kernel, [&] {
        const kb_kernel &launched = as_launched(kernel, options);
        const auto build =
            builds.empty() ? find_build(launched, options, queue) : builds.at(kernel.program);
        build->create_kernel(launched, queue.handle());
      });
  }
}

std::shared_ptr<Build> build_of(const kb_kernel &kernel, const kb_option_set *options,
                                cl_command_queue queue) {
  return find_build(kernel, options, *find_queue(queue));
}

[[gnu::constructor]] void install_release_hook() {
  hooks.release_builds = [](cl_context context) {
    Builds retired;
    for (const Locked<Modules> modules; ModuleState & state : *modules)
      state.retire(retired, [&](const BuildKey &key) {
        return !context || (key.context->handle() == context && key.context->retired);
      });
  };
  hooks.release_loaded_builds = [](cl_device_id device) {
    Builds retired;
    for (const Locked<Modules> modules; ModuleState & state : *modules)
      state.retire(retired, [&](const BuildKey &key) {
        return key.device == device && state.builds.at(key)->is_tenant;
      });
    hooks.drop_stale_launchers();
  };
  release_builds_with = [](const SharedOptions &options, bool in_background) {
    Builds retired;
    for (const Locked<Modules> modules; ModuleState & state : *modules)
      state.retire(retired, [&](const BuildKey &key) { return key.options == options; });
    hooks.drop_stale_launchers();
    if (in_background)
      release_in_background(std::move(retired));
  };
}

} // namespace

const kb_kernel &as_launched(const kb_kernel &kernel, const kb_option_set *options) {
  if (!checks_of(kernel) || !kernel.module->programs[kernel.program].source)
    return as_launched(kernel);
  ModuleState *state = state_if_used(*kernel.module);
  if (!state)
    state = with_state(*kernel.module, [](ModuleState &made) { return &made; });
  const bool has_folders = state->has_folders;
  if (!has_folders && (!options || options->value().includes().empty()))
    return as_launched(kernel);
  if (!state->has_warned_unchecked.exchange(true))
    std::fprintf(stderr,
                 "kernelbind: warning: the kernels of module '%s' run without the checks of "
                 "--checked when %s\n",
                 kernel.module->name,
                 has_folders ? "KERNELBIND_SOURCE_DIR is set" : "their options supply a file");
  return original_of(kernel);
}

void check_takes_options(const kb_kernel &kernel, const kb_option_set *options) {
  if (server_of(kernel) && *kb_options_text(options))
    fail(CL_INVALID_BUILD_OPTIONS,
         "a built-in or a network takes no build options, but it was given: ",
         kb_options_text(options));
}

std::shared_ptr<Build> find_build(const kb_kernel &kernel, const kb_option_set *options,
                                  const Queue &queue) {
  if (const kb_option_set *own = options_of(kernel)) {
    const kb_option_set all(options, *own);
    return find_build(original_of(kernel), &all, queue);
  }
  check_takes_options(kernel, options);
  const kb_module &module = *kernel.module;
  const BuildKey key{options ? options->use() : nullptr, kernel.program, &queue.context(),
                     queue.device().id};
  std::shared_ptr<Build> result = with_state(module, [&](ModuleState &state) {
    if (const auto found = state.builds.find(key); found != state.builds.end())
      return found->second;
    const kb_program &program = module.programs[kernel.program];
    // The module of a built-in's tuned code lists no kernels.
    const bool is_users = module.kernel_count != 0 && !is_served(module, kernel.program);
    Options all = is_served(module, kernel.program) ? Options() : state.options;
    if (key.options) {
      all = all.followed_by(key.options->value);
      check_options(program, all);
    }
    auto edits =
        SourceEdits::of(module, kernel.program, all, is_users ? state.folders : source::Folders());
    auto build = std::make_shared<Build>(program, std::move(all), std::move(edits), queue);
    if (queue.context().retired)
      build->retired = true;
    else
      state.builds.emplace(key, build);
    return build;
  });
  if (key.options)
    note_build(key.options);
  return result;
}

cl_uint access_of(const kb_kernel &kernel, const kb_option_set *options, cl_uint index) {
  const kb_parameter &parameter = kernel.parameters[index];
  const ModuleState *state = state_if_used(*kernel.module);
  // An option may turn on code that the generator did not see.
  const bool has_options =
      (state && state->has_options) || *kb_options_text(options) || options_of(kernel);
  const bool may_be_edited =
      !server_of(kernel) &&
      (state ? state->has_folders.load() : !source::Folders::from_environment().empty());
  return has_options || may_be_edited ? parameter.access | parameter.declared_access
                                      : parameter.access;
}

} // namespace kernelbind

using namespace kernelbind;

cl_int kb_set_options(const kb_module *module, const char *options) {
  return guard(__func__, [&] { set_options(checked(module), options ? options : ""); });
}

const char *kb_options(const kb_module *module) {
  return guard_pointer(__func__, [&]() -> const char * {
    const ModuleState *state = state_if_used(checked(module));
    return state ? state->options_text.load() : no_options;
  });
}

cl_int kb_build(const kb_module *module, cl_command_queue queue) {
  return guard(__func__, [&] { build_module(checked(module), nullptr, *find_queue(queue)); });
}

cl_int kb_build_with(const kb_module *module, const kb_option_set *options,
                     cl_command_queue queue) {
  return guard(__func__, [&] { build_module(checked(module), options, *find_queue(queue)); });
}

cl_int kb_start_build(const kb_module *module, cl_command_queue queue) {
  return guard(__func__, [&] { start_build(checked(module), nullptr, *find_queue(queue)); });
}

cl_int kb_start_build_with(const kb_module *module, const kb_option_set *options,
                           cl_command_queue queue) {
  return guard(__func__, [&] { start_build(checked(module), options, *find_queue(queue)); });
}

cl_int kb_release_module(const kb_module *module) {
  return guard(__func__, [&] {
    release_module(checked(module));
    announce_release(module, nullptr);
  });
}

void kb_unregister_module(const kb_module *module) {
  if (module)
    guard(__func__, [&] {
      std::erase(*Locked<LinkedModules>(), module);
      announce_release(module, nullptr);
    });
  // At exit the tables stay mapped, later destructors may launch, and drivers may be gone.
  if (!module || !state_if_used(*module) || has_exit_begun())
    return;
  guard(__func__, [&] {
    // Released on another thread: this one holds the dynamic loader's lock, and a driver's thread
    // may be waiting for that while it holds a lock that the release needs.
    release_in_background(release_module(*module));
    const Locked<Modules> modules;
    const void *state = std::atomic_ref(*module->state).exchange(nullptr);
    modules->remove_if([&](const ModuleState &each) { return &each == state; });
  });
}

void kb_load_module(const kb_module *module, const kb_module_extension *own) {
  const auto *used = static_cast<const kb_module_extension *>(module->extension);
  if (used == own)
    guard(__func__, [&] { Locked<LinkedModules>()->push_back(module); });
  if (std::strcmp(used->digest, own->digest) == 0)
    return;
  guard(__func__, [&] { add_collision(own, module); });
  kb_release_module(module); // A kernel that has run before is launched without the check.
}

void kb_unload_module(const kb_module *module, const kb_module_extension *own) {
  if (module->extension == own)
    kb_unregister_module(module);
  else // The tables are another library's, and stay in use.
    remove_collision(own);
}

const kb_kernel *kb_find_kernel(const kb_module *module, const char *name) {
  return guard_pointer(__func__, [&]() -> const kb_kernel * {
    require(name, "the name");
    for (const kb_kernel &kernel : std::span(checked(module).kernels, checked(module).kernel_count))
      if (std::strcmp(kernel.wrapper_name, name) == 0)
        return &kernel;
    fail(CL_INVALID_KERNEL_NAME, "module '", module->name, "' has no kernel '", name, '\'');
  });
}

cl_int kb_get_program(const kb_kernel *kernel, cl_command_queue queue, cl_program *program) {
  return kb_get_program_with(kernel, nullptr, queue, program);
}

cl_int kb_get_program_with(const kb_kernel *kernel, const kb_option_set *options,
                           cl_command_queue queue, cl_program *program) {
  if (program)
    *program = nullptr;
  return guard_kernel(kernel, [&] {
    require(program, "the place for the program");
    *program = retain(build_of(*kernel, options, queue)->program(queue).handle.get()).detach();
  });
}

cl_int kb_create_kernel(const kb_kernel *kernel, cl_command_queue queue, cl_kernel *created) {
  return kb_create_kernel_with(kernel, nullptr, queue, created);
}

cl_int kb_create_kernel_with(const kb_kernel *kernel, const kb_option_set *options,
                             cl_command_queue queue, cl_kernel *created) {
  if (created)
    *created = nullptr;
  return guard_kernel(kernel, [&] {
    require(created, "the place for the cl_kernel");
    *created = build_of(*kernel, options, queue)->create_kernel(*kernel, queue).detach();
  });
}

cl_int kb_get_form(const kb_kernel *kernel, cl_command_queue queue, cl_uint *form,
                   const char **why) {
  return kb_get_form_with(kernel, nullptr, queue, form, why);
}

cl_int kb_get_form_with(const kb_kernel *kernel, const kb_option_set *options,
                        cl_command_queue queue, cl_uint *form, const char **why) {
  if (why)
    *why = "";
  return guard_kernel(kernel, [&] {
    const auto build = build_of(as_launched(*kernel, options), options, queue);
    const Program &program = build->program(queue);
    if (form)
      *form = program.form;
    if (why)
      *why = program.why.empty() ? "the module has no binary of the program" : intern(program.why);
  });
}

cl_int kb_get_access(const kb_kernel *kernel, cl_uint index, cl_uint *access) {
  return kb_get_access_with(kernel, nullptr, index, access);
}

cl_int kb_get_access_with(const kb_kernel *kernel, const kb_option_set *options, cl_uint index,
                          cl_uint *access) {
  return guard_kernel(kernel, [&] {
    require(access, "the place for the access");
    check_takes_options(*kernel, options);
    if (index >= kernel->parameter_count)
      fail(CL_INVALID_ARG_INDEX, "it has ", kernel->parameter_count,
           " parameters, so none has index ", index);
    *access = access_of(*kernel, options, index);
  });
}
