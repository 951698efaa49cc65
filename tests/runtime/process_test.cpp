#include "fixture.hpp"

#include "support/process.hpp"

using namespace kernelbind::test;

namespace {

/// Read before the first OpenCL call, as some loaders cut the list short in the environment itself.
const std::optional<std::string> drivers = []() -> std::optional<std::string> {
  const char *list = std::getenv("OCL_ICD_FILENAMES");
  return list ? std::optional(list) : std::nullopt;
}();

/// `setting` is NAME=VALUE.
Outcome run_with(const char *program, const char *argument, const std::string &setting) {
  const std::string name = setting.substr(0, setting.find('='));
  const Variable whole_list("OCL_ICD_FILENAMES", drivers ? drivers->c_str() : nullptr);
  const Variable variable(name.c_str(), &setting[name.size() + 1]);
  return run({(programs() / program).string(), argument});
}

Outcome scenario(const char *name, const std::string &setting = "KERNELBIND_DEBUG=0") {
  return run_with("runtime_scenario", name, setting);
}

class Plugin {
public:
  explicit Plugin(int answer)
      : name_("runtime_plugin_" + std::to_string(answer)), handle_(load_plugin(name_)) {
    REQUIRE(handle_);
  }
  Plugin(const Plugin &) = delete;
  ~Plugin() {
    unload_plugin(handle_);
    CHECK(!is_plugin_loaded(name_));
  }

  template <class... Arguments>
  cl_int call(const char *name, Arguments... arguments) const {
    return reinterpret_cast<cl_int (*)(Arguments...)>(find_in_plugin(handle_, name))(arguments...);
  }

private:
  std::string name_;
  void *handle_;
};

} // namespace

TEST_CASE("a library can be unloaded with work in flight, and another take its place") {
  const Memory out = buffer({0});
  for (const int answer : {41, 42, 41}) {
    REQUIRE_OK(Plugin(answer).call<cl_mem>("plugin_run", out));
    CHECK(read(out) == Ints{answer});
  }
  REQUIRE_OK(Plugin(42).call("plugin_start_build"));
  REQUIRE_OK(Plugin(42).call<cl_mem>("plugin_run", out));
  CHECK(read(out) == Ints{42});
}

TEST_CASE("exit is safe") {
  const auto check = [](const char *name, const char *output) {
    const Outcome outcome = scenario(name);
    INFO(name << ": " << outcome.err);
    CHECK(outcome.status == 0);
    CHECK(outcome.out == output);
  };
  check("in-flight", "");
  check("building", "");
  check("from-thread", "1\n");
  if (available(platform() != "oclgrind", "a driver that can be called during exit"))
    check("destructor", "1\n3\n");
  if (is_windows)
    check("exit-process", "1\n");
}

TEST_CASE("a forked child works, or is told that its driver cannot go on") {
  SKIP_UNLESS(!is_windows, "fork");
  SKIP_UNLESS(platform() != "default" && !is_board(), "a driver whose ways after a fork are known");
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
  SKIP_UNLESS(false, "a build without sanitizers, whose own threads and checks a fork upsets");
#endif
  const auto child = [](const char *point, const char *variable = "KERNELBIND_DEBUG=0") {
    const Outcome outcome = run_with("runtime_forks", point, variable);
    INFO(point << ": " << outcome.err);
    CHECK(outcome.status == 0);
    return outcome.out;
  };
  const std::string works = "launch: done\nread: done\nfinish: done\nbuild: done\n"
                            "free: done\nrelease: done\n42\n";
  const std::string refused = "launch: refused\nread: refused\nfinish: refused\nbuild: refused\n"
                              "free: done\nrelease: done\n0\n";
  const bool is_pocl = platform().starts_with("pocl");
  const bool is_lost = is_pocl || platform() == "intel-fpga";
  CHECK(child("unused") == works);
  CHECK(child("listed") == (is_pocl ? refused : works));
  CHECK(child("launched") == (is_lost ? refused : works));
  if (is_lost)
    CHECK(child("pending") == "wait: refused\n");
  if (is_pocl) {
    CHECK(child("own-context") == refused);
    CHECK(child("launched", "POCL_DEVICES=basic") == works);
    CHECK(child("building", "POCL_DEVICES=basic") == "the build goes on\n");
  }
}

TEST_CASE("a missing platform or device is explained") {
  const Outcome unmatched = scenario("in-flight", "KERNELBIND_DEVICE=abacus");
  CHECK(unmatched.status == 1);
  CHECK_THAT(unmatched.err, contains("KERNELBIND_DEVICE") && contains("The devices are"));

  SKIP_UNLESS(platform() != "default" && !is_windows, "a loader that heeds OCL_ICD_VENDORS");
  const ScratchFolder empty;
  const Outcome bare = scenario("in-flight", "OCL_ICD_VENDORS=" + empty.path().string() + "/");
  CHECK(bare.status == 1);
  CHECK_THAT(bare.err, contains("no OpenCL platform") && contains("apt install pocl-opencl-icd"));
}
