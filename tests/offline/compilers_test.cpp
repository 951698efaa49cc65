// Making and taking binaries, as far as that needs no device.
#include "offline/workshop.hpp"

#include <random>

namespace kernelbind::test {
namespace {

const Words to_spirv{"compile", "k.cl", "--target", "spirv", "-o", "k.kbin"};

constexpr const char *two_kernels = R"(typedef struct { int a; float b; } Pair;
kernel void first(global Pair *pairs) { pairs[0].a = 1; }
kernel void second(global int *x, int n) { x[0] = n + 12345; }
)";

TEST_CASE("a stale binary is refused, and the kernel is named") {
  const Workshop shop;
  shop.write("k.cl", two_kernels);
  shop.succeed(to_spirv);
  const auto error_after = [&](const char *from, const char *to) {
    shop.write("k.cl", replaced(two_kernels, from, to));
    return shop.fail({"k.cl", "--binary", "k.kbin"});
  };
  CHECK_THAT(error_after("int n", "long n"),
             contains("is stale: kernel 'second' was built with (global int *x, int n) but takes "
                      "(global int *x, long n)\n"));
  CHECK_THAT(error_after("float b", "int b"),
             contains("kernel 'first' was built with other types"));
  CHECK_THAT(error_after("second", "third"), contains("kernel 'third' is not in it"));
  CHECK_THAT(error_after("12345", "12346"), contains("another version of k.cl"));
  CHECK_FALSE(shop.has("k.kb.c"));

  shop.write("k.cl",
             "// A comment changes nothing.\n" + replaced(two_kernels, "\nkernel", "\n\n  kernel"));
  shop.succeed({"k.cl", "--binary", "k.kbin"});
  CHECK_THAT(shop.fail({"k.cl", "-DX=1", "--binary", "k.kbin"}), contains("other options"));
}

TEST_CASE("any changed byte, and any cut, is found") {
  const Workshop shop;
  shop.write("k.cl", two_kernels);
  shop.succeed(to_spirv);
  const std::string good = shop.read("k.kbin");
  std::minstd_rand random(5);
  std::vector<std::size_t> places{0, 7, 8, 12, 16, 23, 24, 56, good.size() - 1};
  for (int i = 0; i < 8; ++i)
    places.push_back(random() % good.size());
  for (const std::size_t place : places) {
    CAPTURE(place);
    std::string changed = good;
    changed[place] ^= 0x10;
    for (const std::string &bad : {changed, good.substr(0, place)}) {
      shop.write("k.bin", bad); // Nothing in this name says whose it is.
      CHECK_THAT(shop.fail({"k.cl", "--binary", "k.bin"}),
                 contains("is damaged") || contains("format version"));
    }
  }
}

TEST_CASE("a module with no source holds none of its text") {
  const Workshop shop;
  shop.write("k.cl",
             "float helper(float);\n"
             "kernel void k(global float *x) { x[0] = helper(x[1]) * FACTOR; /* remark */ }");
  shop.write("lib.cl", "float helper(float v) { return v + 2.71828f; }");
  const Words common{"k.cl",     "--link", "lib.cl",   "-DFACTOR=3.14159f",
                     "--target", "spirv",  "--target", "ptx"};
  shop.succeed(common + Words{"-o", "open"});
  shop.succeed(common + Words{"-o", "closed", "--no-source"});
  for (const char *secret : {"helper(x[1])", "remark", "2.71828", "3.14159"}) {
    CHECK_THAT(shop.read("open/k.kb.c"), contains(secret));
    CHECK_THAT(shop.read("closed/k.kb.c"), !contains(secret));
  }
}

TEST_CASE("a function that nothing defines is named, and a library supplies it") {
  const std::string target = GENERATE("spirv", "ptx");
  const Workshop shop;
  shop.write("k.cl", "int outer(int);\nkernel void k(global int *x) { x[0] = outer(x[0]); }");
  shop.write("a.cl", "int inner(int);\nint outer(int v) { return inner(v) + 1; }");
  shop.write("b.cl", "int inner(int v) { return 3 * v; }");
  const Words compile{"compile", "k.cl", "--target", target, "-o", "k.kbin"};
  CHECK_THAT(shop.fail(compile + Words{"--link", "a.cl"}),
             contains("for the target " + target + ": inner."));
  CHECK_FALSE(shop.has("k.kbin"));
  shop.succeed({"compile", "a.cl", "b.cl", "--object", "--target", target, "-o", "lib.kbin"});
  shop.succeed(compile + Words{"--link", "lib.kbin"});
  CHECK_THAT(shop.fail({"k.cl", "--binary", "lib.kbin"}), contains("give it with --link"));
  CHECK_THAT(shop.fail({"k.cl", "--link", "k.kbin"}), contains("compile it with --object"));
  CHECK_THAT(shop.fail({"k.cl", "--link", "lib.kbin"}), contains("only into the target " + target));
}

TEST_CASE("a variable that nothing defines is named") {
  const std::string target = GENERATE("spirv", "ptx");
  const Workshop shop;
  shop.write("k.cl", "extern constant int table[2];\n"
                     "kernel void k(global int *x) { x[0] = table[x[1]]; }");
  shop.write("a.cl", "constant int table[2] = {1, 2};");
  CHECK_THAT(shop.fail({"k.cl", "--target", target}), contains(target + ": table."));
  shop.succeed({"k.cl", "--target", target, "--link", "a.cl"});
}

TEST_CASE("a target's own macros cannot change an interface unseen") {
  const Workshop shop;
  shop.write("k.cl", "#ifdef __NVPTX__\n#define T long\n#else\n#define T int\n#endif\n"
                     "kernel void narrow(global T *x) { x[0] = 1; }");
  CHECK_THAT(shop.fail({"k.cl", "--target", "ptx"}), contains("the parameters of kernel 'narrow'"));
}

TEST_CASE("nor can they in C++") {
  const Workshop shop;
  const auto write = [&](const std::string &condition, const std::string &then) {
    shop.write("k.clcpp", "#if " + condition + "\nusing T = " + then +
                              ";\n#else\nusing T = int;\n#endif\n"
                              "namespace n { template <class U> struct Box { U value; }; }\n"
                              "template struct n::Box<T>;\n"
                              "kernel void fill(__global n::Box<T> *x) { x->value = __LINE__; }");
  };
  const Words ptx{"k.clcpp", "--target", "ptx"};
  for (const char *condition : {"defined __NVPTX__", "!defined __SPIR__"}) {
    write(condition, "float");
    CHECK_THAT(shop.fail(ptx), contains("kernel 'fill' of k.clcpp has other parameters"));
  }
  CHECK(shop.succeed({"k.clcpp", "--target", "spirv"}).err.empty());
  write("defined __NVPTX__", "signed int");
  CHECK(shop.succeed(ptx).err.empty());
  write("WIDE", "long");
  CHECK_THAT(shop.fail(ptx + Words{"--target-flag", "ptx=-DWIDE"}), contains("kernel 'fill'"));
}

TEST_CASE("--raw writes the compiler's file, and never over another's") {
  const Workshop shop;
  shop.write("k.cl", two_kernels);
  const Words raw{"compile", "k.cl", "--target", "spirv", "--raw", "-o", "k.spv"};
  shop.succeed(raw);
  CHECK(shop.read("k.spv").starts_with("\x03\x02\x23\x07"));
  shop.write("k.cl", replaced(two_kernels, "12345", "1"));
  shop.succeed(raw);

  shop.write("k.spv", shop.read("k.spv").substr(0, 200));
  CHECK_THAT(shop.fail(raw), contains("kernelbind did not generate"));
  CHECK_THAT(shop.fail({"k.cl", "--binary", "k.spv"}), contains("cut short"));
}

TEST_CASE("a foreign binary goes to the program that it is named after") {
  const Workshop shop;
  shop.write("a.cl", "kernel void one() {}");
  shop.write("b.cl", "kernel void two() {}");
  shop.succeed({"a.cl", "b.cl", "--no-embed", "--binary", "b.board.aocx"});
  CHECK_THAT(shop.read("a.kb.c"), !contains("b.board.aocx"));
  CHECK_THAT(shop.read("b.kb.c"), contains("b.board.aocx"));
  CHECK_THAT(shop.fail({"a.cl", "b.cl", "--no-embed", "--binary", "c.aocx"}),
             contains("'a.' or 'b.'"));
  CHECK_THAT(shop.fail({"a.cl", "b.cl", "--no-embed", "--binary", "b.aocx", "--no-source"}),
             contains("a.cl has no binary"));
}

TEST_CASE("embedded bytes arrive whole, as a literal and through the assembler") {
  const Workshop shop;
  shop.write("k.cl", "kernel void one() {}");
  std::minstd_rand random(3);
  std::string bytes(GENERATE(5001, 1 << 20), '\0');
  for (char &byte : bytes)
    byte = static_cast<char>(random() >> 8);
  shop.write("k.bits", bytes);
  shop.succeed({"k.cl", "--binary", "k.bits", "-o", "made here"});
  CHECK(shop.read("made here/k.kb.c").size() < 50000);
  const Outcome outcome = shop.run_c("made here/k.kb.c", R"(#include "made here/k.kb.h"
#include <stdio.h>
int main(void) {
  const kb_binary *binary = k_module()->programs[0].extension->binaries;
  return fwrite(binary->bytes, 1, binary->size, stdout) == 0;
})");
  CHECK((outcome.out == bytes));
}

TEST_CASE("C++ for OpenCL") {
  const Workshop shop;
  CHECK_THAT(shop.succeed({fixture("templates.clcpp"), "--options-for", "gpu=-DT=T"}).err,
             contains("runs only from a binary"));
  CHECK_THAT(shop.fail({fixture("templates.clcpp"), "--target", "intel-fpga"}),
             contains("takes no C++"));

  const auto inspect = [&](const std::string &source) {
    shop.write("k.clcpp", source);
    return shop.attempt({"inspect", "k.clcpp", "--json"});
  };
  const std::string reads = "template <class T> void use(global const T *p) { T v = *p; }\n"
                            "kernel void k(global const int *x) { use(x); }";
  CHECK_THAT(inspect(reads).out, contains("\"read\"") && !contains("read_write"));
  CHECK_THAT(inspect(replaced(reads, "T v = *p", "*const_cast<global T *>(p) = 1")).out,
             contains("read_write"));
  CHECK_THAT(
      inspect("struct S { int a; S(const S &) {} };\nkernel void k(global S *s) { s->a = 1; }").err,
      contains("not trivially copyable"));
}

TEST_CASE("options that nothing would use are refused") {
  const Workshop shop;
  shop.write("k.cl", two_kernels);
  const Words xilinx{"--target", "xilinx", "--platform", "p"};
  const std::pair<Words, std::string> cases[] = {
      {{"--target", "cuda"}, "not 'cuda'"},
      {{"--target", "device:"}, "not 'device:'"},
      {{"--no-source"}, "needs --target or --binary"},
      {{"--board", "b", "--target", "spirv"}, "--board needs --target intel-fpga"},
      {{"--target", "xilinx"}, "needs --platform"},
      {{"--target-flag", "-O3"}, "NAME=VALUE"},
      {xilinx + Words{"--bank", "second.n=DDR[1]"}, "'second.n', which is no kernel's buffer"},
      {xilinx + Words{"--compute-units", "third=2"}, "'third', which is no kernel"},
      {xilinx + Words{"--compute-units", "first=0"}, "N from 1"}};
  for (const auto &[words, error] : cases)
    CHECK_THAT(shop.fail(Words{"k.cl"} + words, 2), contains(error));
  CHECK_THAT(shop.fail({"compile", "k.cl", "--target", "ptx"}, 2), contains("needs -o"));
}

TEST_CASE("PTX is built with the macros for NVIDIA's GPUs") {
  const Workshop shop;
  shop.write("k.cl", "__attribute__((reqd_work_group_size(TILE, 1, 1)))\n"
                     "kernel void tile(global int *out) { *out = GAIN * TILE; }\n");
  const Words compile{"compile",
                      "k.cl",
                      "--target=ptx",
                      "--raw",
                      "-o",
                      "k.ptx",
                      "-DTILE=1",
                      "--require=GAIN=1",
                      "--options-for=nvidia=-DGAIN=424242 -cl-nv-verbose -O3",
                      "--options-for=cpu=-DGAIN=7"};
  shop.succeed(compile);
  CHECK_THAT(shop.read("k.ptx"), contains("424242"));
  CHECK_THAT(shop.fail(compile + Words{"--options-for=gpu=-DTILE=2"}),
             contains("changes the parameters or the work-group size of kernel 'tile'"));
}

} // namespace
} // namespace kernelbind::test
