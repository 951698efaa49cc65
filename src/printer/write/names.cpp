#include "printer/write/names.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

constexpr StringLiteral words =
    // Keywords and types, with the vendors'.
    "asm auto break case channel complex const constant continue default do else enum extern false "
    "for generic global goto if imaginary inline kernel local main pipe private read_only "
    "read_write "
    "register restrict return signed sizeof static struct switch true typedef typeof uniform union "
    "unsigned vec_step void volatile while write_only linux unix i386 defined kernel_exec "
    // Functions.
    "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh "
    "atanpi "
    "barrier bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot "
    "erf "
    "erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hadd hypot ilogb "
    "isequal "
    "isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal "
    "isnotequal isordered isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad "
    "mad24 "
    "mad_hi mad_sat max maxmag mem_fence min minmag mix modf mul24 mul_hi nan nextafter normalize "
    "popcount pow pown powr prefetch printf radians remainder remquo rhadd rint rootn rotate round "
    "rsqrt select shuffle shuffle2 sign signbit sin sincos sinh sinpi smoothstep sqrt step sub_sat "
    "tan "
    "tanh tanpi tgamma to_global to_local to_private trunc upsample wait_group_events "
    // Macros.
    "INFINITY MAXFLOAT NAN NULL";

} // namespace

bool is_word_of_opencl(StringRef name) {
  static const StringSet<> listed = [] {
    StringSet<> set;
    for (const StringRef word : split(words, ' '))
      set.insert(word);
    return set;
  }();
  static const Regex families("^(u?(char|short|int|long)|bool|half|float|double|quad)([0-9]+(x[0-9]"
                              "+)?)?$|_t$|^v(load|store)|"
                              "^(as|async|atom|atomic|cl|cles|convert|fast|get|half|kb|memory|"
                              "native|read|sub_group|work_group|write)_|"
                              "^(_|(ATOMIC|CHAR|CL|CLK|DBL|FLT|FP|HALF|HUGE|INT|LONG|M|POCL|SCHAR|"
                              "SHRT|UCHAR|UINT|ULONG|USHRT)_)");
  return listed.contains(name) || families.match(name);
}

std::string plain_name(StringRef name) {
  const std::string whole = name.starts_with("_Z") ? demangle(name.str()) : name.str();
  name = StringRef(whole).substr(whole.rfind(':') + 1);
  name.consume_front("__const.");
  return name.drop_until(isAlpha)
      .take_while([](char each) { return isAlnum(each) || each == '_'; })
      .str();
}

std::string Names::fresh(StringRef wish) {
  // Drivers have macros of their own, in capitals.
  std::string stem = wish.empty() ? "t" : wish.lower();
  if (is_word_of_opencl(stem + "_1") && !wish.starts_with("kb_"))
    stem.insert(0, "my_");
  for (unsigned &count = counts_[stem];; ++count) {
    std::string name = count == 0 ? stem : stem + (wish.empty() ? "" : "_") + std::to_string(count);
    if ((count != 0 || wish.starts_with("kb_") || !is_word_of_opencl(name)) &&
        taken_.insert(name).second)
      return name;
  }
}

} // namespace kernelbind::printer
