// Runs random kernels with each branch on, and compares what they did with what `inspect` says.
//
// KERNELBIND_ACCESS_KERNELS and KERNELBIND_ACCESS_SEED choose the kernels, and
// KERNELBIND_ACCESS_GENERATOR another generator to judge.
#include "random_kernels.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

#include <fmt/format.h>
#include <kernelbind/kernelbind.hpp>

#include <algorithm>
#include <memory>

using namespace kernelbind::test;

namespace {

/// Kernels share a file, to save time. Few do, as one kernel's macros may cast doubt on the rest.
constexpr std::size_t kernels_per_file = 3;
constexpr std::size_t kernels_per_program = 100;

/// One call of a kernel has its buffers, then the sum and a spare buffer.
constexpr std::size_t cells_per_call = (buffers + 2) * cells;
/// One call to compare with, and one with each buffer changed.
constexpr std::size_t calls = 1 + buffers;

struct Use {
  bool reads = false;
  bool writes = false;
};
using Uses = std::vector<std::array<Use, buffers>>;

std::string setting(const char *name, const char *otherwise) {
  const char *value = std::getenv(name);
  return value ? value : otherwise;
}

Uses inspected(const std::vector<RandomKernel> &kernels) {
  const ScratchFolder folder;
  std::vector<std::string> command{setting("KERNELBIND_ACCESS_GENERATOR", GENERATOR), "inspect",
                                   common_flag};
  for (std::size_t first = 0; first < kernels.size(); first += kernels_per_file) {
    std::string text = common_source;
    for (std::size_t i = first; i < std::min(first + kernels_per_file, kernels.size()); ++i)
      text += kernels[i].source;
    command.push_back(folder.write(kernels[first].name + ".cl", text));
  }
  const Outcome outcome = run(command);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);

  Uses uses;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("kernel ")) {
      REQUIRE(line.starts_with("kernel " + kernels.at(uses.size()).name));
      uses.emplace_back();
    } else if (line.starts_with("  p")) {
      uses.back().at(line[3] - '0') = {line.find(" read") != line.npos, line.ends_with("write")};
    }
  }
  REQUIRE(uses.size() == kernels.size());
  return uses;
}

/// One kernel calls all the others, as a driver may compile each kernel again at its first launch.
std::string program_source(const std::vector<RandomKernel> &kernels) {
  std::string source = common_source;
  std::string body;
  for (const RandomKernel &kernel : kernels) {
    source += kernel.driver_source;
    body += kernel.name + '(';
    for (std::size_t i = 0; i < buffers; ++i)
      body += fmt::format("m + {}, ", i * cells);
    body += fmt::format("m + {});\nm += {};\n", buffers * cells, calls * cells_per_call);
  }
  return fmt::format("{}{}kernel void run_all(global int *m) {{\n"
                     "m += get_global_id(0) * {};\n{}}}\n",
                     source, linked_source, cells_per_call, body);
}

std::vector<int> run_on_device(const std::string &source, const std::string &options,
                               const std::vector<int> &memory) {
  const char *text = source.c_str();
  const std::unique_ptr<_cl_program, decltype(&clReleaseProgram)> program(
      clCreateProgramWithSource(kb_default_context(), 1, &text, nullptr, nullptr),
      clReleaseProgram);
  cl_device_id device = kb_default_device();
  const cl_int built = clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr);
  std::string log(1 << 16, '\0');
  clGetProgramBuildInfo(program.get(), device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(),
                        nullptr);
  INFO(log.c_str());
  REQUIRE(built == CL_SUCCESS);

  const std::unique_ptr<_cl_kernel, decltype(&clReleaseKernel)> kernel(
      clCreateKernel(program.get(), "run_all", nullptr), clReleaseKernel);
  const kb::buffer<int> buffer(memory);
  cl_mem handle = buffer.handle();
  const std::size_t one = 1;
  REQUIRE(clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &handle) == CL_SUCCESS);
  REQUIRE(clEnqueueNDRangeKernel(kb_default_queue(), kernel.get(), 1, nullptr, &calls, &one, 0,
                                 nullptr, nullptr) == CL_SUCCESS);
  REQUIRE(clFinish(kb_default_queue()) == CL_SUCCESS);
  return buffer.read();
}

/// A buffer is written if it changes, and read if other contents give any other result.
void add_observed(const int *before, const int *after, std::array<Use, buffers> &uses) {
  for (std::size_t buffer = 0; buffer < buffers; ++buffer)
    for (std::size_t cell = 0; cell < cells_per_call; ++cell) {
      const bool is_own = cell / cells == buffer;
      const bool is_written = is_own && after[cell] != before[cell];
      const bool differs = after[cell] != after[(1 + buffer) * cells_per_call + cell];
      uses[buffer].writes |= is_written;
      uses[buffer].reads |= differs && (is_written || !is_own);
    }
}

Uses observed(const std::vector<RandomKernel> &kernels) {
  std::vector<int> before(kernels.size() * calls * cells_per_call);
  for (std::size_t i = 0; i < before.size(); ++i) {
    const std::size_t cell = i % cells_per_call;
    const bool is_changed = i / cells_per_call % calls == 1 + cell / cells;
    before[i] = static_cast<int>(100 + cell + (is_changed ? 1000 : 0));
  }
  const std::string source = program_source(kernels);
  Uses uses(kernels.size());
  for (const char *macros : {"", "-DA", "-DB", "-DA -DB"}) {
    const std::vector<int> after =
        run_on_device(source, fmt::format("-w -cl-opt-disable {} {}", common_flag, macros), before);
    for (std::size_t i = 0; i < kernels.size(); ++i)
      add_observed(&before[i * calls * cells_per_call], &after[i * calls * cells_per_call],
                   uses[i]);
  }
  return uses;
}

/// Buffers that are never written, and those of them that `inspect` calls `read`.
struct Share {
  std::size_t unwritten = 0;
  std::size_t proved = 0;
};

} // namespace

TEST_CASE("no kernel does more with a buffer than its access mode says") {
  const std::size_t count = std::stoul(setting("KERNELBIND_ACCESS_KERNELS", "300"));
  std::mt19937 random(std::stoul(setting("KERNELBIND_ACCESS_SEED", "1")));
  std::size_t written = 0;
  std::size_t unsafe = 0;
  std::string example;
  Share plain;
  Share constant;
  for (std::size_t done = 0; done < count;) {
    std::vector<RandomKernel> kernels;
    while (done < count && kernels.size() < kernels_per_program)
      kernels.push_back(random_kernel(done++, random));
    const Uses said = inspected(kernels);
    const Uses seen = observed(kernels);
    for (std::size_t i = 0; i < kernels.size(); ++i)
      for (std::size_t buffer = 0; buffer < buffers; ++buffer) {
        const Use mode = said[i][buffer];
        const Use truth = seen[i][buffer];
        if (((truth.writes && !mode.writes) || (truth.reads && !mode.reads)) && ++unsafe == 1)
          example = fmt::format("p{} of\n{}", buffer, kernels[i].source);
        Share &share = kernels[i].is_const[buffer] ? constant : plain;
        written += truth.writes;
        share.unwritten += !truth.writes;
        share.proved += !truth.writes && !mode.writes;
      }
  }
  fmt::print("{} kernels, {} buffers written, {} unsafe modes. Of those never written, `read` is "
             "said of {} of {}, and with const of {} of {}\n",
             count, written, unsafe, plain.proved, plain.unwritten, constant.proved,
             constant.unwritten);
  INFO(example);
  CHECK(unsafe == 0);
  CHECK(written > count / 2);
  CHECK(3 * plain.proved > plain.unwritten);
  CHECK(3 * constant.proved > constant.unwritten);
}

TEST_CASE("const holds through a linked source only if that source respects it") {
  const auto is_read = [](const std::string &library) {
    const ScratchFolder folder;
    folder.write("k.cl",
                 "int f(global const int *);\nkernel void k(global const int *a) { f(a); }");
    folder.write("library.cl", library);
    const Outcome outcome = run({GENERATOR, "k.cl", "--link", "library.cl"}, folder.path());
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return folder.read("k.kb.c").find("KB_ACCESS_READ_WRITE") == std::string::npos;
  };
  CHECK(is_read("int f(global const int *p) { return *p; }"));
  CHECK_FALSE(is_read("int f(global const int *p) { return *(global int *)p = 1; }"));
  CHECK_FALSE(is_read("int f(global int *p) { return *p = 1; }"));
  CHECK_FALSE(
      is_read("int f(global const int *p) {\n#ifdef X\natomic_inc(p);\n#endif\nreturn 0; }"));
  CHECK_FALSE(is_read("int g(global const int *); int f(global const int *p) { return g(p); }"));
}
