#include "workspace.hpp"

using namespace kernelbind::test;

namespace {

/// Three files of one program, each saved in another way.
struct Parts : Workspace {
  Parts() {
    write("k/common.cl",
          "\xef\xbb\xbf#ifndef T\r\n#define T float\r\n#endif\r\ntypedef T real; // end");
    write("k/sub/first.cl",
          "// C++\nR\"(\n#include \"twice.h\"\nkernel void first(real a) {}\n)\"\n");
    write("k/sub/twice.h", "real twice(real x) { return 2 * x; }\n#define LAST \\");
    write("last.cl", "kernel void last(global real *y) { *y = twice(*y); }");
  }
  const Words files{"--concatenate", "k/common.cl", "k/sub/first.cl", "last.cl"};
};

} // namespace

TEST_CASE("concatenated files are one program for each variant") {
  const Parts parts;
  const Words variants{"--variant", "f:T=float", "--variant", "i:T=int"};
  const Outcome shown = parts.kernelbind(Words{"inspect"} + parts.files + variants);
  CHECK(shown.err.empty());
  for (const char *place : {"(sub/first.cl:4, variant f)", "(last.cl:1, variant i)"})
    CHECK_THAT(shown.out, contains(place));

  parts.generate(parts.files + variants + Words{"--module", "m", "--depfile", "m.d"});
  parts.expect_clean(gcc_c, {"m.kb.c"});
  for (const char *file : {"k/common.cl", "k/sub/first.cl", "k/sub/twice.h", "last.cl"})
    CHECK_THAT(parts.read("m.d"), contains(file));

  const std::string relative = parts.read("m.kb.c");
  parts.generate(Words{"--concatenate", parts.path() / "k/common.cl", "./k/sub/first.cl",
                       parts.path() / "last.cl", "--module", "m"} +
                 variants);
  CHECK(parts.read("m.kb.c") == relative);
}

TEST_CASE("concatenated files of one name are told apart") {
  const Workspace folder;
  for (const std::string name : {"a", "b", "c"})
    folder.write(name + "/k.cl", "kernel void " + name + "(void) {}\n");
  const Outcome shown =
      folder.kernelbind({"inspect", "--concatenate", "a/k.cl", "b/k.cl", "c/k.cl"});
  for (const char *place : {"a  (k.cl:1)", "b  (b/k.cl:1)", "c  (c/k.cl:1)"})
    CHECK_THAT(shown.out, contains(place));
}

TEST_CASE("a fault in concatenated files is cited where it is") {
  const Parts parts;
  const auto errors = [&](const Words &words, int status = 1) {
    const Outcome outcome = parts.kernelbind(words);
    CHECK(outcome.status == status);
    return outcome.err;
  };
  const Words joined{"--module", "m", "--concatenate"};
  CHECK_THAT(errors(parts.files, 2), contains("--concatenate needs --module"));
  CHECK_THAT(errors(joined + Words{"k/sub/first.cl", "k/common.cl"}),
             contains("k/sub/first.cl:4:19: error: unknown type name 'real'"));
  CHECK_THAT(errors(joined + Words{"absent.cl", "last.cl"}), contains("cannot read 'absent.cl'"));
  parts.write("open.cl", "\n#if 1\n");
  CHECK_THAT(errors(joined + Words{"open.cl", "k/common.cl"}), contains("open.cl:2:2: error"));
  parts.write("a\"b.cl", "");
  CHECK_THAT(errors(joined + Words{"a\"b.cl", "k/common.cl"}), contains("quotation mark"));
}

TEST_CASE("a binary of concatenated files belongs to their module") {
  const Parts parts;
  parts.generate(Words{"compile", "--target", "spirv", "-o", "m.kbin"} + parts.files);
  const Words module = parts.files + Words{"--module", "m", "--binary", "m.kbin"};
  parts.generate(module);
  parts.write("k/sub/twice.h", "real twice(real x) { return 3 * x; }\n");
  CHECK_THAT(parts.kernelbind(module).err, contains("stale"));
}
