// Runs each case of accesses.cl with a good index and with a bad one.
#include "accesses.kb.hpp"
#include "support/platform.hpp"

#include <kernelbind/kernelbind.hpp>

#include <numeric>
#include <regex>
#include <sstream>

namespace {

struct Case {
  int line, good, bad;
  std::string report;
};

std::vector<Case> read_cases() {
  std::string source;
  for (const char *const *piece = accesses_module()->programs[0].source; *piece; ++piece)
    source += *piece;
  std::istringstream lines(source.substr(source.find("// Each comment")));
  const std::regex comment(R"(// good (-?\d+), bad (-?\d+): (.*))");
  std::vector<Case> cases;
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number)
    if (std::smatch parts; std::regex_search(line, parts, comment))
      cases.push_back({number, std::stoi(parts[1]), std::stoi(parts[2]), parts[3]});
  return cases;
}

std::vector<cl_int> counting_from(cl_int first, std::size_t count) {
  std::vector<cl_int> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// `out` is a sub-buffer, so that a write before or after it shows.
struct Memory {
  static constexpr std::size_t margin = 1024, length = 16;
  const std::vector<cl_int> initial = counting_from(0, 2 * margin);
  kb::buffer<cl_int> whole{initial}, in{counting_from(100, length)};
  kb::buffer<cl_int> out = whole.sub_buffer(margin, length);

  void run_checked(cl_int which, cl_int i) const {
    accesses::access(kb::launch(1).unchecked().blocking(), which, i, out, in, in, 8);
  }

  /// A raw handle is of the kernel as it was written.
  void run_plain(cl_int which, cl_int i) const {
    const auto kernel = kb::create_kernel(accesses::access);
    const cl_mem buffers[] = {out.handle(), in.handle(), in.handle()};
    const std::size_t one = 1;
    clSetKernelArg(kernel.handle(), 0, sizeof which, &which);
    clSetKernelArg(kernel.handle(), 1, sizeof i, &i);
    for (cl_uint index = 0; index < 3; ++index)
      clSetKernelArg(kernel.handle(), 2 + index, sizeof(cl_mem), &buffers[index]);
    clSetKernelArg(kernel.handle(), 5, 8 * sizeof(cl_int), nullptr);
    REQUIRE(clEnqueueNDRangeKernel(kb_default_queue(), kernel.handle(), 1, nullptr, &one, nullptr,
                                   0, nullptr, nullptr) == CL_SUCCESS);
  }
};

} // namespace

TEST_CASE("each kind of access is made if it is good, and reported if it is bad") {
  const std::vector<Case> cases = read_cases();
  REQUIRE(cases.size() == 47);
  for (cl_int which = 0; const Case &each : cases) {
    INFO("accesses.cl:" << each.line);
    const Memory plain, good, bad;
    plain.run_plain(which, each.good);
    CHECK_NOTHROW(good.run_checked(which, each.good));
    CHECK(good.out.read() == plain.out.read());

    CHECK_THROWS_WITH(bad.run_checked(which, each.bad),
                      "kernel 'access' (accesses.cl:" + std::to_string(each.line) + ") would " +
                          each.report +
                          "; the range is 1, and the work-item is 0 (CL_INVALID_BUFFER_SIZE)");
    std::vector<cl_int> after = bad.whole.read();
    std::copy_n(&bad.initial[Memory::margin], Memory::length, &after[Memory::margin]);
    CHECK((after == bad.initial));
    ++which;
  }
}
