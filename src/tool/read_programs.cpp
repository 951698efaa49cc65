#include "tool/read_programs.hpp"

#include "frontend/parse.hpp"
#include "ir/workarounds.hpp"

#include <fmt/format.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Threading.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <set>

namespace kernelbind::tool {
namespace {

struct Job {
  frontend::Request request;
  Variant variant;
  frontend::Result result;
};

std::vector<Job> plan(const Options &options, frontend::Caller caller) {
  frontend::Request common;
  common.caller = caller;
  common.flags = options.compiler_flags;
  common.dialect = options.dialect;
  common.signatures_only = options.signatures_only;
  common.colour = llvm::sys::Process::StandardErrIsDisplayed() &&
                  llvm::sys::Process::StandardErrHasColors() && !std::getenv("NO_COLOR");

  const std::vector<Variant> no_variant(1);
  std::vector<Job> jobs;
  for (const std::string &file : options.files)
    for (const Variant &variant : options.variants.empty() ? no_variant : options.variants) {
      Job &job = jobs.emplace_back(Job{common, variant, {}});
      job.request.path = file;
      job.request.expects_kernels =
          !options.binaries.makes_object && std::ranges::count(options.binaries.links, file) == 0;
      for (const std::string &macro : variant.macros)
        job.request.flags.push_back("-D" + macro);
    }
  return jobs;
}

void run_all(std::vector<Job> &jobs) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < jobs.size(); index = next++)
      jobs[index].result = frontend::parse(jobs[index].request);
  };
  const std::size_t threads =
      jobs.size() > 1
          ? std::min<std::size_t>(jobs.size(), llvm::hardware_concurrency().compute_thread_count())
          : 1;
  std::vector<std::future<void>> workers;
  while (workers.size() + 1 < threads)
    workers.push_back(std::async(work));
  work();
  for (auto &worker : workers)
    worker.get();
}

} // namespace

std::optional<std::vector<ir::Program>> read_programs(const Options &options,
                                                      frontend::Caller caller) {
  std::vector<Job> jobs = plan(options, caller);
  run_all(jobs);

  std::vector<ir::Program> programs;
  std::set<std::string_view> printed; // Variants of one file mostly say the same.
  for (Job &job : jobs) {
    if (!job.result.messages.empty() && printed.insert(job.result.messages).second) {
      if (!job.variant.name.empty())
        fmt::print(stderr, "In variant '{}':\n", job.variant.name);
      fmt::print(stderr, "{}", job.result.messages);
    }
    if (job.result.program) {
      ir::Program &program = programs.emplace_back(std::move(*job.result.program));
      program.variant = job.variant.name;
      program.variant_macros = job.variant.macros;
      ir::add_driver_workarounds(program);
    }
  }
  if (programs.size() != jobs.size())
    return std::nullopt;
  return programs;
}

} // namespace kernelbind::tool
