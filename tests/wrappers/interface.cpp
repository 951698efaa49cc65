// Run-time options may tune a kernel, but never put it out of step with its wrapper.
#include "support/platform.hpp"
#include "tunable.kb.hpp"

namespace kernelbind::test {
namespace {

std::vector<cl_uint> constants(const std::string &options) {
  kb::set_options(tunable::module(), options);
  const kb::buffer<cl_uint> out(2);
  tunable::constants(kb::launch(1), out);
  return out.read();
}

/// The kernels that refuse to launch. Each of them says so by name, and has not run.
std::string refusals() {
  std::string refused;
  const auto attempt = [&](const std::string &name, const auto &kernel, const auto &...arguments) {
    const auto out = kb::buffer<int>::of({0});
    try {
      kernel(kb::launch(1), arguments..., out);
      CHECK(out.read()[0] == 1);
    } catch (const kb::error &error) {
      CHECK_THAT(error.what(), contains("'" + name + "'"));
      CHECK(out.read()[0] == 0);
      refused += name;
    }
  };
  attempt("by_value", tunable::by_value, 1.0);
  attempt("by_pointer", tunable::by_pointer, kb::buffer<int>(1));
  attempt("by_struct", tunable::by_struct, kb::buffer<tunable::Settings>(1));
  attempt("optional", tunable::optional);
  return refused;
}

} // namespace

TEST_CASE("flags from generation apply again, and run-time options override them") {
  CHECK(constants("") == std::vector<cl_uint>{4, 7});
  CHECK(constants("-DTILE=32 -D WITH_EXTRA") == std::vector<cl_uint>{32, 42});
}

TEST_CASE("an option that changes an interface stops the kernels that it touches") {
  const auto [options, refused] = GENERATE(table<std::string, std::string>({
      {"", ""},
      {"-DREAL=float", "by_value"},
      {"-DREAL=long", "by_value"},
      {"-DSOURCE=image2d_t", "by_pointer"},
      {"-DMEMBER=float", "by_struct"},
      {"-DIN_PADDING", "by_struct"},
      {"-DFIRST_MODE=1", "by_struct"},
      {"-DWITHOUT_OPTIONAL", "optional"},
  }));
  CAPTURE(options);
  kb::set_options(tunable::module(), options);
  CHECK(refusals() == refused);
}

TEST_CASE("a driver's message cites the user's file and line") {
  CHECK_THROWS_WITH(constants("-DBROKEN"), contains("tunable.cl:41"));
}

} // namespace kernelbind::test
