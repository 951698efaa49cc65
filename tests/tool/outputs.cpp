#include "tool/workspace.hpp"

namespace kernelbind::test {
namespace {

namespace fs = std::filesystem;

/// Moves the times of all files into the past, so that a later write shows.
fs::file_time_type age(const Workspace &here) {
  const auto past = std::chrono::floor<std::chrono::seconds>(fs::file_time_type::clock::now() -
                                                             std::chrono::hours(1));
  for (const std::string &name : here.listing())
    fs::last_write_time(here / name, past);
  return past;
}

} // namespace

TEST_CASE("each file is a module, and only what changed is written") {
  const Workspace here;
  here.write("my-blas.v2.cl", saxpy);
  here.generate({"my-blas.v2.cl", "-o", "100%/out"});
  const std::string stem = "100%/out/my_blas_v2.kb";
  CHECK(here.listing() ==
        Words{"100%", "100%/out", stem + ".c", stem + ".h", stem + ".hpp", "my-blas.v2.cl"});

  const auto past = age(here);
  here.generate({"my-blas.v2.cl", "-o", "100%/out"});
  CHECK(fs::last_write_time(here / (stem + ".c")) == past);
  here.write("my-blas.v2.cl", saxpy + "int helper(void) { return 1; }\n");
  here.generate({"my-blas.v2.cl", "-o", "100%/out"});
  CHECK(fs::last_write_time(here / (stem + ".c")) != past);
  CHECK(fs::last_write_time(here / (stem + ".h")) == past);
  CHECK(fs::last_write_time(here / (stem + ".hpp")) == past);
}

TEST_CASE("--headers-only writes the same headers, and nothing else") {
  const Workspace here;
  here.write("m.cl", saxpy);
  here.generate({"m.cl", "--owner=app", "--headers-only", "--depfile=m.d", "--target=spirv",
                 "--binary=absent.kbin", "--no-embed"});
  CHECK(here.listing() == Words{"m.cl", "m.kb.h", "m.kb.hpp"});
  const auto past = age(here);
  here.generate({"m.cl", "--owner=app"});
  CHECK(fs::last_write_time(here / "m.kb.h") == past);
  CHECK(fs::last_write_time(here / "m.kb.hpp") == past);

  const std::string tables = here.read("m.kb.c");
  here.write("m.cl", saxpy + "int helper(void) { return 1; }\n");
  here.generate({"m.cl", "--owner=app", "--headers-only"});
  CHECK(here.read("m.kb.c") == tables);
  here.generate({"m.cl", "--owner=app", "--headers-only", "-DOTHER"});
  CHECK(!fs::exists(here / "m.kb.c"));

  here.write("m.kb.c", "// Mine.");
  here.generate({"m.cl", "--owner=app", "--headers-only"});
  CHECK(here.read("m.kb.c") == "// Mine.");
}

TEST_CASE("output does not depend on where the files are") {
  const Workspace first, second;
  for (const Workspace *here : {&first, &second}) {
    here->write("inc/p.h", "typedef struct { int a; } P;\n");
    here->write("src/a.cl", "#include <p.h>\n#include \"../inc/q.h\"\nkernel void k(P p) {}\n");
    here->write("inc/q.h", "kernel void q(void) {}\n");
    here->generate({*here / "src/a.cl", "-I", *here / "inc"});
  }
  for (const char *file : {"a.kb.c", "a.kb.h", "a.kb.hpp"})
    CHECK(first.read(file) == second.read(file));
}

TEST_CASE("bad input exits 1 and leaves every earlier output as it was") {
  const Workspace here;
  here.write("a.cl", saxpy);
  here.write("b.cl", saxpy);
  here.generate({"a.cl", "b.cl", "--depfile", "all.d"});
  const std::string before = here.read("a.kb.c");
  here.write("a.cl", "kernel void other(void) {}\n");

  std::string message;
  SECTION("a syntax error") {
    here.write("b.cl", "\nkernel void k(int x) { x = ; }\n");
    message = "b.cl:2:28: error: ";
  }
  SECTION("a missing file") {
    fs::remove(here / "b.cl");
    message = "b.cl";
  }
  SECTION("a user's file where an output goes") {
    here.write("b.kb.h", "int mine;\n");
    message = "'b.kb.h': kernelbind did not generate";
  }
  SECTION("a user's file where the depfile goes") {
    here.write("all.d", "all: mine\n");
    message = "'all.d': kernelbind did not generate";
  }
  SECTION("a folder where an output goes") {
    fs::remove(here / "b.kb.hpp");
    fs::create_directory(here / "b.kb.hpp");
    message = "'b.kb.hpp': it is a folder";
  }
  const Words files = here.listing();
  const Outcome outcome = here.kernelbind({"a.cl", "b.cl", "--depfile", "all.d"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, contains(message));
  CHECK(here.read("a.kb.c") == before);
  CHECK(here.listing() == files);
}

TEST_CASE("input that takes its memory in one step is refused too") {
  const Workspace here;
  here.write("a.cl", "enum { LAST = 1 << 28 }; constant char table[] = {[LAST] = 1};\n" + saxpy);
  const Outcome outcome = here.kernelbind({"a.cl"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, contains("a.cl: error: parsing needs more than the limit of"));
  CHECK(here.listing() == Words{"a.cl"});
}

TEST_CASE("a write that fails part of the way leaves nothing behind") {
  const Workspace here;
  here.write("a.cl", saxpy);
  here.write("file", "");
  const Outcome outcome = here.kernelbind({"a.cl", "--depfile", "file/a.d"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, contains("cannot write 'file/a.d'"));
  CHECK(here.listing() == Words{"a.cl", "file"});
}

TEST_CASE("two files with one stem need --module") {
  const Workspace here;
  here.write("a-b.cl", saxpy);
  here.write("sub/a_b.cl", "kernel void other(void) {}\n");
  const Outcome outcome = here.kernelbind({"a-b.cl", "sub/a_b.cl"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, contains("both be module 'a_b'"));
  here.generate({"a-b.cl", "sub/a_b.cl", "--module", "both"});
  CHECK_THAT(here.read("both.kb.h"), contains("both_saxpy(") && contains("both_other("));
}

} // namespace kernelbind::test
