// Printed kernels give on a device what their C++ gives on the host. KERNELBIND_TEST_SEED chooses
// other random functions and inputs.
#include "compile.hpp"
#include "random_code.hpp"
#include "support/platform.hpp"

#include <kernelbind/kernelbind.h>

#include <dlfcn.h>

#include <algorithm>
#include <memory>

using namespace kernelbind::test;

namespace {

using Numbers = std::vector<cl_ulong>;
constexpr std::size_t work_items = 128, group_size = 16;

unsigned seed() {
  const char *given = std::getenv("KERNELBIND_TEST_SEED");
  return given ? static_cast<unsigned>(std::stoul(given)) : 1;
}

Numbers inputs() {
  constexpr cl_ulong edges[] = {0,          1,      ~0ul,       1ul << 63,  ~0ul >> 1, 0x7fffffff,
                                0x80000000, 0xffff, 0x7f800000, 0xffc00000, 127};
  std::mt19937_64 random(seed());
  Numbers numbers(8 * work_items);
  for (cl_ulong &number : numbers)
    number = random() % 3 ? random() : edges[random() % std::size(edges)];
  return numbers;
}

template <class Handle>
auto owned(Handle handle, cl_int (*release)(Handle)) {
  REQUIRE(handle);
  return std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>(handle, release);
}

class DeviceProgram {
public:
  DeviceProgram(const ScratchFolder &folder, const std::string &source) {
    const Outcome outcome = printed(folder, source);
    REQUIRE(outcome.err.empty());
    text = outcome.out;
    clGetCommandQueueInfo(queue_, CL_QUEUE_CONTEXT, sizeof(cl_context), &context_, nullptr);
    cl_device_id device = nullptr;
    clGetCommandQueueInfo(queue_, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
    const char *characters = text.c_str();
    program_ = owned(clCreateProgramWithSource(context_, 1, &characters, nullptr, nullptr),
                     clReleaseProgram);
    // Oclgrind cannot run all that its optimiser makes, such as a switch on three bits.
    const char *flags =
        platform() == "oclgrind" ? "-cl-std=CL1.2 -cl-opt-disable" : "-cl-std=CL1.2";
    const cl_int status = clBuildProgram(program_.get(), 1, &device, flags, nullptr, nullptr);
    std::string log(1 << 16, '\0');
    clGetProgramBuildInfo(program_.get(), device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(),
                          nullptr);
    INFO(log.c_str());
    REQUIRE(status == CL_SUCCESS);
  }

  Numbers run(const std::string &name, Numbers in) const {
    Numbers out(in.size());
    const std::size_t bytes = in.size() * sizeof in[0];
    const auto kernel =
        owned(clCreateKernel(program_.get(), name.c_str(), nullptr), clReleaseKernel);
    const auto source =
        owned(clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, bytes, in.data(), nullptr),
              clReleaseMemObject);
    const auto result =
        owned(clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, bytes, out.data(), nullptr),
              clReleaseMemObject);
    const cl_mem arguments[] = {source.get(), result.get()};
    for (const cl_uint i : {0, 1})
      REQUIRE(clSetKernelArg(kernel.get(), i, sizeof(cl_mem), &arguments[i]) == CL_SUCCESS);
    REQUIRE(clEnqueueNDRangeKernel(queue_, kernel.get(), 1, nullptr, &work_items, &group_size, 0,
                                   nullptr, nullptr) == CL_SUCCESS);
    REQUIRE(clEnqueueReadBuffer(queue_, result.get(), CL_TRUE, 0, bytes, out.data(), 0, nullptr,
                                nullptr) == CL_SUCCESS);
    return out;
  }

  std::string text;

private:
  cl_command_queue queue_ = kb_default_queue();
  cl_context context_ = nullptr;
  std::unique_ptr<_cl_program, cl_int (*)(cl_program)> program_{nullptr, nullptr};
};

/// Returns how many kernels there were.
int compare_with_host(const std::string &source) {
  const ScratchFolder folder;
  const DeviceProgram program(folder, source);
  compile(folder, {"-ffp-contract=off", "-shared", "-fPIC", "-o", "host.so"});
  const std::unique_ptr<void, int (*)(void *)> library(
      dlopen((folder / "host.so").c_str(), RTLD_NOW), dlclose);
  REQUIRE(library);
  const Numbers in = inputs();
  int count = 0;
  for (std::size_t at = 0; (at = program.text.find("void kernel_", at)) != std::string::npos;
       ++count) {
    at += 5;
    const std::string name = program.text.substr(at, program.text.find('(', at) - at);
    const auto on_host = reinterpret_cast<void (*)(const cl_ulong *, cl_ulong *)>(
        dlsym(library.get(), name.c_str()));
    Numbers expected(in.size());
    for (std::size_t i = 0; i < in.size(); i += 8)
      on_host(&in[i], &expected[i]);
    const Numbers got = program.run(name, in);
    const auto first =
        static_cast<std::size_t>(std::ranges::mismatch(got, expected).in1 - got.begin());
    if (first < got.size())
      FAIL_CHECK(
          fmt::format("with seed {}, {} gives {:#x} and not {:#x} for out[{}] of work-item {}",
                      seed(), name, got[first], expected[first], first % 8, first / 8));
  }
  return count;
}

} // namespace

TEST_CASE("tricky functions") { CHECK(compare_with_host("#include \"tricky.inc\"") == 19); }

TEST_CASE("random functions") {
  constexpr int count = 8;
  RandomCode code(seed());
  std::string source;
  for (int i = 0; i < count; ++i)
    source += code.function(i);
  CHECK(compare_with_host(source) == count);
}

TEST_CASE("local memory, barriers, atomics and markers") {
  const DeviceProgram program(ScratchFolder(), R"(
    using namespace kb_opencl;
    CASE(sums) {
      static LOCAL u64 sums[2][8];
      static LOCAL u32 odd;
      const u64 me = get_local_id<u64>(0u);
      required_group_size(16, 1, 1);
      partition_array(sums, 1, 2, 2);
      sums[me / 8][me % 8] = in[0];
      if (me == 0)
        odd = 0;
      for (u64 step = 8; barrier<void>(1u), step > 0; step /= 2) {
        pipeline_loop(1);
        if (me < step)
          sums[0][me] += sums[(me + step) / 8][(me + step) % 8];
      }
      atomic_add<u32>(static_cast<u32 *>(&odd), u32(in[0] & 1));
      mem_fence<void>(11u);
      barrier<void>(1u);
      out[0] = sums[0][0], out[1] = odd;
      out[2] = max<u32>(u32(in[1]), 5u), out[3] = max<int>(int(in[1]), 5);
    })");
  const Numbers in = inputs();
  Numbers expected(in.size());
  for (std::size_t i = 0; i < work_items; ++i) {
    for (std::size_t other = i - i % group_size; other < i - i % group_size + group_size; ++other) {
      expected[8 * i] += in[8 * other];
      expected[8 * i + 1] += in[8 * other] & 1;
    }
    expected[8 * i + 2] = std::max(static_cast<cl_uint>(in[8 * i + 1]), 5u);
    expected[8 * i + 3] = std::max(static_cast<cl_int>(in[8 * i + 1]), 5);
  }
  CHECK(program.run("kernel_sums", in) == expected);
}
