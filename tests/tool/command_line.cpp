#include "tool/workspace.hpp"

#include <llvm/Support/JSON.h>

namespace kernelbind::test {

TEST_CASE("--help shows examples and --version the version") {
  const Workspace here;
  const Outcome help = here.kernelbind({"--help"});
  CHECK(help.status == 0);
  CHECK_THAT(help.out, contains("Examples:") && contains("--variant NAME:X=V[,Y=W]"));
  CHECK(here.kernelbind({"inspect", "-h"}).out == help.out);
  CHECK_THAT(here.kernelbind({"--version"}).out, contains("kernelbind 0."));
}

TEST_CASE("bad usage exits 2, names the cause and writes nothing") {
  const auto [arguments, message] = GENERATE(table<Words, std::string>({
      {Words{}, "no kernel file"},
      {Words{"inspect"}, "needs a kernel file"},
      {Words{"a.cl", "--modle", "m"}, "did you mean '--module'"},
      {Words{"a.cl", "-Wall"}, "go after '--'"},
      {Words{"a.cl", "-isystem", "x"}, "go after '--'"},
      {Words{"a.cl", "-fPIC"}, "'-fPIC'; it is no flag for OpenCL kernels either"},
      {Words{"a.cl", "--jsn"}, "unknown option '--jsn'\n"},
      {Words{"devices", "-Wall"}, "unknown option '-Wall'\n"},
      {Words{"a.cl", "-o"}, "-o needs a value"},
      {Words{"a.cl", "--module="}, "--module needs a value"},
      {Words{"a.cl", "-o", "x", "-o", "y"}, "given twice"},
      {Words{"a.cl", "a.cl"}, "given twice"},
      {Words{"a.cl", "./a.cl"}, "given twice"},
      {Words{"a.cl", "./a.cl", "--module", "m"}, "given twice"},
      {Words{"a.cl", "--json"}, "not an option of generation, only of inspect, devices, builtins"},
      {Words{"inspec", "a.cl"}, "did you mean 'inspect'"},
      {Words{"help"}, "'help' is no command or file"},
      {Words{"inspect", "net.onnx"}, "'kernelbind onnx net.onnx --plan'"},
      {Words{"compile", "NET.ONNX"}, "'kernelbind onnx NET.ONNX --target TARGET'"},
      {Words{"a.cl", "--signatures-only=no"}, "takes no value"},
      {Words{"a.cl", "--dialect", "amd"}, "intel, xilinx, ti"},
      {Words{"a.cl", "--variant", "T=float"}, "NAME:X=V"},
      {Words{"a.cl", "--variant", "f:T=float,"}, "NAME:X=V"},
      {Words{"a.cl", "--variant", "f:T=int", "--variant", "f:T=long"}, "two variants"},
      {Words{"a.cl", "--namespace", "a b"}, "--namespace takes"},
      {Words{"devices", "gpu"}, "takes no argument"},
  }));
  const Workspace here;
  here.write("a.cl", saxpy);
  const Outcome outcome = here.kernelbind(arguments);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, contains(message));
  CHECK(here.listing() == Words{"a.cl"});
}

TEST_CASE("a value may be joined to its option") {
  const Workspace here;
  here.write("inc/real.h", "typedef T real;\n");
  here.write("a.cl", "#include <real.h>\nkernel void k(real x) {}\n");
  here.generate({"a.cl", "-o", "one", "-D", "T=int", "-I", "inc", "--module", "m"});
  here.generate({"-otwo", "-DT=int", "-Iinc", "--module=m", "a.cl"});
  here.generate({"a.cl", "-o", "three", "--module", "m", "--", "-D", "T=int", "-Iinc"});
  CHECK(here.read("one/m.kb.c") == here.read("two/m.kb.c"));
  CHECK(here.read("one/m.kb.c") == here.read("three/m.kb.c"));
}

TEST_CASE("a variant's macros split at commas outside brackets") {
  const Workspace here;
  here.write("a.cl", "kernel void k(FIRST(short, int) x, U y) {}\n");
  const Outcome shown = here.kernelbind({"inspect", "a.cl", "--variant", "v:FIRST(a,b)=a,U=long"});
  CHECK_THAT(shown.out, contains("variant v") && contains("short") && contains("long"));
}

TEST_CASE("kernels of two variants cannot share a name") {
  const Workspace here;
  here.write("m.cl", "kernel void b_k(T x) {} kernel void k(T x) {}");
  const Outcome outcome = here.kernelbind({"m.cl", "--variant=a:T=int", "--variant=a_b:T=long"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, contains("would both be 'a_b_k'"));
}

TEST_CASE("an error in one variant names it") {
  const Workspace here;
  here.write("a.cl", "kernel void k(T x) {}\n");
  const Outcome outcome =
      here.kernelbind({"a.cl", "--variant", "good:T=int", "--variant", "bad:T=flaot"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, contains("In variant 'bad'") && !contains("'good'"));
}

TEST_CASE("inspect shows access and layout, and its JSON keeps text as text") {
  const Workspace here;
  const std::string file = "a \"b\\.cl";
  here.write(file, "typedef struct { char tag; float3 at; } P;\n"
                   "/// Says \"hi\" \\u0000 }\n"
                   "kernel void k(global P *in, global int *out) { *out = in->tag; }\n");
  CHECK_THAT(here.kernelbind({"inspect", file}).out,
             contains("kernel k") && contains("32 bytes, aligned to 16"));

  auto parsed = llvm::json::parse(here.kernelbind({"inspect", "--json", file}).out);
  REQUIRE(static_cast<bool>(parsed));
  const auto &kernel = *parsed->getAsObject()->getArray("kernels")->front().getAsObject();
  CHECK(kernel.getString("name")->str() == "k");
  CHECK(kernel.getString("file")->str() == file);
  CHECK(kernel.getString("doc")->str() == "Says \"hi\" \\u0000 }");
  const auto &parameters = *kernel.getArray("parameters");
  CHECK(parameters[0].getAsObject()->getString("access")->str() == "read");
  CHECK(parameters[1].getAsObject()->getString("access")->str() == "write");
  CHECK(here.listing() == Words{file});
}

TEST_CASE("devices lists the default, and generating needs no driver") {
  const Workspace here;
  auto parsed =
      llvm::json::parse(run({"env", "KERNELBIND_DEVICE=0", GENERATOR, "devices", "--json"}).out);
  REQUIRE(static_cast<bool>(parsed));
  CHECK(*parsed->getAsObject()->getArray("devices")->front().getAsObject()->getBoolean("default"));
  const Outcome unmatched = run({"env", "KERNELBIND_DEVICE=abacus", GENERATOR, "devices"});
  CHECK_THAT(unmatched.err, contains("matches none"));
  CHECK_THAT(unmatched.out, contains("\n0 "));

  here.write("a.cl", saxpy);
  const Words no_driver{"env", "-u", "OCL_ICD_FILENAMES", "OCL_ICD_VENDORS=" + here.path().string(),
                        GENERATOR};
  CHECK(run(no_driver + Words{"a.cl"}, here.path()).status == 0);
  const Outcome none = run(no_driver + Words{"devices"});
  CHECK(none.status == 1);
  CHECK_THAT(none.err, contains("pocl-opencl-icd"));
}

} // namespace kernelbind::test
