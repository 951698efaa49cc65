#include "tool/workspace.hpp"

namespace kernelbind::test {
namespace {

/// All of a module's files, and a user's file that comes after the standard headers, compile.
void expect_modules_compile(const Workspace &here, const Words &modules, const std::string &c_use,
                            const std::string &cpp_use) {
  std::string c = "#include <assert.h>\n#include <complex.h>\n#include <errno.h>\n"
                  "#include <math.h>\n#include <stdbool.h>\n#include <stdio.h>\n"
                  "#include <stdlib.h>\n#include <unistd.h>\n";
  std::string cpp = "#include <cassert>\n#include <cerrno>\n#include <cmath>\n#include <cstdlib>\n";
  for (const std::string &module : modules) {
    c += "#include \"" + module + ".kb.c\"\n";
    cpp += "#include \"" + module + ".kb.hpp\"\n#include \"" + module + ".kb.c\"\n";
  }
  here.write("use.c", c + c_use + '\n');
  here.write("use.cpp", cpp + cpp_use + '\n');
  here.expect_clean(gcc_c, {"use.c"});
  here.expect_clean(clang_c, {"use.c"});
  here.expect_clean({GCC, "-xc", "-std=gnu2x"}, {"use.c"});
  here.expect_clean(gcc_cpp, {"use.cpp"});
  here.expect_clean(clang_cpp, {"use.cpp"});
}

} // namespace

TEST_CASE("golden files match and compile, for a 32-bit host too") {
  const std::filesystem::path golden = FIXTURES "/golden";
  const Workspace here;
  const Words modules{"basics", "types", "variants"};
  for (const std::string &module : modules) {
    const auto source = golden / (module + ".cl");
    std::istringstream text(read_file(source));
    Words arguments{source};
    std::string word;
    for (text >> word >> word; text.peek() != '\n' && text >> word;)
      arguments.push_back(word);
    here.generate(arguments);
    INFO("to accept the new output, run with KERNELBIND_UPDATE_GOLDEN=1");
    for (const char *suffix : {".kb.c", ".kb.h", ".kb.hpp"}) {
      if (std::getenv("KERNELBIND_UPDATE_GOLDEN"))
        std::filesystem::copy_file(here / (module + suffix), golden / (module + suffix),
                                   std::filesystem::copy_options::overwrite_existing);
      CHECK(here.read(module + suffix) == read_file(golden / (module + suffix)));
    }
  }
  expect_modules_compile(here, modules, "types_Particle p = {.tag = 1, .colour = types_GREEN};",
                         "static_assert(sizeof(gpu::types::Particle) == 80);");
  for (const char *target : {"--target=i686-linux-gnu", "--target=armv7-linux-gnueabi"})
    here.expect_clean(clang_c + Words{"-ffreestanding", "-idirafter", "/usr/include", target},
                      {"types.kb.c"});
}

TEST_CASE("any legal name gives code that compiles") {
  const Workspace here;
  here.write("random.cl", R"(
    typedef struct { int class, errno, new, I, size_t, cl_float; } this;
    enum module { EOF, stdin, kb };
    kernel void delete(this errno, enum module class, int class_, int kb_how, int cl_int,
                       global int *assert, int random_this, int a$b, int größe, int linux) {}
    kernel void delete_bind(int x) {}
    kernel void delete_args(int delete_args) {}
    kernel void module(int handle, int bind, int with, int module_args) {}
    kernel void assert(int kb, int _Reserved, int __x) {}
    kernel void r(int x) {}
    struct open { int count; float tail[]; };
    struct close { struct open open; };
    kernel void nested(global struct close *close) {}
  )");
  const Words files{"3 d.cl", "int.cl", "kb.cl", "std.cl", "é.cl", "cl.cl", "size.cl", "main.cl"};
  for (const std::string &file : files)
    here.write(file,
               "kernel void t(int x) {} kernel void mem(int x) {} kernel void wait(int x) {}");
  here.generate(files + Words{"random.cl"});
  here.write("v.cl", "typedef T variant; kernel void variant_(variant x) {}");
  here.generate({"v.cl", "--variant", "int:T=int", "--variant", "16:T=short"});
  expect_modules_compile(
      here, {"random", "_3_d", "int", "kb", "std", "_", "cl", "size", "main", "v"},
      "int f(random_this t) { return t.errno_ + t.new_ + _3_d_t(0, 1) + random_r_(0, 1); }",
      "int main() { random_::delete_(kb::launch(1), {}, random_::EOF_, 0, 0, 0, nullptr, 0, 0, 0,"
      "0); int_::t(kb::launch(1), 2); }");
}

TEST_CASE("users' text stays text, and arrives whole") {
  const Workspace here;
  const std::string comment = "// */ ?\?/\n// \"quote\\\" \\\n continued %s {0} \x01\x7f \xc3\xa9"
                              "1 ?\?) /* \xe2\x80\xae\n";
  const std::string file = "a*\n#error ?\?=\".cl";
  here.write(file, comment + "/// */ #error ?\?/ {x} /* \\ \n///\n" + saxpy + "// " +
                       std::string(250'000, 'x') + "\n");
  here.generate({file, "--module", "m", "-w", "-DTEXT=\"*/ \\\\\""});
  expect_modules_compile(here, {"m"}, "", "");

  here.write("print.c", "#include \"m.kb.c\"\n#include <stdio.h>\n"
                        "int main(void) {\n"
                        "  for (const char *const *p = m_module()->programs->source; *p; ++p)\n"
                        "    fputs(*p, stdout);\n}\n");
  REQUIRE(here.compile(gcc_c, {"print.c", "-o", "print", "-xnone", RUNTIME_LIBRARY}).status == 0);
  const std::string libraries = std::filesystem::path(RUNTIME_LIBRARY).parent_path();
  const std::string embedded = run({"env", "LD_LIBRARY_PATH=" + libraries, here / "print"}).out;
  CHECK(embedded.find(here.read(file)) != std::string::npos);
}

TEST_CASE("a kernel name that two files of a module define takes the file's name") {
  const Workspace here;
  here.write("a.cl",
             "typedef struct { int x; } S; kernel void init(S s) {} kernel void a(int x) {}");
  here.write("b.cl", "typedef struct { long x; } S; kernel void init(S s) {}");
  here.generate({"a.cl", "b.cl", "--module", "m"});
  here.write("use.c",
             "#include \"m.kb.h\"\nint m_init, m_S;\n"
             "int f(m_a_S a, m_b_S b) { return m_a_init(0, a) + m_b_init(0, b) + m_a(0, 1); }\n");
  here.expect_clean(gcc_c, {"use.c"});
}

TEST_CASE("a header shares its types with one from release 0.1, under the same symbols") {
  const Workspace here;
  const std::string release = FIXTURES "/../promises/golden/0.1";
  for (const char *module : {"one", "two"})
    here.generate({release + "/programs/world.cl", "-DSPEED=2", "--module", module});
  here.write("use.cpp", R"(
    #include "one.kb.hpp"
    #include "world.kb.hpp"
    #include "two.kb.hpp"
    void step(kb::launch how, kb::buffer<world::Body> bodies, one::Body leader, two::State) {
      two::advance(how, bodies, {}, leader);
    })");
  const Outcome outcome =
      here.compile(gcc_cpp, {"-I", release + "/generated", "-S", "-o-", "use.cpp"});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK(outcome.out.find("_Z4stepN2kb6launchENS_6bufferI16kb_Body_c1cb952aEES2_"
                         "N23kb_State_c642b541_scope17kb_State_c642b541E") != std::string::npos);
}

TEST_CASE("a header does not link with the tables of another interface") {
  const Workspace here;
  here.write("use.c", "#include \"old/a.kb.h\"\nint main(void) { return a_k(0, 1); }\n");
  here.write("a.cl", "kernel void k(int x) {}");
  here.generate({"a.cl", "-o", "old"});
  here.write("a.cl", "kernel void k(long x) {}");
  here.generate({"a.cl", "-o", "new"});
  CHECK(here.compile({GCC}, {"use.c", "old/a.kb.c", RUNTIME_LIBRARY}).status == 0);
  CHECK_THAT(here.compile({GCC}, {"use.c", "new/a.kb.c", RUNTIME_LIBRARY}).err,
             contains("undefined reference"));
}

} // namespace kernelbind::test
