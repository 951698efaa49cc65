// What --require, --options-for, --export and vector widths do on a device.
#include "chosen.kb.hpp"
#include "needy.kb.hpp"
#include "support/platform.hpp"
#include "support/vendor_flags.hpp"
#include "widths.kb.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace kernelbind::test {
namespace {

using Ints = std::vector<cl_int>;

template <class Action>
std::string refusal(cl_int status, Action action) {
  try {
    action();
  } catch (const kb::error &error) {
    CHECK(error.status() == status);
    return error.what();
  }
  return "it was not refused";
}

template <class T, class U>
constexpr bool is(const U &value, T expected) {
  return std::is_same_v<T, U> && value == expected;
}

static_assert(is(needy::N_INT, -8) && is(needy::N_LOWEST, INT32_MIN));
static_assert(is(needy::N_UINT, UINT32_MAX) && is<cl_long>(needy::N_LONG, INT64_MIN));
static_assert(is<cl_ulong>(needy::N_ULONG, UINT64_MAX) && is<cl_uchar>(needy::N_UCHAR, 44));
static_assert(is(needy::N_THIRD, 1.0f / 3) && is(needy::N_DOUBLE, 0.1));
static_assert(is(needy::N_TINY, std::numeric_limits<float>::denorm_min()));
static_assert(is(needy::N_INFINITE, std::numeric_limits<float>::infinity()));
static_assert(is<cl_ulong>(needy::N_SIZE, 16) && is<cl_short>(needy::N_CONSTANT, -16));
static_assert(is(needy::N_SECOND, 6));
#if needy_N_INT != -8 || needy_N_ULONG != 18446744073709551615U
#error "an exported integer must work in a condition"
#endif

TEST_CASE("an exported zero keeps its sign") { CHECK(std::signbit(needy_N_NEGATIVE_ZERO)); }

TEST_CASE("a build without a required macro fails, names it and runs nothing") {
  const auto out = kb::buffer<cl_int>::filled(4, -1);
  const auto refused = [&](const kb::options &options) {
    return refusal(CL_INVALID_BUILD_OPTIONS,
                   [&] { needy::fill(kb::launch(4).options(options), out); });
  };
  CHECK_THAT(refused({}), contains("needy.cl requires a value for macros GAIN, TILE,"));
  // Neither the sample nor the file's own default stands in.
  CHECK_THAT(refused("-DTILE=4"), contains("for macro GAIN,"));
  CHECK_THAT(refused("-DGAIN=1 -DTILE=4 -UTILE"), contains("for macro TILE,"));
  CHECK_THAT(refusal(CL_INVALID_BUILD_OPTIONS, [] { kb::build(needy::module()); }),
             contains("GAIN, TILE"));
  CHECK(out.read() == Ints(4, -1));
}

TEST_CASE("a required macro comes from the launch or the module") {
  const kb::buffer<cl_int> out(4);
  kb::set_options(needy::module(), "-DGAIN=10");
  needy::fill(kb::launch(4).options("-DTILE=4"), out);
  kb::set_options(needy::module(), "");
  CHECK(out.read() == Ints(4, 40));
}

TEST_CASE("a device gets the flags that select it, and then those of the launch") {
  const kb::device device = kb::default_device();
  const cl_int first = device.kind() == "fpga"                                   ? 5
                       : device.platform_name() == "Oclgrind"                    ? 4
                       : device.platform_name() == "Portable Computing Language" ? 3
                                                                                 : 2;
  const kb::buffer<cl_int> out(4);
  chosen::report(kb::launch(1), out);
  CHECK(out.read() == Ints{first, 1, 7, 0});
  chosen::report(kb::launch(1).options("-DFIRST=8 -DGONE"), out);
  CHECK(out.read() == Ints{8, 1, 7, 1});
}

TEST_CASE("a vendor's flag reaches only its driver") {
  const kb::device device = kb::default_device();
  const auto program =
      kb::get_program_with(chosen::report, "-cl-nv-verbose -cl-arm-non-uniform-work-group-size");
  std::string flags(256, '\0');
  REQUIRE(clGetProgramBuildInfo(program.handle(), device.handle(), CL_PROGRAM_BUILD_OPTIONS,
                                flags.size(), flags.data(), nullptr) == CL_SUCCESS);
  INFO(flags);
  const auto has = [&](const char *flag) { return flags.find(flag) != flags.npos; };
  const bool is_nvidia = device.platform_name() == "NVIDIA CUDA";
  CHECK(has("-cl-mad-enable"));
  CHECK(has("-cl-nv-maxrregcount=32") == is_nvidia);
  CHECK(has("-cl-nv-verbose") == is_nvidia);
  CHECK(has("-O3") == (device.platform_name() == "Oclgrind"));

  CHECK(suits_driver("-cl-nv-verbose", "NVIDIA CUDA", "gpu"));
  CHECK(suits_driver("-cl-intel-256-GRF-per-thread", "Intel(R) OpenCL Graphics", "gpu"));
  CHECK_FALSE(suits_driver("-cl-intel-256-GRF-per-thread", "Intel(R) OpenCL", "cpu"));
  CHECK(suits_driver("-O3", "AMD Accelerated Parallel Processing", "gpu"));
}

TEST_CASE("options may change the vector width of a buffer") {
  const auto [type, width] =
      GENERATE(table<std::string, std::size_t>({{"float", 1}, {"float2", 2}, {"float16", 16}}));
  std::vector<float> values(32), expected(32);
  std::iota(values.begin(), values.end(), 0.0f);
  std::ranges::transform(values, expected.begin(), [](float value) { return 2 * value + 1; });
  const kb::buffer<float> in(values), out(values.size());
  const auto options = kb::options().define("IN", type).define("OUT", type).define("WIDE", 1);
  widths::scale(kb::launch(values.size() / width).options(options), in, out, 2.0f, 1, {0, 1});
  CHECK(out.read() == expected);

  const auto lanes = kb::buffer<cl_int>::filled(4, 0);
  widths::count_lanes(kb::launch(1).options(options), lanes);
  CHECK(lanes.read() == Ints(4, 4));
  CHECK_NOTHROW(kb::create_kernel_with(widths::clear, options));
}

TEST_CASE("options may change nothing else of a parameter's type") {
  // Each goes with a change that is allowed.
  const std::string change =
      GENERATE("-DIN=int4", "-DIN=float3", "-DIN=Pair", "-DFACTOR=int", "-DFACTOR=float4",
               "-DSCRATCH=float4", "-DSPACE=constant", "'-DMORE=, int more'");
  INFO(change);
  const kb::options options("-DOUT=float4 " + change);
  CHECK_THAT(refusal(CL_INVALID_KERNEL_DEFINITION,
                     [&] { kb::create_kernel_with(widths::scale, options); }),
             contains("disagree on the parameters of kernel 'scale'"));
}

} // namespace
} // namespace kernelbind::test
