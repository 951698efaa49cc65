// Advice fits the caller, and following it works.
#include "snippet.hpp"

using namespace kernelbind;
using namespace kernelbind::test;

namespace {

struct Advised {
  const char *source;
  const char *advice;
  Strings remedy;
};

std::string errors_for(frontend::Caller caller, const std::string &source) {
  Snippet snippet(source);
  snippet.request.caller = caller;
  return snippet.errors();
}

} // namespace

TEST_CASE("the flag that advice names mends the error") {
  const Advised cases[] = {
      {"kernel void k(global SCALAR *p) {}", "pass -D SCALAR=", {"-DSCALAR=int"}},
      {"kernel void k(int a\n MORE) {}", "pass -D MORE=", {"-DMORE=, int b"}},
      {"kernel void k(int a MORE(b)) {}", "pass -D MORE=", {"-DMORE(x)=, int x"}},
      {"kernel void k(int a, MORE) {}", "pass -D MORE=", {"-DMORE=int b"}},
      {"kernel void k(MORE int a) {}", "pass -D MORE=", {"-DMORE="}},
      {"kernel void k(int x) { x = work_group_size; }",
       "pass -D work_group_size=",
       {"-Dwork_group_size=8"}},
      {"kernel void k(ALL) {}", "pass -D ALL=", {"-DALL=int a"}},
      {"kernel void k(read_only pipe int p) {}", "-cl-std=CL3.0", {"-cl-std=CL3.0"}},
      {"kernel void k(global atomic_int *p) {}", "-cl-std=CL2.0", {"-cl-std=CL2.0"}},
      {"kernel void k(int x) { work_group_all(x); }", "-cl-std=CL3.0", {"-cl-std=CL3.0"}},
      {"template <class T> T f(T x) { return x; }\nkernel void k(int x) { f(x); }",
       "pass -cl-std=CLC++2021",
       {"-cl-std=CLC++2021"}}};
  for (const auto &[source, advice, remedy] : cases) {
    CAPTURE(source);
    CHECK_THAT(Snippet(source).errors(), contains(advice));
    CHECK(Snippet(source, remedy).program().kernels.size() == 1);
  }
}

TEST_CASE("advice names no option that the caller lacks") {
  const std::string source =
      GENERATE("kernel void k(uint32_t n) {}", "kernel void k(int n) { n = __core_num(); }",
               "kernel void k(int n) { n = WIDTH; }", "kernel void k(int n MORE) {}",
               "#include <dsp.h>", "#include <stdint.h>", "#include <absent.h>",
               "kernel void k(global atomic_int *p) {}", "namespace n {}");
  CAPTURE(source);
  CHECK_THAT(errors_for(frontend::Caller::MetaCl, source), contains("note: ") && !contains(" --"));
  CHECK_THAT(errors_for(frontend::Caller::Registry, source), contains("note: ") && !contains(" -"));
}

TEST_CASE("advice does not ask for what is given, or what cannot help") {
  CHECK_THAT(errors_for(frontend::Caller::MetaCl, "T x;"), contains("pass -D T=... after '--'"));
  CHECK_THAT(Snippet("constant int n = __cache_size;").in(ir::Dialect::Ti).errors(),
             !contains("--dialect"));
  CHECK_THAT(Snippet("kernel void k(void) {\n#error no\n}").errors(),
             !contains("--signatures-only"));
  CHECK_THAT(Snippet("#include <stdio.h>").errors(),
             contains("#ifndef __OPENCL_VERSION__") && !contains("-I"));
  CHECK_THAT(Snippet("#include \"/absent/a.h\"").errors(), !contains("-I"));
  CHECK_THAT(Snippet("kernel void k(void) { printf(\"${a} %d\", n); }").errors(),
             contains("pass -D n=") && !contains("template"));
  CHECK_THAT(Snippet("kernel void k(int a, %s) {}").errors(), contains("template"));
}

TEST_CASE("a host program that holds kernels is known for one") {
  CHECK_THAT(Snippet("#include <string>\nstd::string f() { return CODE(\nkernel void k(int a) { a "
                     "= 1; }\n); }")
                 .errors(),
             contains("stringifying macro, CODE") && !contains("-I"));
  CHECK_THAT(Snippet("const char *a = \"\\n__kernel void k() {}\";\nint main() { std::puts(a); }")
                 .errors(),
             contains("its kernels in strings"));
  CHECK_THAT(
      Snippet("#include <vector>\nauto a = R\"cl(\nkernel void k() {}\n)cl\";\nint main() {}")
          .errors(),
      contains("its kernels in a raw string"));
  CHECK_THAT(Snippet("#include <string>\nstd::string a(R\"(kernel void k() {})\");").errors(),
             contains("its kernels in a raw string"));
  CHECK_THAT(
      Snippet("#define SAME(...) __VA_ARGS__\nconstant int n = 1;\nSAME(kernel void k(T a) {})")
          .errors(),
      contains("pass -D T=") && !contains("for the host"));
}

TEST_CASE("a kernel that needs a later version is said to") {
  const std::string source = "#if __OPENCL_VERSION__ >= 200\nkernel void k(void) {}\n#endif";
  CHECK_THAT(Snippet(source).warnings(), contains("-cl-std"));
  CHECK(Snippet(source, {"-cl-std=CL2.0"}).program().kernels.size() == 1);
}

TEST_CASE("an empty module is reported under -w too, unless no kernel is expected") {
  Snippet snippet("int f(void) { return 1; }", {"-w"});
  CHECK_THAT(snippet.warnings(), contains("its module is empty"));
  snippet.request.expects_kernels = false;
  CHECK(snippet.warnings().empty());
}
