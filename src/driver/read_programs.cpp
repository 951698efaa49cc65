#include "driver/read_programs.hpp"

#include "driver/errors.hpp"
#include "emit/text/templates.hpp"
#include "support/globs.hpp"
#include "support/printable.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/ThreadPool.h>

#include <future>
#include <latch>

namespace kernelbind::driver {
namespace {

#if LLVM_VERSION_MAJOR >= 19
using ThreadPool = llvm::DefaultThreadPool;
#else
using ThreadPool = llvm::ThreadPool;
#endif

/// PoCL's launcher (3.1 and 6.0, at least) puts a struct on the stack without the alignment that an
/// attribute asks for, so the kernel reads it from the wrong place. An inlined kernel has no call.
bool takes_aligned_struct(const ir::Program &program) {
  constexpr std::uint64_t stack_slot = 8;
  for (const ir::Kernel &kernel : program.kernels)
    for (const ir::Parameter &parameter : kernel.parameters)
      if (const ir::Type &type = program.types[parameter.type];
          parameter.kind == ir::ParameterKind::Value &&
          std::holds_alternative<ir::Record>(type.shape) && type.alignment > stack_slot)
        return true;
  return false;
}

void trust_const_safe_functions(const ir::Program &linked, ir::Program &program) {
  for (const std::string &function : linked.const_safe_functions)
    program.outside_functions.erase(function);
  for (ir::Kernel &kernel : program.kernels)
    for (ir::Parameter &parameter : kernel.parameters)
      if (parameter.awaits_links && program.outside_functions.empty())
        parameter.access = ir::Access::Read;
}

} // namespace

/// The pool's threads only wait: each parse starts one of its own, with the stack that it needs.
std::vector<frontend::Result> parse_all(const std::vector<frontend::Request> &requests) {
  // A packaged task keeps an exception from unwinding through LLVM.
  std::vector<std::packaged_task<frontend::Result()>> tasks;
  for (const frontend::Request &request : requests)
    tasks.emplace_back([&request] { return frontend::parse(request); });
  if (tasks.size() == 1) {
    tasks.front()();
  } else if (!tasks.empty()) {
    // A parse caps the process's memory, so all threads must have their stacks before one begins.
    std::latch submitted(1);
    ThreadPool pool; // It waits for the tasks as it is destroyed.
    for (auto &task : tasks)
      pool.async([&] {
        submitted.wait();
        task();
      });
    submitted.count_down();
  }
  std::vector<frontend::Result> results;
  for (auto &task : tasks)
    results.push_back(task.get_future().get());
  return results;
}

ReadSettings ReadSettings::without_kernels() const {
  ReadSettings changed = *this;
  changed.common.expects_kernels = false;
  changed.common.exports.clear();
  changed.common.flags.emplace_back("-w");
  return changed;
}

std::vector<ir::Program> read_programs(const std::vector<std::string> &files,
                                       const ReadSettings &settings) {
  const auto variants = settings.variants.empty() ? std::vector<Variant>(1) : settings.variants;
  const bool colour = llvm::sys::Process::StandardErrIsDisplayed() &&
                      llvm::sys::Process::StandardErrHasColors() && !std::getenv("NO_COLOR");
  std::vector<frontend::Request> requests;
  const std::size_t earlier = settings.concatenates && !files.empty() ? files.size() - 1 : 0;
  for (const std::string &file : llvm::drop_begin(files, earlier))
    for (const Variant &variant : variants) {
      frontend::Request &request = requests.emplace_back(settings.common);
      request.path = file;
      request.earlier_paths = llvm::ArrayRef(files).take_front(earlier);
      request.colour = colour;
      for (const std::string &macro : variant.macros)
        request.flags.push_back("-D" + macro);
    }

  std::vector<ir::Program> programs;
  std::set<std::string> printed; // The variants of one file mostly have the same messages.
  for (std::size_t index = 0; frontend::Result & result : parse_all(requests)) {
    const Variant &variant = variants[index++ % variants.size()];
    if (!result.messages.empty() && printed.insert(result.messages).second) {
      if (!variant.name.empty())
        fmt::print(stderr, "In variant '{}':\n", variant.name);
      fmt::print(stderr, "{}", result.messages);
    }
    if (result.program) {
      ir::Program &program = programs.emplace_back(std::move(*result.program));
      program.variant = variant.name;
      program.variant_macros = variant.macros;
      if (takes_aligned_struct(program))
        program.source.insert(0, emit::template_text("c/pocl_inline_kernels.cl.in"));
    }
  }
  if (programs.size() != requests.size())
    throw ParseError();
  return programs;
}

bool is_source_file(const std::string &path) {
  const std::string ending = llvm::sys::path::extension(path).lower();
  return ending == ".cl" || ending == ".clcpp" || ending == ".c" || ending == ".ocl";
}

void check_names_are_used(const std::vector<ir::Program> &programs, const ReadSettings &settings) {
  if (settings.allows_unused)
    return;
  for (const std::string &glob : settings.common.exports) {
    const support::Globs wanted({&glob, 1});
    const auto matches = [&](const ir::Export &number) { return wanted.match(number.name); };
    if (std::ranges::none_of(programs, [&](const ir::Program &program) {
          return std::ranges::any_of(program.exports, matches);
        }))
      throw std::runtime_error(
          fmt::format("--export '{}' matches no macro, constant or enumerator whose value is a "
                      "number at generation",
                      support::printable(glob)));
  }
  for (const std::string &sample : settings.common.samples)
    if (const std::string name = sample.substr(0, sample.find_first_of("=("));
        std::ranges::none_of(programs, [&](const ir::Program &program) {
          return program.required_macros.contains(name);
        }))
      throw std::runtime_error(fmt::format("--require names macro {}, which no file uses", name));
}

std::vector<ir::Program> link_sources(std::vector<ir::Program> programs,
                                      std::vector<std::string> links,
                                      const ReadSettings &settings) {
  std::erase_if(links, std::not_fn(is_source_file));
  ReadSettings each_alone = settings.without_kernels();
  each_alone.concatenates = false;
  for (const ir::Program &source : read_programs(links, each_alone))
    for (ir::Program &program : programs)
      if (source.variant == program.variant) {
        program.linked_sources.push_back(
            {source.file, source.source, source.language, source.source_parts});
        llvm::append_range(program.dependencies, source.dependencies);
        llvm::append_range(program.fixed_macros, source.fixed_macros);
        program.required_macros.insert(source.required_macros.begin(),
                                       source.required_macros.end());
        trust_const_safe_functions(source, program);
      }
  return programs;
}

} // namespace kernelbind::driver
