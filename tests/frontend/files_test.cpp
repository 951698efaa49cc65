// Files as people save them.
#include "snippet.hpp"
#include "support/scratch_folder.hpp"
#include "support/significant_text.hpp"

#include <sys/stat.h>

#include <set>

using namespace kernelbind;
using namespace kernelbind::test;
using namespace std::string_literals;

namespace {

const std::string clean = "#define N \\\n  1\n/// caf\xc3\xa9\nkernel void k(int n) {}\n";
const std::string latin1 = "#define N \\\n  1\n/// caf\xe9\nkernel void k(int n) {}\n";

std::string with_line_ends(const std::string &ending) {
  std::string out;
  for (const char c : clean)
    out += c == '\n' ? ending : std::string(1, c);
  return out;
}

std::string widened(const std::string &before, const std::string &after) {
  std::string out;
  for (const char c : latin1)
    out += before + c + after;
  return out;
}

frontend::Result parse_path(const std::string &path, Strings flags = {}) {
  frontend::Request request;
  request.path = path;
  request.flags = std::move(flags);
  return frontend::parse(request);
}

} // namespace

TEST_CASE("every encoding gives the program of the clean file") {
  const std::string saved =
      GENERATE("\xef\xbb\xbf" + clean, with_line_ends("\r\n"), with_line_ends("\r"),
               clean.substr(0, clean.size() - 1), clean + '\x1a', "\xff\xfe" + widened("", "\0"s),
               "\xfe\xff" + widened("\0"s, ""), "\0\0\xfe\xff"s + widened("\0\0\0"s, ""),
               "\xff\xfe\0\0"s + widened("", "\0\0\0"s), "R\"(" + clean + ")\"",
               "static const char *text = R\"cl(" + clean + ")cl\";\n");
  const ir::Program program = Snippet(saved).program();
  CHECK(program.source == "#line 1 \"k.cl\"\n" + clean);
  CHECK(program.kernels.at(0).doc == "caf\xc3\xa9");
  CHECK(program.kernels.at(0).location.line == 4);
  CHECK(Snippet("#include \"h.h\"").with("h.h", saved).kernel().location.line == 4);
}

TEST_CASE("Latin-1 passes as it is, and is repaired in docs and messages") {
  const ir::Program program = Snippet(latin1).program();
  CHECK(program.source == "#line 1 \"k.cl\"\n" + latin1);
  CHECK(program.kernels.at(0).doc == "caf\xef\xbf\xbd");
  CHECK(program.kernels.at(0).location.line == 4);
  CHECK_THAT(Snippet("/*\xb0*/ T x;").errors(), contains("\n/*\xef\xbf\xbd*/ T x;\n      ^\n"));
}

TEST_CASE("wide text without a mark, or damaged, is refused") {
  for (const std::string &saved : {widened("", "\0"s), widened("\0"s, "")})
    CHECK_THAT(Snippet(saved).errors(),
               contains("UTF-16 without a byte-order mark; save source as UTF-8"));
  CHECK_THAT(Snippet("\xff\xfe" + widened("", "\0"s) + "x").errors(), contains("not valid UTF-16"));
  CHECK_THAT(Snippet("\xff\xfe\0\xd8x\0"s).errors(), contains("not valid UTF-16"));
}

TEST_CASE("the text of stored digests stays the same") {
  using support::significant_text;
  CHECK(significant_text("#line 3 \"k.cl\"\n\n  %:de\\\nfine  A/**/\"//\" ?\?( // \xe9\n") ==
        "#define A \"//\" [\n");
  CHECK(significant_text("f(\"\xe9\");\n#error \xe9\n") == "f(\"\\351\");\n#error \xc3\xa9\n");
  CHECK(significant_text("#error \x93\x80\x94\n") == "#error “€”\n");
  CHECK(significant_text("\n __LINE__ // \xe9\n") == "\n __LINE__ // \xc3\xa9\n");
}

TEST_CASE("Latin-1 outside comments and literals is an error that names the encoding") {
  const std::string source = GENERATE("kernel void k(int gr\xf6sse) {}",
                                      "kernel\xa0void k(void) {}", "#include \"caf\xe9.h\"");
  CHECK_THAT(Snippet(source).errors(), contains("save the file as UTF-8") && !contains("-I"));
}

TEST_CASE("raw strings keep their lines") {
  const ir::Program program =
      Snippet("// For #include.\nR\"(\nkernel void a(void) {}\n)\"\n\n// More.\n"
              "R\"x(\nkernel void b(void) { printf(\"(b)\"); }\n)x\"\n")
          .program();
  REQUIRE(kernel_names(program) == Strings{"a", "b"});
  CHECK(program.kernels[0].location.line == 3);
  CHECK(program.kernels[1].location.line == 8);
  CHECK_THAT(Snippet("R\"(kernel void k(void) {}").errors(), contains("never closed"));
}

TEST_CASE("a Latin-1 string keeps its bytes") {
  CHECK(Snippet("__attribute__((reqd_work_group_size(sizeof(\"\xe9\xe8\"), 1, 1))) kernel void "
                "k(void) {}")
            .kernel()
            .required_group_size == ir::Extent{3, 1, 1});
}

TEST_CASE("paths on disk may hold anything, and are not embedded") {
  const ScratchFolder folder;
  const std::string name = GENERATE("a b.CL", "\xc3\xa9.ocl", "-q\"?\?\\.opencl", "no extension");
  const std::string header = folder.write("my inc/h.h", "kernel void h(void) {}");
  const std::string near = folder.write("d \xc3\xa9/near.h", "");
  const std::string path = folder.write("d \xc3\xa9/" + name, "#include <h.h>\n#include \"" + near +
                                                                  "\"\nkernel void k(void) {}");
  const frontend::Result result = parse_path(path, {"-I", folder / "my inc"});
  INFO(result.messages);
  const ir::Program &program = result.program.value();
  CHECK(program.file == name);
  CHECK(program.kernels.at(0).location.file == "h.h");
  CHECK(program.kernels.at(1).location.file == name);
  CHECK(program.options.empty());
  CHECK_THAT(program.source, !contains(folder.path()));
  CHECK(std::set(program.dependencies.begin(), program.dependencies.end()) ==
        std::set{path, header, near});
  CHECK(kernel_names(Snippet(program.source).program()) == Strings{"h", "k"});
}

TEST_CASE("what is not a text file is refused") {
  const ScratchFolder folder;
  REQUIRE(mkfifo((folder / "fifo").c_str(), 0600) == 0);
  std::filesystem::resize_file(folder.write("huge", ""), std::uintmax_t{1} << 30);
  const auto refusal = [](const std::string &path) {
    const frontend::Result result = parse_path(path);
    CHECK_FALSE(result.program.has_value());
    return result.messages;
  };
  CHECK_THAT(refusal(folder / "absent"), contains("no such file"));
  CHECK_THAT(refusal(folder.path()), contains("it is a folder"));
  CHECK_THAT(refusal(folder / "fifo"), contains("not a regular file"));
  CHECK_THAT(refusal(folder / "huge"), contains("limit of 32 MiB"));
  CHECK_THAT(refusal(folder.write("elf", "\x7f"
                                         "ELF\2\1\1\0\0\0"s)),
             contains("binary file"));
  CHECK_THAT(refusal(folder.write("k.cl", "\n#include \"elf\"")),
             contains("k.cl:2:1: error: cannot include 'elf': it is a binary file"));
}
