// The runtime's choice of form, with binaries that are made for the device under test.
#include "bare.kb.hpp"
#include "full.kb.hpp"
#include "offline/workshop.hpp"
#include "support/platform.hpp"
#include "two.kb.hpp"

namespace kernelbind::test {
namespace {

/// A folder on the search path, with a copy of scale.cl.
class Shelf : public Workshop {
public:
  Shelf() {
    setenv("KERNELBIND_BINARY_PATH", ("/no/such/folder:" + path().string()).c_str(), 1);
    write("scale.cl", source);
  }
  ~Shelf() {
    kb_release_module(bare_module());
    kb_release_module(full_module());
  }

  void compile(const std::string &target, const std::string &file, const Words &more = {}) const {
    succeed(Words{"compile", "scale.cl", "--target", target, "-o", file} + more);
  }

  const std::string source = read_file(fixture("scale.cl"));
};

/// A driver takes long over it, so it is made once.
const std::string &device_binary() {
  static const std::string bytes = [] {
    const Workshop shop;
    shop.succeed({"compile", fixture("scale.cl"), "--target", "device:0", "-o", "scale.kbin"});
    return shop.read("scale.kbin");
  }();
  return bytes;
}

cl_int five_scaled(const auto &kernel) {
  const auto x = kb::buffer<cl_int>::of({5});
  kernel(kb::launch(1), x, 3);
  return x.read()[0];
}

std::string refusal() {
  REQUIRE(kb_build(bare_module(), nullptr) == CL_INVALID_BINARY);
  return kb_last_error();
}

TEST_CASE("a binary is preferred to SPIR-V, and SPIR-V to source") {
  const Shelf shelf;
  const auto choose = [] {
    kb::release_module(full_module());
    CHECK(five_scaled(full::scale) == 16);
    return kb::get_form(full::scale.handle());
  };
  const kb::form_choice from_source = choose();
  CHECK(from_source.form == kb::form::source);
  CHECK_THAT(from_source.why, contains("scale.kbin is not in"));

  shelf.compile("spirv", "scale.spirv.kbin");
  CHECK(choose().form == (platform() == "pocl" ? kb::form::source : kb::form::spirv));

  shelf.write("scale.kbin", device_binary());
  const kb::form_choice from_binary = choose();
  CHECK(from_binary.form == kb::form::binary);
  CHECK(from_binary.why.starts_with((shelf / "scale.kbin").string()));
}

TEST_CASE("run-time options pass binaries over, and are refused without source") {
  const Shelf shelf;
  shelf.write("scale.kbin", device_binary());
  kb::set_options(full_module(), "-DBIAS=2");
  CHECK(five_scaled(full::scale) == 17);
  CHECK_THAT(kb::get_form(full::scale.handle()).why, contains("options given at run time"));
  kb::set_options(full_module(), "");

  CHECK(kb_set_options(bare_module(), "-DBIAS=2") == CL_INVALID_BUILD_OPTIONS);
  CHECK_THAT(kb_last_error(), contains("no source of scale.cl"));
  CHECK(five_scaled(bare::scale) == 16);
}

TEST_CASE("edited files pass binaries over, and are refused without source") {
  const Shelf shelf;
  shelf.write("edited/scale.cl", "#undef BIAS\n#define BIAS 2\n" + shelf.source);
  setenv("KERNELBIND_SOURCE_DIR", (shelf / "edited").c_str(), 1);
  shelf.compile("device:0", "scale.kbin"); // The command reads only the files that it is given.
  kb::release_module(full_module());
  kb::release_module(bare_module());
  unsetenv("KERNELBIND_SOURCE_DIR");
  CHECK(five_scaled(full::scale) == 17);
  CHECK_THAT(kb::get_form(full::scale.handle()).why, contains("KERNELBIND_SOURCE_DIR"));
  CHECK(kb_build(bare_module(), nullptr) == CL_INVALID_VALUE);
  CHECK_THAT(kb_last_error(), contains("generated without source"));

  kb::release_module(bare_module());
  CHECK(five_scaled(bare::scale) == 16);
}

TEST_CASE("the error lists the places searched, and an added folder is one") {
  const Shelf shelf;
  const std::string beside = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  CHECK_THAT(refusal(),
             contains("scale.kbin is not in /no/such/folder, " + shelf.path().string()) &&
                 contains(beside));
  shelf.write("more/scale.kbin", device_binary());
  kb::add_binary_dir(shelf / "more");
  CHECK(five_scaled(bare::scale) == 16);
}

// PoCL crashes on a binary that is cut short, and says nothing of the others.
TEST_CASE("a damaged, stale or misdirected binary never reaches the driver") {
  const Shelf shelf;
  std::string bytes = device_binary();
  shelf.write("scale.kbin", bytes.substr(0, bytes.size() / 2));
  CHECK_THAT(refusal(), contains("is damaged: it is cut short"));
  bytes[bytes.size() - 100] ^= 1;
  shelf.write("scale.kbin", bytes);
  CHECK_THAT(refusal(), contains("is damaged: its checksum is wrong"));
  CHECK(five_scaled(full::scale) == 16);

  std::filesystem::remove(shelf / "scale.kbin");
  shelf.compile("ptx", "scale.kbin");
  CHECK_THAT(refusal(), contains("is for an NVIDIA GPU"));

  shelf.write("scale.cl", replaced(shelf.source, "int factor", "float factor"));
  shelf.compile("device:0", "scale.kbin");
  CHECK_THROWS_WITH(
      five_scaled(bare::scale),
      contains("is stale: kernel 'scale' was built with (global int *x, float factor)"));
}

TEST_CASE("a binary that is found must be of the module's objects and flags") {
  SKIP_UNLESS(platform() == "intel-cpu", "SPIR-V");
  const Workshop shop;
  shop.write("k.cl", "int bias(void);\n#ifndef STEP\n#define STEP 0\n#endif\n"
                     "kernel void k(global int *x) { x[0] = bias() + STEP; }");
  const auto generate = [&](const std::string &bias, const std::string &step, const char *folder) {
    shop.write("bias.cl", "int bias(void) { return " + bias + "; }");
    shop.succeed({"compile", "bias.cl", "--object", "--target", "spirv", "-o", "bias.kbin"});
    shop.succeed({"k.cl", "--target", "spirv", "--link", "bias.kbin", "--target-flag",
                  "spirv=-DSTEP=" + step, "--no-source", "--no-embed", "-o", folder});
  };
  generate("20", "1", "other-object");
  generate("10", "2", "other-flag");
  generate("10", "1", ".");
  const std::string main = R"(#include "k.kb.h"
#include <stdio.h>
int main(void) {
  kb_launch how = {.global = kb_range1(1)};
  cl_mem x;
  cl_int value = 0;
  if (kb_create_buffer(0, 0, 4, 0, &x) || k_k(&how, x) || kb_read_buffer(0, x, 0, 4, &value))
    puts(kb_last_error());
  printf("%d", value);
})";
  CHECK(shop.run_c("k.kb.c", main).out == "11");
  const auto with_binary_of = [&](const std::string &folder) {
    shop.write("k.spirv.kbin", shop.read(folder + "/k.spirv.kbin"));
    return run({shop / "main"}, shop.path()).out;
  };
  CHECK_THAT(with_binary_of("other-object"), contains("is stale: it was built with other objects"));
  CHECK_THAT(with_binary_of("other-flag"), contains("built with another --target-flag"));
}

TEST_CASE("a foreign binary is checked by its kernels' names and argument counts") {
  const Shelf shelf;
  const auto make = [&](const std::string &source) {
    kb::release_module(bare_module());
    shelf.write("scale.cl", source);
    shelf.compile("device:0", "scale.aocx", {"--raw"});
  };
  make(shelf.source);
  CHECK(five_scaled(bare::scale) == 16);
  make(replaced(shelf.source, "int factor", "int factor, int more"));
  CHECK_THAT(refusal(), contains("kernel 'scale' was built with 3 parameters but takes 2"));
  make(replaced(shelf.source, "void scale", "void other"));
  CHECK_THAT(refusal(), contains("kernel 'scale' is not in it"));
}

TEST_CASE("a foreign binary of another kind of device is known by its bytes") {
  const Shelf shelf;
  shelf.write("scale.aocx", "\177ELF .acl.board .acl.fpga.bin");
  CHECK_THAT(refusal(), contains("is for an Intel FPGA board"));
  shelf.write("scale.aocx", "xclbin2" + std::string(500, '\0'));
  CHECK_THAT(refusal(), contains("is for a Xilinx device"));
  if (platform() != "intel-fpga") {
    shelf.write("scale.aocx", "\177ELF .ocl.meta spir64-unknown-unknown-intelfpga");
    CHECK_THAT(refusal(), contains("is for Intel's FPGA emulator"));
  }
}

// PoCL reads this one wrongly from plain source.
TEST_CASE("an aligned struct arrives through a binary", "[aligned]") {
  const Workshop shop;
  shop.write("k.cl", "typedef struct { int a; } Small;\n"
                     "typedef struct __attribute__((aligned(32))) { int a; } Aligned;\n"
                     "kernel void k(Small s, Aligned t, global int *x) { *x = t.a; }");
  shop.succeed({"k.cl", "--no-source", "--target", platform() == "pocl" ? "device:0" : "spirv"});
  const Outcome outcome = shop.run_c("k.kb.c", R"(#include "k.kb.h"
#include <stdio.h>
int main(void) {
  cl_int value = 0;
  cl_mem x = clCreateBuffer(kb_default_context(), CL_MEM_READ_WRITE, sizeof value, NULL, NULL);
  kb_launch how = {.global = {1, {1}}};
  if (k_k(&how, (k_Small){.a = 1}, (k_Aligned){.a = 77}, x) != CL_SUCCESS)
    return puts(kb_last_error());
  clEnqueueReadBuffer(kb_default_queue(), x, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
  printf("%d", value);
  return 0;
})");
  CHECK(outcome.out == "77");
}

TEST_CASE("a kernel calls a function of a linked source") {
  const auto values = kb::buffer<cl_uint>::of({20});
  two::advance(kb::launch(1), values, kb::buffer<const cl_uint>::of({0}), {});
  CHECK(values.read()[0] == (40U ^ 5U));
}

TEST_CASE("a kernel calls a function of a driver's library") {
  const Workshop shop;
  shop.write("k.cl",
             "uint mix_bits(uint);\nkernel void k(global uint *x) { x[0] = mix_bits(40); }");
  shop.succeed(
      {"compile", fixture("mix.cl"), "--object", "--target", "device:0", "-o", "mix.kbin"});
  shop.succeed({"k.cl", "--link", "mix.kbin"});
  const Outcome outcome = shop.run_c("k.kb.c", R"(#include "k.kb.h"
#include <stdio.h>
int main(void) {
  cl_uint value = 0;
  cl_mem x = clCreateBuffer(kb_default_context(), CL_MEM_READ_WRITE, sizeof value, NULL, NULL);
  kb_launch how = {.global = {1, {1}}};
  if (k_k(&how, x) != CL_SUCCESS)
    return puts(kb_last_error());
  clEnqueueReadBuffer(kb_default_queue(), x, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
  printf("%u", value);
  return 0;
})");
  CHECK(outcome.out == "45");
}

} // namespace
} // namespace kernelbind::test
