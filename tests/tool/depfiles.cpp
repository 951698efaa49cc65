// Depfiles, as each build tool reads them.
#include "tool/workspace.hpp"

namespace kernelbind::test {
namespace {

const Words awkward_folders{"plain", "a b",  "n=4",  "$(x)", "#1",   "50%",  "c:d",
                            "é",     "it's", "a&b",  "a*",   "a?",   "[ab]", "a;b",
                            "a|b",   "~",    "<a>^", "a\tb", "{a}!`"};

/// `k.cl` includes a header from each of those folders.
void write_sources(const Workspace &here, const std::string &root) {
  std::string source;
  for (const std::string &folder : awkward_folders) {
    here.write(root + folder + "/h.h", "\n");
    source += "#include \"" + folder + "/h.h\"\n";
  }
  here.write(root + "k.cl", source + saxpy);
}

/// A second build has nothing to do, until a header is changed or deleted.
void check_rebuilds(const Workspace &here, const std::string &root, const Words &build) {
  namespace fs = std::filesystem;
  const auto generates = [&] {
    const Outcome outcome = run(build, here.path());
    INFO(outcome.out << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out.find("GENERATING") != std::string::npos;
  };
  REQUIRE(generates());
  REQUIRE_FALSE(generates());
  for (const std::string folder : {"a b", "n=4", "[ab]"}) {
    CAPTURE(folder);
    const fs::path header = here / (root + folder + "/h.h");
    const fs::file_time_type time = fs::last_write_time(header);
    fs::last_write_time(header, fs::file_time_type::clock::now());
    CHECK(generates());
    fs::last_write_time(header, time);
  }
  CHECK_FALSE(generates());
  here.write(root + "k.cl", saxpy);
  fs::last_write_time(here / (root + "k.cl"), fs::file_time_type::clock::now());
  fs::remove(here / (root + "n=4/h.h"));
  CHECK(generates());
}

} // namespace

TEST_CASE("Make reads the depfile, whatever the inputs are called") {
  const Workspace here;
  write_sources(here, "");
  here.write("Makefile", "out/k.kb.c: ; @echo GENERATING; '" GENERATOR
                         "' k.cl -o out --depfile out/k.d && touch $@\n-include out/k.d\n");
  check_rebuilds(here, "", {"make"});
}

TEST_CASE("Ninja reads the depfile, whatever the inputs are called") {
  const Workspace here;
  write_sources(here, "");
  here.write("build.ninja",
             "rule wrap\n  command = '" GENERATOR "' k.cl --depfile k.d && touch $out\n"
             "  depfile = k.d\n  description = GENERATING\n"
             "build k.kb.c k.kb.h k.kb.hpp: wrap\n");
  check_rebuilds(here, "", {"ninja"});
}

TEST_CASE("CMake reads the depfile, whatever the inputs and the project's folder are called") {
  const std::string generator = GENERATE("Ninja", "Unix Makefiles");
  const std::string root = GENERATE("project/", "n=4 50%/");
  CAPTURE(generator, root);
  const Workspace here;
  write_sources(here, root);
  here.write(root + "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.21)
project(p NONE)
set(out "${CMAKE_BINARY_DIR}/out")
add_custom_command(OUTPUT "${out}/k.kb.c" BYPRODUCTS "${out}/k.kb.h" "${out}/k.kb.hpp"
  COMMAND ")" GENERATOR R"(" "${CMAKE_SOURCE_DIR}/k.cl" -o "${out}" --depfile "${out}/k.d"
  COMMAND touch "${out}/k.kb.c"
  DEPFILE "${out}/k.d" COMMENT GENERATING VERBATIM)
add_custom_target(wrappers ALL DEPENDS "${out}/k.kb.c")
)");
  REQUIRE(run({"cmake", "-S", root, "-B", root + "build", "-G", generator}, here.path()).status ==
          0);
  check_rebuilds(here, root, {"cmake", "--build", root + "build"});
}

TEST_CASE("an output that no depfile can name is refused") {
  const Workspace here;
  here.write("a.cl", saxpy);
  const Outcome outcome = here.kernelbind({"a.cl", "-o", "a\nall: b", "--depfile", "a.d"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, contains("a depfile cannot name"));
}

} // namespace kernelbind::test
