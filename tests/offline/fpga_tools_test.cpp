// aoc and v++ cannot be installed, so a script stands in for them and records its arguments.
#include "offline/workshop.hpp"

namespace kernelbind::test {
namespace {

constexpr const char *recorder = R"sh(#!/bin/sh
home=$(dirname "$0")
printf '[%s]' "$(basename "$0")" "$@" >>"$home/calls"
echo >>"$home/calls"
echo "tool: working"
for word; do
  [ "$previous" = -o ] && output=$word
  previous=$word
done
echo "bits $$" >"$output"
[ ! -e "$home/fail-$output" ] || exit 3
)sh";

constexpr const char *kernels = R"(
kernel void add(global const int *a, global int *sum, int n) { sum[0] = a[0] + n; }
kernel void clear(global int *x, local int *unused) { x[0] = VALUE; }
)";

class FpgaWorkshop : public Workshop {
public:
  FpgaWorkshop() {
    write("k.cl", kernels);
    for (const char *name : {"aoc", "v++"})
      std::filesystem::permissions(write(name, recorder), std::filesystem::perms::owner_all);
  }

  /// Since the last time it was asked.
  std::string calls() const {
    std::string text = has("calls") ? read("calls") : "";
    write("calls", "");
    return text;
  }

  const Words intel{"compile",   "k.cl",    "-DVALUE=(1 + 2)", "--target", "intel-fpga", "--tool",
                    "aoc=./aoc", "--board", "a10gx",           "-o",       "k.kbin"};
  const Words xilinx{"compile",   "k.cl",       "-DVALUE=0", "--target", "xilinx", "--tool",
                     "v++=./v++", "--platform", "u200",      "-o",       "k.kbin"};
};

TEST_CASE("aoc gets its command line word for word") {
  const FpgaWorkshop shop;
  shop.write("math.aoclib", "library");
  const Outcome outcome =
      shop.succeed(shop.intel + Words{"--no-source", "-cl-mad-enable", "--link", "math.aoclib",
                                      "--target-flag", "intel-fpga=-seed=$(touch oops); 7"});
  CHECK(shop.calls() == "[aoc][-v][-board=a10gx][-g0][-cl-mad-enable][-seed=$(touch oops); 7]"
                        "[-l][linked0.aoclib][k.cl][-o][k.aocx]\n");
  CHECK_THAT(shop.read("k.kbin.work/k.cl"), contains("#define VALUE (1 + 2)\n"));
  CHECK(shop.read("k.kbin").ends_with(shop.read("k.kbin.work/k.aocx")));
  CHECK(outcome.out == "tool: working\n");
  CHECK_THAT(outcome.err, contains("[1/1] compiling k.cl to a bitstream"));
}

TEST_CASE("a module's built-ins are one bitstream, and its own kernels another") {
  const FpgaWorkshop shop;
  const Words module{"k.cl", "-DVALUE=0", "--module", "m", "--builtin", "*", "--no-embed"};
  shop.succeed(module + Words{"--target", "intel-fpga", "--tool", "aoc=./aoc", "--no-source"});
  CHECK(shop.calls() == "[aoc][-v][-g0][builtins.cl][-o][builtins.aocx]\n"
                        "[aoc][-v][-g0][k.cl][-o][k.aocx]\n");
  const Words reuse{"--binary",    "m.builtins.intel-fpga.kbin",
                    "--binary",    "m.k.intel-fpga.kbin",
                    "--no-source", "-o",
                    "again"};
  shop.succeed(module + reuse);
}

TEST_CASE("joined built-ins keep their own macros, functions and types") {
  const FpgaWorkshop shop;
  const auto entry = [&](const std::string &name, const std::string &kernel, int value) {
    shop.write("entries/" + name + ".cl",
               "//@ entry: 1\n//@ name: " + name +
                   "\n//@ summary: x\n//@ range: any n\n"
                   "//@ length: out = n\n//@ sample: n = 1\n#ifndef VALUE\n#define VALUE " +
                   std::to_string(value) +
                   "\n#endif\ntypedef struct Box { enum { size = VALUE } kind; } Box;\n"
                   "constant int table[] = {size};\nint get(void) { return table[0]; }\n"
                   "_Static_assert(size == " +
                   std::to_string(value) +
                   ", \"\");\n"
                   "kernel void " +
                   kernel + "(global int *out) { out[get_global_id(0)] = get(); }\n");
  };
  const Words both{"--registry", "entries",    "--builtin", "acme.*",
                   "--target",   "intel-fpga", "--tool",    "aoc=./aoc"};
  entry("acme.one", "one", 1);
  entry("acme.two", "two", 2);
  shop.succeed(both + Words{"--no-embed"});
  CHECK(shop.calls() == "[aoc][-v][builtins.cl][-o][builtins.aocx]\n");

  entry("acme.two", "two", 3);
  CHECK_THAT(shop.fail({"--registry", "entries", "--builtin", "acme.two", "--binary",
                        "builtins.intel-fpga.kbin"}),
             contains("is stale"));
  entry("acme.two", "one", 2);
  CHECK_THAT(shop.fail(both), contains("kernel 'one' of acme.two.cl needs another name"));
}

TEST_CASE("v++ compiles each kernel by name, and links them with a connectivity file") {
  const FpgaWorkshop shop;
  shop.succeed(shop.xilinx + Words{"--bank", "HBM[0]", "--bank", "add.sum=HBM[2:3]",
                                   "--compute-units", "add=2", "--target-flag",
                                   "xilinx=--target=hw_emu", "--target-flag",
                                   "xilinx-link=--optimize=3"});
  CHECK(shop.calls() ==
        "[v++][--compile][--platform][u200][--kernel][add][--hls.max_memory_ports][add]"
        "[--target=hw_emu][-o][add.kernel.xo][k.cl]\n"
        "[v++][--compile][--platform][u200][--kernel][clear][--target=hw_emu][-o][clear.kernel.xo]["
        "k.cl]\n"
        "[v++][--link][--platform][u200][--config][connectivity.cfg][--target=hw_emu][--optimize=3]"
        "[-o][k.xclbin][add.kernel.xo][clear.kernel.xo]\n");
  CHECK(shop.read("k.kbin.work/connectivity.cfg") == R"([connectivity]
nk=add:2
sp=add_1.a:HBM[0]
sp=add_1.sum:HBM[2:3]
sp=add_2.a:HBM[0]
sp=add_2.sum:HBM[2:3]
nk=clear:1
sp=clear_1.x:HBM[0]
)");
}

TEST_CASE("v++ is given no bank that was not named, and more ports only for more banks") {
  const FpgaWorkshop shop;
  shop.succeed(shop.xilinx);
  CHECK(shop.read("k.kbin.work/connectivity.cfg") == "[connectivity]\nnk=add:1\nnk=clear:1\n");
  CHECK_THAT(shop.calls(), !contains("max_memory_ports"));

  shop.succeed(shop.xilinx + Words{"--bank", "add.sum=HBM[1]"});
  CHECK(shop.read("k.kbin.work/connectivity.cfg") ==
        "[connectivity]\nnk=add:1\nsp=add_1.sum:HBM[1]\nnk=clear:1\n");
  CHECK_THAT(shop.calls(), contains("[--hls.max_memory_ports][add]") && !contains("[clear]"));
}

TEST_CASE("a bitstream is built again only when its inputs change") {
  const FpgaWorkshop shop;
  shop.write("extra.xml", "one");
  const Words command =
      shop.intel + Words{"--target-flag", "intel-fpga=-config=extra.xml", "--depfile", "k.d"};
  const auto builds = [&](const Words &more = {}) {
    shop.succeed(command + more);
    return !shop.calls().empty();
  };
  CHECK(builds());
  CHECK_THAT(shop.read("k.d"), contains("extra.xml"));
  const std::string first = shop.read("k.kbin");
  std::filesystem::remove(shop / "k.kbin");
  shop.write("k.cl", std::string("/* Only a comment is new. */") + kernels);
  CHECK_FALSE(builds());
  CHECK(shop.read("k.kbin") == first);

  shop.write("k.cl", replaced(kernels, "+ n", "- n"));
  CHECK(builds());
  shop.write("extra.xml", "two");
  CHECK(builds());
  shop.write("k.kbin.work/k.aocx", "damaged");
  CHECK(builds());
  CHECK(builds({"-DVALUE=4"}));
  std::filesystem::remove(shop / "aoc");
  CHECK_FALSE(builds({"-DVALUE=4"}));
  CHECK_THAT(shop.fail(command), contains("cannot find './aoc'"));
}

TEST_CASE("a bitstream follows a library in a folder of -L, and the board's environment") {
  const FpgaWorkshop shop;
  const auto builds = [&] {
    shop.succeed(shop.intel + Words{"--target-flag", "intel-fpga=-L", "--target-flag",
                                    "intel-fpga=lib", "--target-flag", "intel-fpga=-lm.aoclib"});
    return !shop.calls().empty();
  };
  shop.write("lib/m.aoclib", "one");
  CHECK(builds());
  CHECK_FALSE(builds());
  shop.write("lib/m.aoclib", "two");
  CHECK(builds());
  setenv("AOCL_BOARD_PACKAGE_ROOT", "/boards/other", 1);
  CHECK(builds());
  unsetenv("AOCL_BOARD_PACKAGE_ROOT");
  CHECK(builds());

  // As release 0.1 wrote it.
  const std::string stamp = shop.read("k.kbin.work/k.aocx.stamp");
  shop.write("k.kbin.work/k.aocx.stamp", stamp.substr(0, stamp.find("\nAOCL_")));
  CHECK_FALSE(builds());
}

TEST_CASE("--binary is held to the objects and flags that are given for its target") {
  const FpgaWorkshop shop;
  shop.write("math.aoclib", "one");
  shop.write("extra.xml", "one");
  const Words link{"--link", "math.aoclib"}, flag{"--target-flag", "intel-fpga=-config=extra.xml"};
  const Words generate{"k.cl", "-DVALUE=(1 + 2)", "--binary", "k.kbin"};
  shop.succeed(shop.intel + link + flag);
  shop.succeed(generate + link + flag);
  shop.write("moved/extra.xml", "one");
  shop.succeed(generate + Words{"--target-flag", "intel-fpga=-config=moved/extra.xml"});

  CHECK_THAT(shop.fail(generate + flag + Words{"--target-flag", "intel-fpga=-fp-relaxed"}),
             contains("'k.kbin' is stale: it was built with another --target-flag"));
  shop.write("extra.xml", "two");
  CHECK_THAT(shop.fail(generate + flag), contains("another version of a file"));
  shop.write("math.aoclib", "two");
  CHECK_THAT(shop.fail(generate + link), contains("is stale: it was built with other objects"));
  CHECK_THAT(shop.fail(generate + Words{"--target-flag", "ptx=-O1"}, 2),
             contains("--target-flag ptx needs"));
  shop.succeed(generate);
}

TEST_CASE("comments, spaces and the order of macros cost no bitstream") {
  const FpgaWorkshop shop;
  const auto builds = [&](const std::string &body, const Words &more) {
    shop.write("k.cl", "kernel void k(int n) { " + body + " }");
    shop.succeed(shop.intel + more);
    return !shop.calls().empty();
  };
  CHECK(builds("printf(\"ERROR\"); n = 1;", {"-DA", "-DB"}));
  CHECK_FALSE(builds("printf(\"ERROR\"); /* __LINE__ */ n   = 1;", {"-DB", "-DA"}));
  CHECK(builds("printf(\"a b\");", {}));
  CHECK(builds("printf(\"a  b\");", {}));
  CHECK(builds("n = __LINE__;", {}));
  CHECK(builds("\nn = __LINE__;", {}));
}

TEST_CASE("an interface that changes under an FPGA tool's macros is refused before the tool runs") {
  const FpgaWorkshop shop;
  const auto write = [&](const std::string &macro, const std::string &then) {
    shop.write("k.cl", "#ifdef " + macro + '\n' + then +
                           "\n#else\n#define T int\n#endif\nkernel void k(global T *x) {}");
  };
  const auto refusal = contains("kernel 'k' of k.cl has other parameters");
  write("INTELFPGA_CL", "#include \"ihc_apint.h\"\n#define T short");
  CHECK_THAT(shop.fail(shop.intel), refusal);
  write("__xilinx__", "#define T short");
  CHECK_THAT(shop.fail(shop.xilinx), refusal);
  write("NARROW", "#define T short");
  CHECK_THAT(shop.fail(shop.intel + Words{"--target-flag", "intel-fpga=-DNARROW"}), refusal);
  CHECK(shop.calls().empty());
  shop.succeed(shop.intel + Words{"--target-flag", "intel-fpga=-DNARROW", "-DNARROW"});

  write("INTELFPGA_CL", "#define T int\n__attribute__((max_global_work_dim(0)))");
  CHECK_THAT(shop.succeed(shop.intel).err, !contains("warning"));
}

TEST_CASE("a failure leaves the old file, and the steps before it are kept") {
  const FpgaWorkshop shop;
  shop.write("fail-k.xclbin", "");
  CHECK_THAT(shop.fail(shop.xilinx), contains("v++ failed with status 3 while linking k.cl"));
  CHECK_FALSE(shop.has("k.kbin"));
  CHECK_FALSE(shop.has("k.kbin.work/k.xclbin"));
  CHECK_THAT(shop.calls(), contains("--compile"));

  std::filesystem::remove(shop / "fail-k.xclbin");
  shop.succeed(shop.xilinx);
  CHECK_THAT(shop.calls(), contains("--link") && !contains("--compile"));

  const std::string good = shop.read("k.kbin");
  shop.write("fail-k.xclbin", "");
  shop.fail(shop.xilinx + Words{"--bank", "DDR[1]"});
  CHECK(shop.read("k.kbin") == good);
}

TEST_CASE("--no-source refuses a bitstream that holds the source") {
  const FpgaWorkshop shop;
  shop.write("aoc", "#!/bin/sh\n{ echo bits; cat k.cl; } >k.aocx\n");
  shop.succeed(shop.intel);
  const Words generate{"k.cl", "-DVALUE=(1 + 2)", "--binary", "k.kbin"};
  CHECK_THAT(shop.fail(generate + Words{"--no-source"}),
             contains("'k.kbin' holds the source of k.cl"));
  CHECK_THAT(shop.fail(shop.intel + Words{"--no-source"}), contains("holds the source of k.cl"));
  CHECK_FALSE(shop.has("k.kb.c"));
  shop.succeed(generate);
}

TEST_CASE("a dry run needs no tool and writes nothing") {
  const Workshop shop;
  shop.write("k.cl", kernels);
  const Outcome outcome = shop.succeed({"k.cl", "-DVALUE=0", "--dry-run", "--target", "intel-fpga",
                                        "--target", "xilinx", "--platform", "my card"});
  CHECK_THAT(outcome.out,
             contains("\naoc -v k.cl -o k.aocx\n") && contains("#   nk=add:1\n") &&
                 contains("\nv++ --link --platform 'my card' --config connectivity.cfg"));
  CHECK(std::distance(std::filesystem::directory_iterator(shop.path()), {}) == 1);
}

} // namespace
} // namespace kernelbind::test
