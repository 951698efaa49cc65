// The options for kernels that are specialised at run time.
#include "tool/workspace.hpp"

namespace kernelbind::test {
namespace {

const std::string tiled = "#define LIMIT 8\nkernel void fill(global int *out) { *out = TILE; }\n";

TEST_CASE("a bad --require, --options-for or --export is named, and nothing is written") {
  const auto [arguments, status, message] = GENERATE(table<Words, int, std::string>(
      {{{"--require", "TILE"}, 2, "--require takes NAME=SAMPLE"},
       {{"--require", "1=2"}, 2, "not '1=2'"},
       {{"--require=TILE=1", "--require=TILE=2"}, 1, "gives macro TILE two samples"},
       {{"--require=TILE=1", "-DTILE=2"}, 1, "macro TILE is required at run time"},
       {{"--require=TILES=1", "-DTILE=2"}, 1, "macro TILES, which no file uses"},
       {{"--require=TILE=1", "--target=spirv"}, 1, "requires macro TILE, so a binary"},
       {{"--options-for", "-DTILE=2"}, 2, "takes SELECTOR=FLAGS"},
       {{"--options-for", "gpu="}, 2, "takes SELECTOR=FLAGS"},
       {{"--options-for", "gpu=-DA='b"}, 2, "never closed"},
       {{"--options-for", "gpu=-DA=1 cpu=-DA=2"}, 2, "'cpu=-DA=2' is not a flag"},
       {{"--options-for", "gpu,cpu=-DA"}, 2, "not the list or pattern 'gpu,cpu'"},
       {{"--options-for", "*=-DA"}, 2, "not the list or pattern '*'"},
       {{}, 1, "pass -D TILE=... or --require TILE=SAMPLE"},
       {{"--options-for", "0=-DA"}, 2, "cannot select by the index 0"},
       {{"--options-for", "gpu=-Ifolder"}, 2, "cannot be for some devices only"},
       {{"--options-for", "gpu=-fpack-struct"}, 2, "changes how types are laid out"},
       {{"--options-for", "gpu=-D1"}, 2, "does not name a macro"},
       {{"--export", "[A"}, 2, "takes a name or a glob"},
       {{"--export", "SIZE_*", "-DTILE=2"}, 1, "--export 'SIZE_*' matches no macro"},
       {{"--export=fill_args", "-Dfill_args=1", "-DTILE=2"}, 1, "cannot export 'fill_args'"},
       {{"other.cl", "--module=m", "--export=LIMIT", "-DTILE=2"},
        1,
        "it is 8 in k.cl but 8.0f in other.cl"}}));
  const Workspace space;
  space.write("k.cl", tiled);
  space.write("other.cl", "#define LIMIT 8.0f\nkernel void other() {}\n");
  const Outcome outcome = space.kernelbind(Words{"k.cl"} + arguments);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.err, contains(message));
  CHECK(space.listing() == Words{"k.cl", "other.cl"});
}

TEST_CASE("a sample is not in the module, and inspect names its macro") {
  const Workspace space;
  space.write("k.cl", tiled);
  space.generate({"k.cl", "--require", "TILE=987654321"});
  CHECK_THAT(space.read("k.kb.c"), !contains("987654321"));
  const Words inspect{"inspect", "k.cl", "--require", "TILE=1"};
  CHECK_THAT(space.kernelbind(inspect).out, contains("requires TILE"));
  CHECK_THAT(space.kernelbind(inspect + Words{"--json"}).out, contains("\"required_macros\""));
}

TEST_CASE("exports are constant expressions in C and C++, for each variant") {
  const Workspace space;
  space.write("k.cl", "#define EOF 3\n#define NOT_A_NUMBER (0.0f / 0)\nenum Mode { FAST = 2 };\n"
                      "kernel void set(enum Mode mode) {}\n" +
                          tiled);
  space.write("same.cl", "#define LIMIT (2 * 4)\nkernel void other() {}\n");
  space.generate(
      {"k.cl", "same.cl", "--module=m", "--export=*", "--variant=a:TILE=4", "--variant=b:TILE=16"});
  space.write("use.c", "#include \"m.kb.h\"\n"
                       "typedef char sizes[m_a_TILE == 4 && m_b_TILE == 16 ? m_a_LIMIT : -1];\n"
                       "const float not_a_number = m_a_NOT_A_NUMBER;\n");
  space.write("use.cpp",
              "#define TILE 99\n#include \"m.kb.hpp\"\n#undef TILE\n"
              "static_assert(m::b::TILE == 16 && m::a::EOF_ == 3 && m::a::FAST == 2);\n");
  space.expect_clean(gcc_c, {"use.c", "m.kb.c"});
  space.expect_clean(clang_cpp, {"use.cpp"});
}

TEST_CASE("a header with a stale export does not link") {
  const Workspace space;
  const auto tables_with = [&](const std::string &limit) {
    space.write("k.cl", "#define LIMIT " + limit + '\n' + saxpy);
    space.generate({"k.cl", "--owner=app", "--export=LIMIT"});
    const std::string header = space.read("k.kb.h");
    const std::size_t start = header.find("KB_MODULE_");
    return header.substr(start, header.find('\n', start) - start);
  };
  CHECK(tables_with("8") == tables_with("(4 + 4)"));
  CHECK(tables_with("8") != tables_with("9"));
}

} // namespace
} // namespace kernelbind::test
