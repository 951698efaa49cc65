// usage: together SCENARIO
// The shared runtime and three static ones in one process, all with the same kernels.
#include "part.hpp"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <future>
#include <map>
#include <set>
#include <thread>

namespace {

#define EXPECT(condition) expect(condition, #condition, __LINE__)
void expect(bool holds, const char *text, int line) {
  if (!holds) {
    std::fprintf(stderr, "line %d: %s is false\n", line, text);
    std::_Exit(1);
  }
}

void *open(const char *library) {
  void *handle = dlopen(library, RTLD_NOW | RTLD_GLOBAL);
  EXPECT(handle);
  return handle;
}

const Part *part_of(void *library) {
  return reinterpret_cast<decltype(&get_part)>(dlsym(library, "get_part"))();
}

using Parts = std::vector<const Part *>;

int twice(const Part *part, int value) { return part->twice(*part->make(value)); }

template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const kb::error &error) {
    return error.what();
  }
  return "";
}

void apart(const Parts &parts) {
  std::set<cl_context> contexts;
  for (const Part *part : parts) {
    const auto values = part->make(3);
    cl_context context = nullptr;
    clGetMemObjectInfo(values->handle(), CL_MEM_CONTEXT, sizeof(cl_context), &context, nullptr);
    EXPECT(context == part->context());
    EXPECT(part->twice(*values) == 6);
    contexts.insert(context);
  }
  EXPECT(contexts.size() == parts.size());

  const std::string error = error_of([&] { parts[1]->build(parts[2]->module); });
  EXPECT(error.find("in use by another runtime") != error.npos);
  for (const Part *part : parts)
    EXPECT(part->last_error() == (part == parts[1] ? error : ""));
}

// Each buffer is its runtime's first, and an equal identity would skip the argument.
void identities(const Parts &parts) {
  std::vector<std::shared_ptr<kb::buffer<int>>> buffers;
  for (const Part *part : parts) {
    part->use_queue(parts[0]->queue());
    buffers.push_back(part->make(5));
  }
  for (const auto &buffer : buffers)
    EXPECT(parts[1]->twice(*buffer) == 10);
}

void threads(const Parts &parts) {
  std::vector<std::future<int>> results;
  for (const Part *part : parts)
    results.push_back(std::async(std::launch::async, twice, part, 4));
  for (auto &result : results)
    EXPECT(result.get() == 8);
}

// An earlier process has filled the cache.
void cache(const Parts &parts) {
  for (const Part *part : parts)
    EXPECT(twice(part, 1) == 2 && part->cache().hits == 1);
}

void after_fork(const Parts &parts) {
  EXPECT(twice(parts[1], 1) == 2);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    for (const Part *part : parts)
      EXPECT(error_of([&] { twice(part, 1); }).find("fork") != std::string::npos);
    std::exit(0);
  }
  int status = -1;
  EXPECT(waitpid(child, &status, 0) == child && status == 0);
  EXPECT(twice(parts[2], 1) == 2);
}

void unfinished(const Parts &parts) {
  for (const Part *part : parts)
    part->greet();
}

// On a thread, since being loaded by the main one would keep a library too.
void unloading(const Parts &) {
  for (int round = 0; round < 2; ++round)
    std::thread([] {
      void *library = open("./libfourth.so");
      EXPECT(twice(part_of(library), 2) == 4);
      part_of(library)->greet();
      EXPECT(dlclose(library) == 0);
    }).join();
}

} // namespace

int main(int, char **arguments) {
  const std::map<std::string, void (*)(const Parts &)> scenarios = {
      {"apart", apart},     {"identities", identities}, {"threads", threads},    {"cache", cache},
      {"fork", after_fork}, {"unfinished", unfinished}, {"unloading", unloading}};
  Parts parts{get_part()};
  for (const char *library : {"./libfirst.so", "./libsecond.so", "./libthird.so"})
    parts.push_back(part_of(open(library)));
  scenarios.at(arguments[1])(parts);
}
