#include "tool/read_programs.hpp"

#include "emit/text.hpp"
#include "frontend/parse.hpp"
#include "ir/workarounds.hpp"
#include "source/limits.hpp"
#include "tool/memory_guard.hpp"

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

std::vector<Job> plan(const Options &options) {
  frontend::Request common;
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
      for (const std::string &macro : variant.macros)
        job.request.flags.push_back("-D" + macro);
    }
  return jobs;
}

void run_all(std::vector<Job> &jobs) {
  namespace limits = source::limits;
  std::atomic<std::size_t> next = 0;
  std::vector<std::atomic<bool>> is_running(jobs.size());
  const auto work = [&] {
    for (std::size_t index = next++; index < jobs.size(); index = next++) {
      is_running[index] = true;
      jobs[index].result = frontend::parse(jobs[index].request);
      is_running[index] = false;
    }
  };
  const auto refusal = [&] {
    std::set<std::string> files;
    for (std::size_t index = 0; index < jobs.size(); ++index)
      if (is_running[index])
        files.insert(emit::printable(jobs[index].request.path));
    return fmt::format("{}: error: parsing needs more than the limit of {} MiB\n",
                       fmt::join(files, " or "), limits::process_bytes / limits::mebibyte);
  };
  const std::size_t threads =
      jobs.size() > 1
          ? std::min<std::size_t>(jobs.size(), llvm::hardware_concurrency().compute_thread_count())
          : 1;
  std::future<void> guard;
  std::promise<void> parsing; // Its end, by an exception too, releases the guard.
  guard = std::async(std::launch::async, wait_within_memory, parsing.get_future(),
                     threads * limits::process_bytes, refusal);
  std::vector<std::future<void>> workers;
  while (workers.size() + 1 < threads)
    workers.push_back(std::async(std::launch::async, work));
  work();
  for (auto &worker : workers)
    worker.get();
}

} // namespace

std::optional<std::vector<ir::Program>> read_programs(const Options &options) {
  std::vector<Job> jobs = plan(options);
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
