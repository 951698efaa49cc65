// The embedded source must behave as the files do, under any options, with no file at hand.
#include "include_trees.hpp"

using namespace kernelbind;
using namespace kernelbind::test;

namespace {

Snippet embedded(const Snippet &original, Strings flags = {}) {
  return Snippet(original.program().source, std::move(flags));
}

} // namespace

TEST_CASE("the driver sees the user's files and lines") {
  const auto files = Snippet("#ifdef ON\n#include \"sub/long.h\"\n" + probe("a") + "#else\n" +
                             probe("b") + "#endif\n" + probe("c"))
                         .with("sub/long.h", "#include \"i.h\"\n" + probe("h"))
                         .with("sub/i.h", probe("i"));
  CHECK(probed_lines(embedded(files).program()) == Strings{"b:5", "c:7"});
  const ir::Program on = embedded(files, {"-DON"}).program();
  CHECK(probed_lines(on) == Strings{"i:1", "h:2", "a:3", "c:7"});
  CHECK(on.kernels[0].required_group_size.value()[1] == std::string("sub/i.h").size());
  CHECK(on.kernels[2].required_group_size.value()[1] == std::string("k.cl").size());
  CHECK(files.program().dependencies == Strings{"k.cl", "sub/long.h", "sub/i.h"});
}

TEST_CASE("the user's own #line holds across an include") {
  const auto files =
      Snippet("#line 50 \"made.in\"\n#include \"h.h\"\n" + probe("k")).with("h.h", "\n");
  CHECK(embedded(files).kernel().required_group_size == ir::Extent{51, 7, 1});
}

TEST_CASE("what follows code on a line decides whether the next is a directive") {
  const auto includes = [](const std::string &line, const std::string &rest) {
    const auto files =
        Snippet("#ifdef ON\n" + line + "\n#include \"h.h\"\n" + rest + "\n#endif\n" + probe("k"))
            .with("h.h", "int from_header;\n");
    return files.program().source.find("from_header") != std::string::npos;
  };
  CHECK(includes("int a, b;", ""));
  CHECK(includes("int a, b; \"/*\"", "*/"));
  CHECK(includes("int a, b; '/*'", "*/"));
  CHECK_FALSE(includes("int a, b; /*", "*/"));
  CHECK_FALSE(includes("int a, b; \\", ""));
  CHECK_FALSE(includes("int a, b; ?\?/", ""));
}

TEST_CASE("random trees of includes act the same once embedded") {
  std::mt19937 random(GENERATE(range(0U, 25U)));
  Snippet files(probe_macros + random_text(random, 0));
  for (unsigned file = 1; file <= 4; ++file)
    files.with(std::to_string(file) + ".h", random_header(random, file));
  Snippet flat = embedded(files);
  for (const Strings &flags : {Strings{}, Strings{"-DA"}, Strings{"-DB", "-DC"}}) {
    flat.request.flags = files.request.flags = flags;
    CHECK(probed_lines(flat.program()) == probed_lines(files.program()));
  }
}

TEST_CASE("guarded headers may include each other") {
  const bool once = GENERATE(false, true);
  const auto header = [&](const std::string &self, const std::string &other) {
    const std::string body = "#include \"" + other + ".h\"\nkernel void " + self + "(void) {}\n";
    return once ? "#pragma once\n" + body
                : "#ifndef H" + self + "\n#define H" + self + '\n' + body + "#endif\n";
  };
  const auto files =
      Snippet("#ifdef B\n#include \"b.h\"\n#endif\n#include \"a.h\"\n#include \"./a.h\"\n")
          .with("a.h", header("a", "b"))
          .with("b.h", header("b", "a"));
  CHECK(kernel_names(embedded(files).program()) == Strings{"b", "a"});
  CHECK(kernel_names(embedded(files, {"-DB"}).program()) == Strings{"a", "b"});
}

TEST_CASE("a file that cannot be embedded fails only in the branch that includes it") {
  const std::string name = GENERATE("\"absent.h\"", "\"open.h\"", "COMPUTED");
  const auto files = Snippet("#ifdef ON\n#include " + name + "\n#endif\nkernel void k(void) {}")
                         .with("open.h", "#if 1\n/*");
  CHECK(kernel_names(embedded(files).program()) == Strings{"k"});
  CHECK_THAT(embedded(files, {"-DON"}).errors(), contains(name.substr(1, name.size() - 2)));
}

TEST_CASE("macros that choose a file are fixed") {
  const auto files = Snippet("#if OTHER\n#endif\n#define TEXT(x) #x\n#define HEADER(x) "
                             "TEXT(x.h)\n#include HEADER(KIND)\n",
                             {"-DKIND=one", "-DOTHER"})
                         .with("one.h", "kernel void one(void) {}");
  CHECK(files.program().fixed_macros == Strings{"HEADER", "KIND", "TEXT"});
  CHECK(kernel_names(embedded(files).program()) == Strings{"one"});

  const auto indirect =
      Snippet("#ifdef TWO\n#define F \"two.h\"\n#else\n#define F \"one.h\"\n#endif\n#include F\n")
          .with("one.h", "");
  CHECK_THAT(embedded(indirect, {"-DTWO"}).errors(), contains("F chose an included file"));
}

TEST_CASE("__has_include is answered at generation") {
  const auto files =
      Snippet("#if __has_include(\"h.h\") && !defined OFF\nkernel void a(void) {}\n#endif\n"
              "#if __has_include(<absent.h>)\nkernel void b(void) {}\n#endif\n"
              "#define HAS(f) __has_include(f)\n#if HAS(\"h.h\")\nkernel void c(void) {}\n#endif\n"
              "#define F \"h.h\"\n#if __has_include(F)\nkernel void d(void) {}\n#endif\n")
          .with("h.h", "");
  CHECK(kernel_names(embedded(files).program()) == Strings{"a", "c", "d"});
  CHECK(kernel_names(embedded(files, {"-DOFF"}).program()) == Strings{"c", "d"});
  CHECK(files.program().fixed_macros == Strings{"F", "HAS"});
}

TEST_CASE("-include and -I") {
  const auto files = Snippet("#include <lib.h>\nkernel void k(A a, B b, C c) {}",
                             {"-include", "first.h", "-Iinc", "-include", "second.h"})
                         .with("first.h", "typedef int A;")
                         .with("inc/second.h", "typedef A B;")
                         .with("inc/lib.h", "typedef B C;");
  CHECK(embedded(files).kernel().parameters.size() == 3);
  CHECK(files.program().options.empty());
  CHECK(files.program().dependencies.size() == 4);
  CHECK_THAT(Snippet("", {"-include", "absent.h"}).errors(), contains("'absent.h' file not found"));
}

TEST_CASE("-U removes a macro of the device at run time too") {
  const Snippet files("#ifndef cl_khr_fp16\nkernel void k(void) {}\n#endif", {"-Ucl_khr_fp16"});
  CHECK(kernel_names(files.program()) == Strings{"k"});
  CHECK(kernel_names(embedded(files).program()) == Strings{"k"});
}
