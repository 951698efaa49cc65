// Options as values: making, comparing and refusing them, and the numbers that they carry.
#include "fixture.hpp"
#include "literals.kb.hpp"
#include "support/process.hpp"
#include "tunable.kb.hpp"

#include <bit>
#include <clocale>
#include <cstring>
#include <limits>
#include <locale>
#include <random>
#include <sstream>
#include <unordered_set>

namespace kernelbind::test {
namespace {

using OptionSet = Owned<kb_option_set *, kb_release_options>;

std::string text_of(const kb::options &options) { return options; }

/// Macros, with the bytes that a kernel must find in each.
class Literals {
public:
  template <class InKernel>
  void add(auto value) {
    const std::string index = std::to_string(sizes_.size());
    options_.define("V" + index, value);
    puts_ += "PUT(" + index + ", V" + index + ") ";
    const auto expected = static_cast<InKernel>(value);
    std::memcpy(&bits_.emplace_back(), &expected, sizeof expected);
    sizes_.push_back(sizeof expected);
  }

  template <class Real, class Bits>
  void add_reals() {
    using Limits = std::numeric_limits<Real>;
    for (const Real value :
         {Real(0.1), Real(1) / 3, Real(-0.0), Real(1), Real(1e20), Real(123456792), Limits::min(),
          Limits::max(), Limits::lowest(), Limits::infinity(), -Limits::infinity()})
      add<Real>(value);
    std::mt19937_64 random(1);
    for (int count = 0; count < 20; ++count)
      if (const auto value = std::bit_cast<Real>(static_cast<Bits>(random())); std::isnormal(value))
        add<Real>(value);
  }

  void check_on_device() const {
    const auto bytes = kb::buffer<cl_uchar>::filled(8 * sizes_.size(), 0);
    const kb::buffer<cl_int> sizes(sizes_.size());
    literals::put(kb::launch(1).options(options_.define("PUT_ALL", puts_)), bytes, sizes);
    CHECK(sizes.read() == sizes_);
    CHECK(read<cl_ulong>(bytes.handle(), bits_.size()) == bits_);
  }

private:
  kb::options options_;
  std::string puts_;
  std::vector<cl_ulong> bits_;
  Ints sizes_;
};

} // namespace

TEST_CASE("options are equal whatever the order and the spelling of their macros") {
  const kb::options first = kb::options("-cl-mad-enable").define("B", 2).define("A");
  CHECK(text_of(first) == "-cl-mad-enable -DA=1 -DB=2");
  CHECK(first == kb::options("-D A -DB=7 -cl-mad-enable\r\n'-DB=2'"));
  CHECK(first != first.define("B", 3));
  CHECK(first != first.add("-UB"));
  CHECK(first.include("a.h", "1") == first.include("a.h", "2").include("a.h", "1"));
  CHECK(first.include("a.h", "1") != first.include("a.h", "2"));
  CHECK(kb::options().add(first.include("a.h", "1")) == first.include("a.h", "1"));
  CHECK(first.add(first.define("C")) == first.define("C"));
  CHECK(std::unordered_set{first, first.define("A", 1), first.define("A", 2)}.size() == 2);

  const kb::options quoted = kb::options().define("S(x)", R"(x "it's \ here")");
  CHECK(kb::options(text_of(quoted)) == quoted);
  CHECK(kb::options().define("A", "1 -DB=2") != kb::options("-DA=1 -DB=2"));
}

TEST_CASE("the text of options may be a file's") {
  CHECK(text_of(kb::options("\xEF\xBB\xBF-DA=1 \\\r\n  -DB=2\\\n3\r\n")) == "-DA=1 -DB=23");
}

TEST_CASE("an addition changes no copy, and no launch that was made earlier") {
  kb::options named("-DA=1");
  const kb::options copy = named;
  const kb::launch how = kb::launch(1).options(named);
  CHECK(copy.raw() == named.raw());
  named.define("A", 2).add("-w");
  CHECK(text_of(named) == "-w -DA=2");
  CHECK(text_of(copy) == "-DA=1");
  CHECK(std::string(kb_options_text(how.raw().options)) == "-DA=1");
  CHECK_THROWS(named.define("not a name"));
  CHECK(text_of(named) == "-w -DA=2");
}

TEST_CASE("a C set cannot change once it is used or retained") {
  OptionSet used, retained, copy;
  REQUIRE_OK(kb_create_options("-DGAIN=3", used.address()));
  REQUIRE_OK(kb_define_uint(used, "BIAS", 40));
  REQUIRE_OK(kb_copy_options(used, retained.address()));
  REQUIRE_OK(kb_build_with(tunable_module(), used, nullptr));
  const kb::options borrowed = kb::options::borrow(retained);
  for (const OptionSet *set : {&used, &retained}) {
    CHECK_FAILS(kb_define(*set, "LATE", nullptr), CL_INVALID_OPERATION, "kb_copy_options");
    CHECK(kb_options_text(*set) == text_of(borrowed));
  }
  REQUIRE_OK(kb_copy_options(used, copy.address()));
  REQUIRE_OK(kb_define_double(copy, "BIAS", 0.25));
  CHECK(std::string(kb_options_text(copy)) == "-DBIAS=0.25 -DGAIN=3");
}

TEST_CASE("malformed options are refused by name") {
  const auto refuses = [](const char *text, const char *cause) {
    OptionSet set;
    CHECK_FAILS(kb_create_options(text, set.address()), CL_INVALID_BUILD_OPTIONS, cause);
    CHECK(set == nullptr);
    CHECK_THROWS_WITH(kb::options(text), contains(cause));
    CHECK_THROWS_WITH(kb::launch(1).options(text), contains(cause));
  };
  refuses("-DA='open", "never closed");
  refuses("TILE=4", "'TILE=4' is not an option");
  refuses("-DT=unsigned int", "'int' is not an option");
  refuses("-D A 4", "'4' is not an option");
  refuses("-Werror x", "'x' is not an option");
  refuses("-w x", "'x' is not an option");
  refuses("- DA", "'-' is not an option");
  refuses("-D4X=1", "'-D4X=1' does not name a macro");
  refuses("-w -D", "end in -D");
  refuses("-w -I", "end in -I");
  CHECK(text_of(kb::options("-I 'a b' -mllvm x")) == "-I 'a b' -mllvm x");

  const kb::options none;
  for (const std::string name : {"", "4X", "A B", "A=1", "F(x", "F(x) y", "A\n"})
    CHECK_THROWS_WITH(none.define(name, 1), contains('\'' + name + "' does not name a macro"));
  for (const char *value : {"1\n#define B", "1 \\", "1 /* open"})
    CHECK_THROWS_WITH(none.define("A", value), contains("macro A must end on the line"));
  CHECK_THROWS_WITH(none.include("a\".h", ""), contains("does not name an included file"));
  if constexpr (std::numeric_limits<long double>::digits > std::numeric_limits<double>::digits)
    CHECK_THROWS_WITH(none.define("A", 0.1L), contains("cannot hold the value of macro A"));

  const std::string cut("A\0B", 3);
  CHECK_THROWS_WITH(kb::options("-D" + cut), contains("null character in the options"));
  CHECK_THROWS_WITH(none.add("-D" + cut), contains("null character in the options"));
  CHECK_THROWS_WITH(kb::set_options(tunable_module(), "-D" + cut), contains("null character"));
  CHECK_THROWS_WITH(none.define(cut), contains("null character in a macro's name"));
  CHECK_THROWS_WITH(none.define("A", cut), contains("null character in a macro's value"));
  CHECK_THROWS_WITH(none.include("a.h", cut), contains("null character in an included file"));

  OptionSet set;
  REQUIRE_OK(kb_create_options(nullptr, set.address()));
  CHECK_FAILS(kb_create_options("", nullptr), CL_INVALID_VALUE, "the place for the options");
  CHECK_FAILS(kb_define_int(nullptr, "A", 1), CL_INVALID_VALUE, "the set of options is null");
  CHECK_FAILS(kb_define(set, nullptr, "1"), CL_INVALID_VALUE, "the macro's name is null");
  CHECK_FAILS(kb_add_include(set, "a.h", nullptr), CL_INVALID_VALUE, "the file's text is null");
  CHECK_FAILS(kb_add_options(set, "-DA x"), CL_INVALID_BUILD_OPTIONS, "'x'");
  CHECK(kb_add_options(set, nullptr) == CL_SUCCESS);
  CHECK(std::string(kb_options_text(set)).empty());
}

TEST_CASE("a number reaches the kernel bit for bit") {
  enum class Mode : unsigned char { third = 2 };
  Literals all;
  for (const cl_int value : {0, -3, INT32_MIN, INT32_MAX})
    all.add<cl_int>(value);
  all.add<cl_int>(size_t{32});
  all.add<cl_int>(true);
  all.add<cl_int>('a');
  all.add<cl_int>(Mode::third);
  all.add<cl_long>(UINT32_MAX);
  all.add<cl_long>(INT64_MIN);
  all.add<cl_long>(INT64_MAX);
  all.add<cl_ulong>(UINT64_MAX);
  all.add_reals<float, cl_uint>();
  if (available(kb::default_device().has_extension("cl_khr_fp64"), "doubles"))
    all.add_reals<double, cl_ulong>();
  all.check_on_device();
}

TEST_CASE("macros are spelt as the manual says") {
  const kb::options none;
  CHECK(text_of(none.define("N", -3).define("U", 32U).define("X", std::nanf(""))) ==
        "-DN=(-3) -DU=32 -DX=(NAN)");
  CHECK(text_of(none.define<cl_float4>("A")
                    .define<const cl_uchar16>("B")
                    .define<std::int64_t>("C")
                    .define<unsigned short>("D")
                    .define<double>("E")) ==
        "-DA=float4 -DB=uchar16 -DC=long -DD=ushort -DE=double");
}

TEST_CASE("a number is written alike under a locale with a decimal comma") {
  const ScratchFolder folder;
  folder.write("source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\n"
                         "END LC_NUMERIC\n");
  // It reports the categories that are left out, and so fails even when it has done its work.
  if (!is_windows)
    run({"env", "localedef", "--force", "--inputfile", (folder / "source").string(),
         (folder / "comma").string()});
  const Variable path("LOCPATH", folder.path().string().c_str());
  SKIP_UNLESS(std::setlocale(LC_NUMERIC, is_windows ? "German" : "comma") != nullptr, "localedef");
  const std::string by_printf = std::to_string(0.5);
  const kb::options options =
      kb::options().define("A", 0.5F).define("B", 1234.5).define("C", 12345);
  std::setlocale(LC_NUMERIC, "C");
  CHECK(by_printf == "0,500000");
  CHECK(text_of(options) == "-DA=0.5f -DB=1234.5 -DC=12345");
}

TEST_CASE("a module's options are a string in each way that programs use one") {
  const kb_module *module = tunable_module();
  const std::string given = "-DB  -DA";
  kb::set_options(module, given);
  const std::string copied = kb::options(module);
  const std::string &referred = kb::options(module);
  CHECK(copied == given);
  CHECK(referred == given);
  CHECK(kb::options(module) + " -w" == given + " -w");
  CHECK(std::strcmp(kb::options(module).c_str(), kb_options(module)) == 0);
  CHECK((std::ostringstream() << kb::options(module)).str() == given);
  for (const bool is_shown : {true, false}) {
    CHECK((is_shown ? kb::options(module) : "it's off") == (is_shown ? given : "it's off"));
    CHECK((is_shown ? kb::options(module) : std::string("off")) == (is_shown ? given : "off"));
  }

  auto deduced = kb::options(module);
  deduced += " -DC";
  kb::set_options(module, deduced);
  CHECK(kb::options(module) == given + " -DC");
  CHECK(text_of(deduced.define("D")) == "-DA=1 -DB=1 -DC=1 -DD=1");
  deduced = "any text";
  CHECK(deduced == "any text");
  std::vector history{kb::options(module)};
  history.push_back(copied + " and more");
  CHECK(history.back() == given + " and more");
  CHECK_THROWS_WITH(kb::options(nullptr), contains("the module is null"));
  kb::set_options(module, "");
  CHECK(kb::options(module).empty());
}

} // namespace kernelbind::test
