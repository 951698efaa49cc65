// Files that take the place of embedded ones: those that options supply, and those of
// KERNELBIND_SOURCE_DIR.
#include "fixture.hpp"
#include "support/scratch_folder.hpp"

#include "caller.kb.h"
#include "joined.kb.h"
#include "parts.kb.h"

#include <kernelbind/binary.h>

#include <map>

using namespace kernelbind::test;

namespace {

using Texts = std::map<std::string, std::string>;

/// A launch of one work-item, whose options supply files.
class Supplying {
public:
  explicit Supplying(const Texts &files, const char *text = "") {
    REQUIRE_OK(kb_create_options(text, options_.address()));
    for (const auto &[name, content] : files)
      REQUIRE_OK(kb_add_include(options_, name.c_str(), content.c_str()));
    how.options = options_;
  }

  kb_launch how = once;

private:
  Owned<kb_option_set *, kb_release_options> options_;
};

std::string rule_that_returns(const std::string &expression) {
  return "typedef int value_t;\nint rule(value_t x, global int *spare) { return " + expression +
         "; }\n";
}

/// Runs the kernel that gives twice the rule's result for 3.
struct Applying {
  cl_int status(const kb_launch &how = once) const { return parts_apply(&how, 3, out, spare); }
  cl_int result(const kb_launch &how = once) const {
    REQUIRE_OK(status(how));
    return read(out)[0];
  }

  Memory out = buffer({-1}), spare = buffer({-1});
};

cl_int result_of(cl_int (*kernel)(const kb_launch *, cl_mem), const kb_launch &how = once) {
  const Memory out = buffer({-1});
  REQUIRE_OK(kernel(&how, out));
  return read(out)[0];
}

/// A scratch folder, from which a module reads its files for as long as this lives.
class EditedModule : public ScratchFolder {
public:
  /// `entries` are the variable's, with each @ standing for the folder.
  EditedModule(const kb_module *module, const Texts &files, std::string_view entries = "@")
      : module_(module) {
    for (const auto &[name, content] : files)
      write(from_utf8(name), content);
    std::string value;
    for (const char c : entries)
      value += c == '@' ? path().string() : std::string(1, c == ':' ? list_separator : c);
    const Variable variable("KERNELBIND_SOURCE_DIR", value.c_str());
    REQUIRE_OK(kb_release_module(module));
  }
  ~EditedModule() { kb_release_module(module_); }

private:
  const kb_module *module_;
};

std::string apply_with_body(const std::string &body) {
  return "kernel void apply(int x, global int *out, global int *spare) { " + body + " }\n";
}

} // namespace

TEST_CASE("a supplied file replaces the sample, for its launch alone") {
  const Applying apply;
  const Supplying square(Texts{{"rule.h", rule_that_returns("x * x")}});
  const Supplying negate(Texts{{"./rule.h", rule_that_returns("-x")}});
  for (int round = 0; round < 2; ++round) {
    CHECK(apply.result(square.how) == 18);
    CHECK(apply.result() == 6);
    CHECK(apply.result(negate.how) == -6);
    REQUIRE_OK(kb_release_module(parts_module())); // The cache must keep them apart too.
  }
  CHECK(result_of(parts_line, square.how) == result_of(parts_line));
}

TEST_CASE("a supplied file may be absent at generation") {
  const Applying apply;
  const Supplying both(
      {{"extra.h", "#define EXTRA 100"}, {"late.h", "#undef LATE\n#define LATE 1000"}}, "-DLATE");
  CHECK(apply.result(both.how) == 1106);
}

TEST_CASE("a supplied file includes embedded files and other supplied ones") {
  const Supplying nested(
      {{"rule.h", "#include \"made/a.h\"\n#include \"made/a.h\"\n" + rule_that_returns("a(x)")},
       {"made/a.h",
        "\xef\xbb\xbf#pragma once\r\n#include \"../lib/twice.h\"\r\n#include \"b.h\"\r\n"
        "int a(int x) { return twice(x) + B; } // no line break \\"},
       {"made/b.h", "/*\n#include \"commented.h\"\n*/\n#define B 1"},
       {"two.h", "#define TWO 10"}});
  CHECK(Applying().result(nested.how) == 310);
}

TEST_CASE("a build log cites a supplied file's own lines") {
  const Supplying broken(Texts{{"rule.h", "#ifdef OFF\r\n#include \"lib/twice.h\"\r\n#endif\r\n" +
                                              rule_that_returns("unheard_of")}});
  CHECK_FAILS(Applying().status(broken.how), CL_BUILD_PROGRAM_FAILURE, "rule.h:5", "unheard_of");
}

TEST_CASE("a supplied file that is wrong is named, and nothing runs") {
  const Applying apply;
  const auto status = [&](const Texts &files) { return apply.status(Supplying(files).how); };
  CHECK_FAILS(status({{"rules.h", ""}}), CL_INVALID_BUILD_OPTIONS, "'rules.h'", "never includes",
              "rule.h");
  CHECK_FAILS(status({{"ruled.cl", ""}}), CL_INVALID_BUILD_OPTIONS, "'ruled.cl'", "never includes");
  CHECK_FAILS(status({{"rule.h", "#if 1"}}), CL_INVALID_BUILD_OPTIONS, "'rule.h'", "unmatched");
  CHECK_FAILS(status({{"rule.h", "/*"}}), CL_INVALID_BUILD_OPTIONS, "'rule.h'", "unmatched");
  CHECK_FAILS(status({{"two.h", ""}, {"lib/two.h", ""}}), CL_INVALID_BUILD_OPTIONS, "same file");
  CHECK_FAILS(status({{"rule.h", "#include \"other.h\""}}), CL_BUILD_PROGRAM_FAILURE,
              "'other.h' is neither supplied nor in the module");
  CHECK_FAILS(status({{"rule.h", "#include \"rule.h\""}}), CL_BUILD_PROGRAM_FAILURE,
              "includes itself");
  CHECK_FAILS(status({{"rule.h", "typedef float value_t;\n#define rule(x, spare) 1"}}),
              CL_INVALID_KERNEL_DEFINITION, "the parameters of kernel 'apply'");
  CHECK(read(apply.out)[0] == -1);
}

TEST_CASE("one set of supplied files serves all of a module's programs") {
  const Supplying files(Texts{{"rule.h", "#include \"own.h\""}, {"own.h", rule_that_returns("7")}});
  REQUIRE_OK(kb_build_with(parts_module(), files.how.options, nullptr));
  CHECK(result_of(parts_bare, files.how) == 5);
  CHECK(Applying().result(files.how) == 14);
}

TEST_CASE("linked sources take supplied and edited files too") {
  SKIP_UNLESS(platform() != "oclgrind" && !is_wine(), "a linker");
  CHECK(result_of(caller_call, Supplying(Texts{{"lib/two.h", "#define TWO 8"}}).how) == 8);
  const EditedModule edited(caller_module(), {{"callee.cl", "int outside(void) { return 9; }"}},
                            "@:+embedded");
  CHECK(result_of(caller_call) == 9);
}

TEST_CASE("concatenated files are one program, whose log cites each") {
  CHECK(result_of(joined_sum) == 11);
  const Memory out = buffer({0});
  const Supplying in_head({}, "-DBASE=)"), in_tail({}, "-Dout=1");
  CHECK_FAILS(joined_sum(&in_head.how, out), CL_BUILD_PROGRAM_FAILURE, "head.opencl:6");
  CHECK_FAILS(joined_sum(&in_tail.how, out), CL_BUILD_PROGRAM_FAILURE, "lib/tail.opencl:2");
  const EditedModule edited(
      joined_module(),
      {{"head.opencl", "// C++\r\nR\"(\r\nint base(void) { return __LINE__; }\r\n)\""},
       {"lib/tail.opencl", "R\"(kernel void sum(global int *out) { *out = 100 * base(); })\""}});
  CHECK(result_of(joined_sum) == 300);
}

TEST_CASE("kernels and their includes are read from KERNELBIND_SOURCE_DIR") {
  const Applying apply;
  const kb_kernel *kernel = kb_find_kernel(parts_module(), "apply");
  const auto may_write_spare = [&] {
    cl_uint access = 0;
    REQUIRE_OK(kb_get_access(kernel, 2, &access));
    return (access & KB_ACCESS_WRITE) != 0;
  };
  REQUIRE(!may_write_spare());
  {
    const EditedModule edited(
        parts_module(),
        {{"k/ruled.cl", "#include \"sub/new.h\"\n" + apply_with_body("*spare = *out = x + NEW;")},
         {"k/sub/new.h", "#include <far.h>\n#if __has_include(\"new.h\")\n#define NEW FAR\n#endif"},
         {"include/far.h", "#define FAR 40"}},
        "@/k:@/include");
    CHECK(apply.result() == 43);
    CHECK(apply.result(Supplying(Texts{{"far.h", "#define FAR 50"}}).how) == 53);
    CHECK(may_write_spare());
    const char *why = nullptr;
    REQUIRE_OK(kb_get_form(kernel, nullptr, nullptr, &why));
    CHECK_THAT(why, contains("KERNELBIND_SOURCE_DIR"));
  }
  CHECK(apply.result() == 6);
  CHECK(!may_write_spare());
}

TEST_CASE("KERNELBIND_SOURCE_DIR may name a folder with a long path") {
  const std::string deep = std::string(150, 'a') + "/é日" + std::string(150, 'b');
  const EditedModule edited(
      parts_module(),
      {{deep + "/ruled.cl", "#include \"ü.h\"\n" + apply_with_body("*out = EIGHT;")},
       {deep + "/ü.h", "#define EIGHT 8"}},
      "@/" + deep);
  CHECK(Applying().result() == 8);
}

TEST_CASE("a mistake in an edited file can be corrected while the program runs") {
  const Applying apply;
  const EditedModule edited(parts_module(), {{"ruled.cl", "\n\n" + apply_with_body("oops;")}});
  CHECK_FAILS(apply.status(), CL_BUILD_PROGRAM_FAILURE, "ruled.cl:3", "KERNELBIND_SOURCE_DIR");
  edited.write("ruled.cl", apply_with_body("*out = 1;"));
  CHECK(apply.result() == 1);

  edited.write("ruled.cl", apply_with_body("*out = 2;"));
  CHECK(apply.result() == 1);
  const Variable still("KERNELBIND_SOURCE_DIR", edited.path().string().c_str());
  REQUIRE_OK(kb_release_module(parts_module()));
  CHECK(apply.result() == 2);
}

TEST_CASE("an edit that changes the interface is refused") {
  const Applying apply;
  const char *parameters =
      GENERATE("float x, global int *out, global int *spare",
               "int x, global int4 *out, global int *spare", "int x, global int *out");
  const EditedModule edited(
      parts_module(), {{"ruled.cl", std::string("kernel void apply(") + parameters + ") {}"}});
  CHECK_FAILS(apply.status(), CL_INVALID_KERNEL_DEFINITION, "the parameters of kernel 'apply'",
              "KERNELBIND_SOURCE_DIR");
  CHECK_FAILS(parts_line(&once, apply.out), CL_INVALID_KERNEL_DEFINITION, "missing");
}

TEST_CASE("the embedded source is used only if KERNELBIND_SOURCE_DIR allows it") {
  const Applying apply;
  const auto status = [&](const Texts &files, const char *entries = "@") {
    const EditedModule edited(parts_module(), files, entries);
    const cl_int result = apply.status();
    return std::pair(result, std::string(result ? kb_last_error() : ""));
  };
  const auto check_refused = [](const auto &outcome, cl_int expected, const char *text) {
    CHECK(outcome.first == expected);
    CHECK_THAT(outcome.second, contains(text));
  };
  check_refused(status({}, "@/absent:+embedded"), CL_INVALID_VALUE, "absent', which cannot be");
  check_refused(status({{"file", ""}}, "@/file"), CL_INVALID_VALUE, "is not a folder");
  check_refused(status({}), CL_INVALID_VALUE, "'ruled.cl' is not in KERNELBIND_SOURCE_DIR");
  check_refused(status({{"ruled.cl", "#include \"rule.h\""}}), CL_BUILD_PROGRAM_FAILURE,
                "'rule.h' is not in KERNELBIND_SOURCE_DIR");
  check_refused(status({{"ruled.cl", std::string("\xff\xfek\0", 4)}}), CL_INVALID_VALUE, "UTF-16");
  CHECK(read(apply.out)[0] == -1);

  const EditedModule edited(parts_module(), {{"lib/two.h", "#define TWO 4"}}, "@:+embedded");
  CHECK(apply.result() == 12);
  CHECK(result_of(parts_bare) == 5);
}
