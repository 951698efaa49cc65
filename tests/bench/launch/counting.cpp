#include "counting.hpp"

#include "support/process.hpp"

#include <kernelbind/kernelbind.h>

#include <malloc.h>

extern "C" [[gnu::noinline]] void counted(const Runner &run) {
  run();
  asm volatile("" ::: "memory");
}

void hold_up(cl_command_queue queue) {
  // The queue's commands fill the heap, whose growth would be counted against whoever meets it.
  mallopt(M_TOP_PAD, 1 << 28);
  cl_event never = clCreateUserEvent(kb_default_context(), nullptr);
  clEnqueueBarrierWithWaitList(queue, 1, &never, nullptr);
}

std::vector<double> count_instructions(const std::string &part, size_t calls) {
  using namespace kernelbind::test;
  const ScratchFolder folder;
  const Outcome outcome = run({"env", "valgrind", "--tool=callgrind", "--collect-atstart=no",
                               "--toggle-collect=counted", "--dump-after=counted",
                               "--callgrind-out-file=" + (folder / "counts").string(),
                               std::filesystem::canonical("/proc/self/exe"), part});
  if (outcome.status != 0)
    throw std::runtime_error("counting instructions needs valgrind:\n" + outcome.err);
  std::vector<double> all;
  while (all.size() < calls) {
    const std::string counts = folder.read("counts." + std::to_string(all.size() + 1));
    const std::string label = "\ntotals: ";
    all.push_back(std::stod(counts.substr(counts.rfind(label) + label.size())) / counted_launches);
  }
  return all;
}
