// With files replaced at run time, the driver's text must behave as those files would on a disk.
#include "include_trees.hpp"

#include "core/source/splice.hpp"
#include "support/scratch_folder.hpp"

using namespace kernelbind;
using namespace kernelbind::test;

namespace {

Snippet spliced(const Snippet &original, const source::Replacements &replacements) {
  const ir::Program program = original.program();
  source::Embedded embedded{program.source, {}};
  for (const ir::SourcePart &part : program.source_parts)
    embedded.parts.push_back(
        {part.kind, part.begin, part.end, part.file, part.header, part.operand});
  return Snippet(source::splice(embedded, replacements, program.fixed_macros).text);
}

source::Replacements from_folder(const ScratchFolder &folder, bool allow_embedded = false) {
  return {{}, {{folder.path()}, allow_embedded}};
}

} // namespace

TEST_CASE("random trees of includes act the same with files replaced") {
  const unsigned seed = GENERATE(range(0U, 45U));
  std::mt19937 random(seed);
  const auto random_main = [&] {
    return std::string(probe_macros) + random_text(random, 0) +
           "#if 0\n#include \"1.h\"\n#include \"2.h\"\n#include \"3.h\"\n#include "
           "\"4.h\"\n#endif\n";
  };
  Snippet before(random_main());
  for (unsigned file = 1; file <= 4; ++file)
    before.with(std::to_string(file) + ".h", random_header(random, file));

  const bool is_supplied = seed % 3 == 0, replaces_all = seed % 3 == 1;
  const ScratchFolder folder;
  auto replacements = is_supplied ? source::Replacements() : from_folder(folder, !replaces_all);
  Snippet after = before;
  for (unsigned file = is_supplied ? 1 : 0; file <= 4; ++file) {
    if (!replaces_all && random() % 2)
      continue;
    const std::string name = file ? std::to_string(file) + ".h" : "k.cl";
    const std::string text = file ? random_header(random, file) : random_main();
    after.with(name, text);
    if (is_supplied)
      replacements.supplied[name] = text;
    else
      folder.write(name, text);
  }
  Snippet flat = spliced(before, replacements);
  for (const Strings &flags : {Strings{}, Strings{"-DA"}, Strings{"-DB", "-DC"}}) {
    INFO("seed " << seed);
    flat.request.flags = after.request.flags = flags;
    CHECK(probed_lines(flat.program()) == probed_lines(after.program()));
  }
}

TEST_CASE("with nothing replaced, the text is the embedded one") {
  const auto files =
      Snippet("#include \"a.h\"\n#if __has_include(\"b.h\")\n#include \"b.h\"\n#endif\n"
              "#include \"a.h\"\nkernel void k(void) {}",
              {"-include", "first.h"})
          .with("a.h", "#pragma once\n")
          .with("first.h", "");
  CHECK(spliced(files, {}).request.memory_files.at("k.cl") == files.program().source);
  const std::string kernel = "kernel void first(void) {}";
  CHECK(kernel_names(spliced(files, {{{"first.h", kernel}}, {}}).program()) ==
        Strings{"first", "k"});
}

TEST_CASE("a replaced file's directives are found however they are written") {
  const std::string directive = GENERATE(
      " /* a\nb */ # /**/ include/**/\"h.h\" // c", "#inc\\\nlude \\  \n<h.h>", "%:include \"h.h\"",
      "#if __has_include(\"no.h\")\n#elif \\\n__has_include ( <h.h> )\n#include <h.h>\n#endif",
      "#if __has_include(\"no.h\")\n#endif", "?\?=include \"./h.h\"",
      "constant char s[] = \"/*\", c = '\"'; // \\\n#include \"no.h\"\n#include \"h.h\"");
  const Snippet before = Snippet("#include \"r.h\"\n", {"-I."}).with("r.h", "");
  const std::string text = directive + '\n' + probe("r");
  Snippet after = Snippet(before).with("r.h", text).with("h.h", probe("h"));
  CHECK(probed_lines(spliced(before, {{{"r.h", text}, {"h.h", probe("h")}}, {}}).program()) ==
        probed_lines(after.program()));
}

TEST_CASE("replaced headers with guards may include each other") {
  const std::string a = "#pragma once\n#include \"b.h\"\nkernel void a(void) {}";
  const std::string b =
      "#if !defined(B)\n#define B\n#include \"a.h\"\nkernel void b(void) {}\n#endif";
  const auto before = Snippet("#include \"a.h\"\n#include \"a.h\"\n").with("a.h", "");
  CHECK(kernel_names(spliced(before, {{{"a.h", a}, {"b.h", b}}, {}}).program()) ==
        Strings{"b", "a"});
}

TEST_CASE("a supplied name that could mean two files is refused") {
  const auto before = Snippet("#include \"a/i.h\"\n#include \"b/i.h\"\n")
                          .with("a/i.h", "#include \"c.h\"")
                          .with("b/i.h", "#include \"c.h\"")
                          .with("a/c.h", "kernel void a(void) {}")
                          .with("b/c.h", "kernel void b(void) {}");
  CHECK_THROWS_WITH(spliced(before, {{{"c.h", ""}}, {}}), contains("a/c.h, b/c.h"));
  CHECK(kernel_names(spliced(before, {{{"a/c.h", ""}}, {}}).program()) == Strings{"b"});
}

TEST_CASE("an edited file keeps the include that a macro chose, or is refused") {
  const std::string choice = "#define FILE \"one.h\"\n#include FILE\n";
  const auto before = Snippet(choice).with("one.h", "");
  const ScratchFolder folder;
  folder.write("one.h", "kernel void one(void) {}");
  const auto edited = [&](const std::string &text) {
    folder.write("k.cl", text);
    return spliced(before, from_folder(folder));
  };
  CHECK(kernel_names(edited("// Edited.\n" + choice).program()) == Strings{"one"});
  CHECK_THAT(edited("#define FILE \"two.h\"\n#include FILE\n").errors(),
             contains("FILE chose an included file"));
  CHECK_THAT(edited("#include OTHER\n").errors(), contains("only the generator can tell"));
  CHECK_THAT(edited("#if __has_include(OTHER)\n#endif\n").errors(), contains("only_the_generator"));
}

TEST_CASE("includes that double at each level are refused quickly") {
  source::Replacements doubling;
  for (int level = 0; level < 40; ++level)
    doubling.supplied[std::to_string(level)] =
        repeat("#include \"" + std::to_string(level + 1) + "\"\n", 2);
  CHECK_THROWS_WITH(spliced(Snippet("#include \"0\"\n").with("0", ""), doubling),
                    contains("the limit"));
}
