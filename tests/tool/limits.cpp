// Limits on time and memory, and what a run that is killed leaves behind.
#include "support/temporary_files.hpp"
#include "tool/workspace.hpp"

#include <csignal>

namespace kernelbind::test {
namespace {

/// The generator, run by a shell that has first run `setup`.
Outcome generate_after(const Workspace &here, const std::string &setup, const Words &arguments) {
  return run(Words{"bash", "-c", "ulimit -c 0; " + setup + R"(; exec "$0" "$@")", GENERATOR} +
                 arguments,
             here.path());
}

Words temporary_names(const Workspace &here) {
  Words names = here.listing();
  std::erase_if(names,
                [](const std::string &name) { return name.find(".kernelbind-") == name.npos; });
  return names;
}

} // namespace

TEST_CASE("work past a limit ends with a message that names both") {
  const auto [kind, message] = GENERATE(table<std::string, std::string>(
      {{"time", "a.cl: error: parsing takes more than the limit of 1 seconds\n"},
       {"threads", "a.cl: error: generating takes more than the limit of 1 seconds\n"},
       {"memory", "a.cl: error: parsing needs more than the limit of 64 MiB\n"},
       {"stack", "a.cl: error: parsing needs more than the limit of 4 MiB of stack\n"}}));
  const Outcome outcome = run({LIMITED_WORK, kind});
  CHECK(outcome.status == 1);
  CHECK(outcome.err == message);
}

TEST_CASE("waiting and earlier work do not count, and abandoned work is not unwound") {
  const Outcome outcome = run({LIMITED_WORK, "share", "abandon", "wait", "share"});
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "done with 200 MiB\n");
}

TEST_CASE("a crash is not taken for a limit") {
  CHECK(run({"sh", "-c", "ulimit -c 0; exec \"$0\" crash", LIMITED_WORK}).status == 128 + SIGSEGV);
}

TEST_CASE("under a cap on memory a crash gets a message, and other ends stay as they are") {
  const auto capped = [](const std::string &kind) {
    return run({"sh", "-c", "ulimit -c 0; ulimit -v 2048000; exec \"$0\" " + kind, LIMITED_WORK});
  };
  const Outcome crash = capped("crash");
  CHECK(crash.status == 1);
  CHECK_THAT(crash.err, contains("signal 11") && contains("under the cap of 2000 MiB"));
  CHECK(capped("terminate").status == 128 + SIGTERM);
  CHECK_THAT(capped("memory").err, contains("more than the limit of 64 MiB"));
  CHECK(capped("nothing").out == "done with 200 MiB\n");
}

TEST_CASE("the time limit holds where Clang reads no token") {
  const Workspace here;
  // Each of the thousands of instantiations comes after the last token, and is slow.
  here.write("slow.clcpp", R"(
constexpr int count(int n) { for (int i = 0; i < 200000; ++i) n ^= i; return n; }
template <int N> void f() {
  static_assert(count(N) >= 0);
  if constexpr (N < 8192) { f<2 * N>(); f<2 * N + 1>(); }
}
kernel void k() { f<1>(); })");
  const Outcome outcome = generate_after(here, "ulimit -t 30", {"slow.clcpp"});
  CHECK(outcome.status == 1);
  CHECK(outcome.err == "slow.clcpp: error: parsing takes more than the limit of 10 seconds\n");
}

TEST_CASE("a file that is stopped at a limit does not keep the others from being read") {
  const Workspace here;
  Words files;
  for (int i = 0; i < 12; ++i)
    here.write(files.emplace_back("f" + std::to_string(i) + ".cl"),
               "int x = " + std::string(300, '('));
  const Outcome outcome = here.kernelbind(files);
  CHECK(outcome.status == 1);
  for (const std::string &file : files)
    CHECK_THAT(outcome.err, contains(file + ":1:265: error: brackets are nested deeper"));
}

TEST_CASE("under any cap on memory the command works or says so") {
  const Workspace here;
  here.write("a.cl", saxpy);
  here.write("b.cl", saxpy);
  int refusals = 0;
  for (int mebibytes = 60; mebibytes < 600; mebibytes += 13) {
    const Outcome outcome =
        generate_after(here, "ulimit -v " + std::to_string(mebibytes * 1024), {"a.cl", "b.cl"});
    INFO(mebibytes << " MiB: " << outcome.err);
    const bool is_loaded =
        outcome.status != 127 && run({"bash", "-c",
                                      "ulimit -c 0 -v " + std::to_string(mebibytes * 1024) +
                                          "; LD_TRACE_LOADED_OBJECTS=1 \"$0\"",
                                      GENERATOR})
                                         .status == 0;
    if (outcome.status == 0 || !is_loaded)
      continue;
    ++refusals;
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err,
               contains("out of memory under the cap of " + std::to_string(mebibytes) + " MiB"));
  }
  CHECK(refusals > 0);
  CHECK(generate_after(here, "ulimit -v 2000000", {"a.cl", "b.cl"}).status == 0);
}

TEST_CASE("the next run removes what a killed one left, and nothing of a live one") {
  const Workspace here;
  std::string source;
  for (int i = 0; i < 100; ++i)
    source += "kernel void k" + std::to_string(i) + "(global int *p) {}\n";
  here.write("a.cl", source);
  here.write(".kernelbind-notes", "mine");
  support::TemporaryFiles live(here.path());
  here.write(live.new_path().filename(), "in use");
  const Words before = temporary_names(here);

  // The second time, no output needs to be written.
  for (const char *flag : {"-DFIRST", "-DSECOND"}) {
    REQUIRE(generate_after(here, "ulimit -f 2", {"a.cl", flag}).status == 128 + SIGXFSZ);
    REQUIRE(temporary_names(here) != before);
    here.generate({"a.cl"});
    CHECK(temporary_names(here) == before);
  }
}

TEST_CASE("an outside compiler's folder is removed by the next run too") {
  const Workspace here;
  here.write("a.cl", saxpy);
  here.write("fatal", "#!/bin/sh\nkill -9 $PPID\n");
  std::filesystem::permissions(here / "fatal", std::filesystem::perms::owner_all);
  const std::string setup = "mkdir -p tmp; export TMPDIR=$PWD/tmp";
  const Words command{"a.cl", "--target", "spirv", "--tool"};
  REQUIRE(generate_after(here, setup, command + Words{"spirv-clang=./fatal"}).status ==
          128 + SIGKILL);
  REQUIRE_FALSE(std::filesystem::is_empty(here / "tmp"));
  CHECK(generate_after(here, setup, command + Words{"spirv-clang=false"}).status == 1);
  CHECK(std::filesystem::is_empty(here / "tmp"));
}

} // namespace kernelbind::test
