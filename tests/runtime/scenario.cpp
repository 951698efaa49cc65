// Ways for a process to start and end, for process_test.cpp. The argument names one.
#include "basic.kb.h"
#include "pair.kb.h"

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>

#ifdef _WIN32
#include <windows.h>
#endif

namespace {

void must(bool worked) {
  if (worked)
    return;
  std::fprintf(stderr, "%s\n", kb_last_error());
  std::_Exit(1);
}

cl_mem output() {
  must(kb_default_context());
  static cl_mem out =
      clCreateBuffer(kb_default_context(), 0, 64 * sizeof(cl_int), nullptr, nullptr);
  return out;
}

void launch(int times) {
  kb_launch how{};
  how.global = kb_range1(64);
  for (int i = 1; i <= times; ++i)
    must(basic_fill(&how, output(), i) == CL_SUCCESS);
}

void print_result() {
  cl_int value = 0;
  clEnqueueReadBuffer(kb_default_queue(), output(), CL_TRUE, 0, sizeof value, &value, 0, nullptr,
                      nullptr);
  std::printf("%d\n", value);
}

struct LastWords {
  ~LastWords() {
    launch(3);
    print_result();
  }
};

} // namespace

int main(int argc, char **argv) {
  const std::string_view scenario = argc > 1 ? argv[1] : "";
  if (scenario == "in-flight") {
    launch(200);
  } else if (scenario == "building") {
    must(kb_start_build(pair_module(), nullptr) == CL_SUCCESS);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  } else if (scenario == "from-thread") {
    std::thread([] {
      launch(1);
      print_result();
      launch(200);
      std::exit(0);
    }).join();
  } else if (scenario == "destructor") {
    launch(1);
    print_result();
    static const LastWords last_words;
#ifdef _WIN32
  } else if (scenario == "exit-process") { // The runtime learns of it when its threads are dead.
    must(kb_build(pair_module(), nullptr) == CL_SUCCESS);
    launch(1);
    print_result();
    std::fflush(stdout);
    ExitProcess(0);
#endif
  } else {
    return 2;
  }
}
