// The registry's format, and the command that reads it.
#include "formats/registry/expression.hpp"
#include "formats/registry/manifest.hpp"
#include "support/platform.hpp"
#include "support/process.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <sstream>

using namespace kernelbind::test;
using Catch::Matchers::Contains;
namespace format = kernelbind::format;
namespace fs = std::filesystem;

namespace {

struct Folder : ScratchFolder {
  /// A shell's command line, in which `kernelbind` is the generator.
  Outcome shell(const std::string &line) const {
    return run({"sh", "-c", "export POCL_WORK_GROUP_SPECIALIZATION=0 PATH=${0%/*}:$PATH; " + line,
                GENERATOR},
               path());
  }

  std::string expect(int status, const std::string &line) const {
    const Outcome outcome = shell(line);
    INFO(line << '\n' << outcome.out << outcome.err);
    REQUIRE(outcome.status == status);
    return outcome.out + outcome.err;
  }
};

std::string entry(const std::string &name, const std::string &directives = "") {
  return "//@ entry: 1\n//@ name: " + name + "\n//@ summary: Negates\n//@ range: any n\n" +
         directives +
         "//@ length: x = n, y = n\n//@ sample: n = 5\n"
         "kernel void k(global const float *x, global float *y) {\n"
         "  y[get_global_id(0)] = -x[get_global_id(0)];\n}\n";
}

std::string value_of(const std::string &text) {
  return format::to_text(format::Reader(text).expression().evaluate({{{"n", std::int64_t{7}}}}));
}

} // namespace

TEST_CASE("expressions") {
  CHECK(value_of("1 + 2 * n - 8 / 3 % 2") == "15");
  CHECK(value_of("n - 2 - 1 << 2 > 15 == 1") == "1");
  CHECK(value_of("n < 0 ? 1 : n >= 7 && !(n != 7) ? \"yes\" : 3") == "yes");
  CHECK(value_of("n == 7 || 1 / 0") == "1");
  CHECK(value_of("n / 2.0 + 5e-1") == "4.0");
  CHECK(value_of("ceil_div(n, 2) * 100 + round_up(n, 4) + ceil_div(-n, 2)") == "405");
  CHECK(value_of("min(n, 9, 3) + max(-n, -9) + abs(-2) + long(2.9)") == "0");
  CHECK(value_of("matches(\"NVIDIA H100\", \"*H?00\")") == "1");
  CHECK(value_of("nan > 0 || nan <= 0") == "0");
  CHECK_THROWS_WITH(value_of("n << 62"), Contains("64 bits"));
  CHECK_THROWS_WITH(value_of("n % 0"), Contains("by zero"));
  CHECK_THROWS_WITH(value_of("m"), Contains("nothing is named 'm'"));
  CHECK_THROWS_WITH(value_of("n + \"a\""), Contains("not a number"));
  CHECK_THROWS_WITH(value_of("ceil_div(n)"), Contains("no function"));
  CHECK_THROWS_WITH(value_of("random(1, 2)"), Contains("only for samples"));
  CHECK_THROWS_WITH(value_of("(n"), Contains("expected ')'"));
  CHECK_THROWS_WITH(value_of(std::string(100'000, '(')), Contains("too long"));
}

TEST_CASE("a module has the entries that were asked for, under those names") {
  const Folder folder;
  folder.expect(0, "kernelbind --builtin pocl.add.i8 --builtin 'pocl.arith.mul.i*' --depfile d");
  const std::string header = folder.read("builtins.kb.h");
  CHECK_THAT(header, Contains("builtins_pocl_add_i8(") &&
                         Contains("builtins_pocl_arith_mul_i16(") &&
                         !Contains("builtins_pocl_arith_add_i8(") && !Contains("mul_f32"));
  CHECK_THAT(folder.read("builtins.kb.c"), !Contains("conv2d") && !Contains(SOURCES));
  CHECK_THAT(folder.read("d"), Contains("tuned/arithmetic.cl") && Contains("common/binary.h"));
  CHECK_THAT(folder.expect(1, "kernelbind --builtin pocl.add.i9"), Contains("'pocl.add.i8'?"));

  folder.write("own.cl", "kernel void fill(global T *x) { *x = 1; }\n");
  folder.write("use.cpp", "#include \"m.kb.hpp\"\nauto a = m::pocl_copy_i8;\n"
                          "auto b = m::variant<float>::fill;\n");
  folder.expect(0, "kernelbind own.cl --module m --builtin pocl.copy.i8 --variant f:T=float "
                   "--variant i:T=int && c++ -std=c++17 -fsyntax-only -I " SOURCES
                   "/runtime/include use.cpp -xc++ m.kb.c");
}

TEST_CASE("a faulty registry is refused, with the place and the cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>(
      {{entry("pocl.add.i8"), "two entries are named 'pocl.add.i8'"},
       {entry("a..b"), "a.cl:2: name: 'a..b' is not a name"},
       {entry("a.b", "//@ lenght: x = 1\n"), "a.cl:5: lenght: an entry has no such directive"},
       {entry("a.b", "//@ require: n >, \"\"\n"), "a.cl:5: require: expected a value at ','"},
       {entry("a.b", "//@ let: m = count\n"), "a.cl:5: nothing is named 'count'"},
       {entry("a.b", "//@ in-place: y, z\n"), "no buffer is named 'z'"},
       {entry("a.b", "#include \"a.cl\"\n"), "includes itself"},
       {entry("a.b", "#include \"b.h\"\n"), "a.cl:5: there is no file 'b.h'"},
       {entry("a.b", "int broken = ;\n"), "a.cl:5:14"},
       {entry("a.b", "kernel void more(void) {}\n"), "one kernel, not 2"},
       {"//@ entry: 1\n//@ name: a.b\n//@ summary: s\n//@ range: 1\nkernel void k(global int *x) "
        "{}",
        "buffer 'x' has no 'length'"},
       {"//@ entry: 2\n", "version 1 of the format, not '2'"},
       {"//@ entry: 1\n//@ name: a.b\n", "'summary' is missing"},
       {"//@ tuned: 1\n//@ name: t\n//@ serves: a.c\n//@ pass: k() global(1)\n",
        "'a.c', which is no"},
       {"kernel void k(void) {}\n", "a.cl has no directive"}}));
  const Folder folder;
  folder.write("r/a.cl", text);
  CHECK_THAT(folder.expect(1, "kernelbind --registry r --builtin a.b"), Contains(message));
}

TEST_CASE("a registry's files are read as kernel files are, however they were saved") {
  const std::string save = GENERATE("tr '\\n' '\\r'", "sed 's/$/\\r/'", "iconv -t UTF-16",
                                    "iconv -t UTF-32", "iconv -t LATIN1", "head -c -1");
  const Folder folder;
  folder.write("clean/a.cl", entry("a.b", "// Größe\n#include \"a.h\"\n#include \"a.h\"\n"
                                          "/*\n#include \"absent.h\"\n*/\n"));
  folder.write("clean/a.h", "#pragma once\n//@ let: m = n\n");
  folder.write("clean/t.cl", "//@ tuned: 1\n//@ name: t\n//@ serves: a.b\n//@ pass: k() global(1)\n"
                             "kernel void k(void) {} // Größe\n");
  folder.expect(0, "export LC_ALL=C.UTF-8; mkdir saved; for f in a.cl a.h t.cl; do " + save +
                       " <clean/$f >saved/$f; done");
  for (const std::string name : {"clean", "saved"})
    folder.expect(0, "kernelbind --builtin a.b --registry " + name + " -o " + name + ".out");
  if (save.ends_with("LATIN1")) // Its bytes pass as they are, so the module's id differs too.
    folder.expect(0,
                  R"(sed -Ei 's/\\366\\337/\\303\\266\\303\\237/; s/[0-9a-f]{8}/ID/g' *.out/*.c)");
  CHECK(folder.read("saved.out/builtins.kb.c") == folder.read("clean.out/builtins.kb.c"));
}

TEST_CASE("a registry's endings may be in upper case, and its files have the usual limits") {
  const Folder folder;
  folder.write("r/A.CL", entry("a.upper"));
  folder.write("r/b.cl", entry("a.lower", "#include \"part.CL\"\n"));
  folder.write("r/part.CL", "typedef int part;\n");
  const std::string command = "kernelbind --registry r --builtin a.upper --builtin a.lower";
  folder.expect(0, command);
  CHECK_THAT(folder.expect(1, "truncate -s 33M r/c.cl; " + command),
             Contains("c.cl: it is larger than the limit of 32 MiB"));
  CHECK_THAT(folder.expect(1, "rm r/c.cl; mkfifo r/c.cl; " + command),
             Contains("c.cl: it is not a regular file"));
}

TEST_CASE("list and show say what serves, and why") {
  const Folder folder;
  CHECK_THAT(folder.expect(0, "kernelbind builtins list pocl.arith.add.i8"),
             Contains("semantics [driver]") && Contains("DEVICE 1"));
  CHECK_THAT(folder.expect(0, "kernelbind builtins show pocl.add.i8 --device 0"),
             Contains("listed, but does not build") && Contains("const char *input1") &&
                 Contains("any count"));
  CHECK_THAT(folder.expect(0, "KERNELBIND_IMPLEMENTATION='*.abs.*=semantics; pocl.*=tuned' "
                              "kernelbind builtins list pocl.copy.i8"),
             Contains("vectors (semantics)"));
  CHECK_THAT(folder.expect(0, "kernelbind builtins list --json pocl.copy.i8"),
             Contains("\"way\": \"semantics\""));
  CHECK_THAT(folder.expect(0, "OCL_ICD_VENDORS=$PWD/ kernelbind builtins list"),
             Contains("warning") && Contains("pocl.dnn.maxpool.i8"));
  folder.expect(2, "kernelbind builtins");
  folder.expect(2, "kernelbind builtins show");
}

TEST_CASE("PoCL's own sgemm is known to differ on a GPU, and only there") {
  const fs::path registry = SOURCES "/runtime/builtins/registry";
  for (const char *file : {"pocl.sgemm.local.f32.cl", "pocl.sgemm.tensor.f16f16f32.cl"}) {
    const auto entry = std::get<format::Entry>(format::read_manifest(format::read_directives(
        read_file(registry / file) + read_file(registry / "common/gemm.h"))));
    const auto differs = [&](const std::string &platform, const std::string &kind) {
      return entry.differences.at(0).value.holds(
          {{{"device.platform", platform}, {"device.kind", kind}}});
    };
    CHECK(differs("Portable Computing Language", "gpu"));
    CHECK_FALSE(differs("Portable Computing Language", "cpu"));
    CHECK_FALSE(differs("NVIDIA CUDA", "gpu"));
  }
}

TEST_CASE("the documentation's tables are the registry's") {
  INFO("Put the rows of 'kernelbind builtins list --markdown' in one of the two pages");
  const std::string pages =
      read_file(SOURCES "/docs/builtins.md") + read_file(SOURCES "/docs/openvx-functions.md");
  std::istringstream table(Folder().expect(0, "kernelbind builtins list --markdown"));
  size_t rows = 0;
  for (std::string row; std::getline(table, row); ++rows)
    CHECK_THAT(pages, Contains('\n' + row + '\n'));
  // An entry's row ends with its parameters and its range. The header has two lines.
  size_t listed = 2;
  std::istringstream lines(pages);
  for (std::string line; std::getline(lines, line);)
    listed += line.starts_with("| `") && line.ends_with("` |") && line.find(" *") != line.npos;
  CHECK(listed == rows);
}

TEST_CASE("verify tells right implementations from wrong ones") {
  const Folder folder;
  folder.write("r/negate.cl", entry("a.negate"));
  const auto add = [&](const std::string &name, const std::string &directives,
                       const std::string &body) {
    folder.write(
        "r/" + name + ".cl",
        "//@ tuned: 1\n//@ name: " + name + "\n//@ serves: a.*\n" + directives +
            "//@ pass: k(x, y) global(n)\nkernel void k(global float *x, global float *y) {"
            "size_t i = get_global_id(0); y[i] = -x[i];" +
            body + "}\n");
  };
  add("right", "", "");
  CHECK_THAT(folder.expect(0, "kernelbind builtins verify --registry r 'a.*' --device 0"),
             Contains("2 of 2 agree"));
  add("off", "", "if (i == 4) y[i] = nextafter(y[i], 9.0f);");
  add("long", "", "if (i == 4) y[5] = 0;");
  add("rude", "", "x[i] = 0;");
  add("shy", "//@ when: n > 5\n", "");
  CHECK_THAT(folder.expect(1, "kernelbind builtins verify --registry r 'a.*' --device 0"),
             Contains("MISMATCH: y[4] is") && Contains("wrote past the end of y, with n=5") &&
                 Contains("it changed x") && Contains("none of the samples") &&
                 Contains("2 of 6 agree"));
  CHECK_THAT(folder.expect(1, "KERNELBIND_PROVIDER_PATH=" PROVIDERS
                              " kernelbind builtins verify pocl.copy.i8 --device 0"),
             Contains("hasty") && Contains("MISMATCH: output["));
}

TEST_CASE("verify holds integers of 64 bits to their tolerance") {
  const Folder folder;
  const auto kernel = [](const std::string &first, const std::string &second) {
    return "kernel void k(global ulong *y) { y[get_global_id(0)] = get_global_id(0) ? " + second +
           " : " + first + "; }\n";
  };
  folder.write("r/fill.cl", "//@ entry: 1\n//@ name: a.fill\n//@ summary: Fills\n//@ range: any n\n"
                            "//@ length: y = n\n//@ tolerance: absolute = 1\n//@ sample: n = 2\n" +
                                kernel("0", "1UL << 60"));
  const auto add = [&](const std::string &name, const std::string &source) {
    folder.write("r/" + name + ".cl", "//@ tuned: 1\n//@ name: " + name +
                                          "\n//@ serves: a.*\n//@ pass: k(y) global(n)\n" + source);
  };
  add("close", kernel("1", "(1UL << 60) - 1"));
  add("wrapped", kernel("ULONG_MAX", "1UL << 60"));
  add("rounded", kernel("0", "(1UL << 60) + 2"));
  CHECK_THAT(folder.expect(1, "kernelbind builtins verify --registry r 'a.*' --device 0"),
             Contains("MISMATCH: y[0] is 18446744073709551615, not 0") &&
                 Contains("MISMATCH: y[1] is") && Contains("2 of 4 agree"));
}

TEST_CASE("the element-wise kernels for GPUs agree with the semantics") {
  Folder().expect(0, "kernelbind builtins verify --device 0 --implementation vectors "
                     "pocl.arith.mul.i16 pocl.arith.sqrt.f32 '*convert_depth.u8.f32'");
}

TEST_CASE("a driver's own built-in serves, and verify catches a wrong one", "[.][native]") {
  // PoCL seeks the source of its built-ins from where its library is, so a tree of links will do.
  const Folder folder;
  const auto library = fs::path(std::string(
      kernelbind::trimmed(read_file(fs::path(std::getenv("OCL_ICD_VENDORS")) / "pocl6.icd"))));
  for (const char *part : {"bin", "lib", "share/pocl"}) {
    fs::create_directories(folder / part);
    for (const auto &file : fs::directory_iterator(library.parent_path().parent_path() / part))
      fs::create_symlink(file, folder / part / file.path().filename());
  }
  folder.write("vendors/pocl.icd", (folder / "lib" / library.filename()).string() + '\n');
  const auto with_kernel = [&](const std::string &result, const std::string &cache) {
    folder.write("share/pocl/common_builtin_kernels.cl",
                 "kernel void org_khronos_openvx_scale_image_nn_u8(global const uchar *in, global "
                 "uchar *out,\n"
                 "  float x, float y, int w, int h) {}\n"
                 "kernel void pocl_add_i8(global const char *a, global const char *b, global char "
                 "*c) {\n  size_t i = get_global_id(0);\n  c[i] = " +
                     result + ";\n}\n");
    return "OCL_ICD_VENDORS=$PWD/vendors/ POCL_CACHE_DIR=$PWD/" + cache + ' ';
  };
  const std::string verify = "kernelbind builtins verify pocl.add.i8 --device 0";

  const std::string right = with_kernel("a[i] + b[i]", "right");
  CHECK_THAT(folder.expect(0, right + PROGRAM), Contains("add: right, served by driver"));
  CHECK_THAT(folder.expect(0, right + verify), Contains("driver") && Contains("2 of 2 agree"));

  CHECK_THAT(folder.expect(0, right + "kernelbind builtins show '*.nn.u8'"),
             Contains("on request  known to differ"));

  // A driver's kernel of the same name with other parameters is not used.
  folder.write("main.c",
               "#include \"builtins.kb.h\"\n#include <kernelbind/builtins.h>\n"
               "#include <stdio.h>\nint main(void) { kb_implementation all[2]; size_t n;\n"
               "kb_list_implementations(builtins_module()->kernels, 0, all, 2, &n);\n"
               "return printf(\"%s, %s\", all[0].name, all[1].note) < 0; }\n");
  CHECK_THAT(
      folder.expect(
          0, "kernelbind --builtin pocl.add.i8 && sed -i 's/{\"char\"/{\"short\"/' "
             "builtins.kb.c && cc *.c -I " SOURCES "/runtime/include "
             "-L ${0%/*}/../lib -lkernelbind-builtins -lkernelbind -Wl,-rpath,${0%/*}/../lib && " +
                 right + "./a.out"),
      Contains("semantics, its parameter 'input1' is char*, not short*"));

  const std::string wrong = with_kernel("add_sat(a[i], b[i])", "wrong");
  CHECK_THAT(folder.expect(1, wrong + verify), Contains("MISMATCH: output["));
  CHECK_THAT(folder.expect(0, wrong + "KERNELBIND_IMPLEMENTATION='*.add.*=semantics' " PROGRAM),
             Contains("add: right, served by semantics"));
}

TEST_CASE("an entry's body may be SPIR-V", "[.][spirv]") {
  const Folder folder;
  SKIP_UNLESS(folder.shell("command -v llvm-spirv-15").status == 0, "llvm-spirv-15");
  const std::string source = entry("a.negate", "//@ body: negate.spv\n");
  folder.write("negate.cl", source);
  folder.write("r/negate.cl", source.substr(0, source.find('{')) + "{}\n");
  folder.write("r/twin.cl", "//@ tuned: 1\n//@ name: twin\n//@ serves: a.negate\n"
                            "//@ pass: k(x, y) global(n)\n" +
                                source.substr(source.find("kernel")));
  folder.expect(0, "kernelbind compile negate.cl --target spirv --raw -o r/negate.spv");
  CHECK_THAT(folder.expect(0, "kernelbind builtins verify --registry r a.negate"),
             Contains("2 of 2 agree"));
  folder.expect(0, "kernelbind --registry r --builtin a.negate");
  CHECK_THAT(folder.read("builtins.kb.c"), Contains("\"negate.spv\""));
}
