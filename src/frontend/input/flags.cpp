#include "frontend/input/flags.hpp"

#include "frontend/input/lexer.hpp"
#include "support/vendor_flags.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace kernelbind::frontend {
namespace {

using llvm::StringRef;

/// A pattern that ends in `*` matches any ending.
bool is_among(StringRef flag, std::initializer_list<StringRef> patterns) {
  return std::ranges::any_of(patterns, [&](StringRef pattern) {
    return pattern.consume_back("*") ? flag.starts_with(pattern) : flag == pattern;
  });
}

bool is_for_both(StringRef flag) {
  return is_among(flag, {"-cl-single-precision-constant", "-cl-fast-relaxed-math",
                         "-cl-finite-math-only", "-cl-unsafe-math-optimizations", "-w", "-Werror"});
}

bool is_for_driver(StringRef flag) {
  return is_among(flag, {"-cl-denorms-are-zero", "-cl-fp32-correctly-rounded-divide-sqrt",
                         "-cl-opt-disable", "-cl-strict-aliasing", "-cl-uniform-work-group-size",
                         "-cl-no-subgroup-ifp", "-cl-mad-enable", "-cl-no-signed-zeros",
                         "-cl-kernel-arg-info", "-g"}) ||
         is_for_some_drivers(flag);
}

bool is_for_parser(StringRef flag) {
  return !is_among(flag, {"-Wl,*", "-Wp,*", "-Wa,*"}) &&
         is_among(flag, {"-W*", "-pedantic", "-pedantic-errors", "-cl-ext=*", "-fno-spell-checking",
                         "-fno-caret-diagnostics", "-fno-show-column"});
}

/// What the parse does anyway.
bool is_implied(StringRef flag) {
  return is_among(flag, {"-Xclang", "-xcl", "-fsyntax-only", "-finclude-default-header",
                         "-fdeclare-opencl-builtins", "-nostdinc"});
}

bool alters_layout(StringRef flag) {
  return is_among(flag, {"-fpack-struct*", "-fshort-enums", "-funsigned-char", "-fno-signed-char",
                         "-fmax-type-align*", "-fms-extensions", "-malign-*", "-mms-bitfields",
                         "-mdouble=*"});
}

bool chooses_machine(StringRef flag) {
  return is_among(flag, {"-m16", "-m32", "-m64", "-target", "--target*", "-triple*"});
}

constexpr std::string_view known_flags =
    "the flags are -D, -U, -I, -include, -W..., -w, -g, -O..., the -cl-... of the OpenCL standard "
    "and vendors' own; kernelbind's --options-for SELECTOR=FLAG gives any other to a driver";

/// The macro of `-DNAME`, `-DNAME=1`, `-DNAME(x)=x` or `-UNAME`. Empty for another flag.
std::string_view macro_of(StringRef flag) {
  return is_among(flag, {"-D*", "-U*"}) ? flag.slice(2, flag.find_first_of("=(")) : "";
}

class Sorter {
public:
  /// The flags `for_one_driver` all go to it, known or not, and the parse sees none of them.
  Sorter(const std::vector<std::string> &words, bool for_one_driver)
      : words_(words), for_one_driver_(for_one_driver) {}

  Flags run() {
    for (; at_ < words_.size() && flags_.problem.empty(); ++at_)
      sort(words_[at_]);
    auto &angled = flags_.search_path.angled;
    angled.insert(angled.end(), late_folders_.begin(), late_folders_.end());
    return std::move(flags_);
  }

private:
  void refuse(std::string problem) {
    if (flags_.problem.empty())
      flags_.problem = std::move(problem);
  }

  /// Reads the value of `-Xvalue`, `-X value` or `--name=value` into `value_`.
  bool takes(StringRef name) {
    StringRef rest = words_[at_];
    if (!rest.consume_front(name))
      return false;
    if (rest.empty() && at_ + 1 < words_.size())
      rest = words_[++at_];
    else if (name.starts_with("--") && !rest.consume_front("=") && !rest.empty())
      return false;
    if (rest.empty())
      refuse(fmt::format("{} needs a value", name.str()));
    value_ = rest;
    return true;
  }

  void sort(const std::string &flag) {
    if (takes("-D") || takes("--define-macro")) {
      define();
    } else if (takes("-U") || takes("--undefine-macro")) {
      undefine();
    } else if (for_one_driver_ && is_among(flag, {"-I*", "-iquote*", "-isystem*", "-idirafter*",
                                                  "-include*", "--include*"})) {
      refuse(fmt::format("'{}' cannot be for some devices only, since files are included at "
                         "generation",
                         flag));
    } else if (takes("-I") || takes("--include-directory")) {
      flags_.search_path.angled.push_back(value_);
    } else if (takes("-iquote")) {
      flags_.search_path.quoted.push_back(value_);
    } else if (takes("-isystem") || takes("-idirafter")) {
      late_folders_.push_back(value_);
    } else if (takes("-include") || takes("--include")) {
      flags_.preincludes.push_back(value_);
    } else if (flag.starts_with("-cl-std=")) {
      set_language(flag);
    } else if (flag == "-x" && at_ + 1 < words_.size() && words_[at_ + 1] == "cl") {
      ++at_;
    } else if (!is_implied(flag)) {
      pass_on(flag);
    }
  }

  void pass_on(const std::string &flag) {
    if (alters_layout(flag))
      return refuse(fmt::format("'{}' changes how types are laid out, and a driver would not "
                                "repeat it; use attributes in the source instead",
                                flag));
    if (chooses_machine(flag))
      return refuse(fmt::format("'{}' changes how types are laid out, and only the driver chooses "
                                "the machine; leave it out",
                                flag));
    const bool for_parser = is_for_both(flag) || is_for_parser(flag);
    const bool for_driver = is_for_both(flag) || is_for_driver(flag) || for_one_driver_;
    if (!for_parser && !for_driver)
      return refuse(fmt::format("'{}' is not a flag for OpenCL kernels; {}", flag, known_flags));
    if (for_parser)
      flags_.for_parser.push_back(flag);
    if (for_driver)
      flags_.for_driver.push_back(flag);
    flags_.hides_warnings |= flag == "-w";
    flags_.chooses_warnings |= is_among(flag, {"-W*", "-pedantic*"}) && !flag.starts_with("-Wno-");
  }

  /// The name that `value_` starts with, after which only one of `followers` may come.
  std::string macro_name(std::string_view flag, std::string_view followers) {
    const auto name = Lexer(value_).next();
    if (!name || name->kind != Token::Identifier || name->begin != 0 ||
        (name->end() < value_.size() && followers.find(value_[name->end()]) == followers.npos))
      refuse(fmt::format("'{}{}' does not name a macro", flag, value_));
    else if (value_.find_first_of("\r\n") != value_.npos)
      refuse(fmt::format("the value of {}{} holds a line break", flag, name->text));
    return name ? std::string(name->text) : "";
  }

  void drop_definition(const std::string &name) {
    const auto defines_it = [&](StringRef flag) {
      return flag.starts_with("-D") && macro_of(flag) == name;
    };
    std::erase_if(flags_.for_driver, defines_it);
    std::erase_if(flags_.for_parser, defines_it);
    std::erase(flags_.undefined, name);
  }

  void define() {
    drop_definition(macro_name("-D", "=("));
    flags_.for_parser.push_back("-D" + value_);
    flags_.for_driver.push_back("-D" + value_);
  }

  void undefine() {
    drop_definition(macro_name("-U", ""));
    flags_.for_parser.push_back("-U" + value_);
    if (for_one_driver_)
      flags_.for_driver.push_back("-U" + value_);
    if (is_among(value_, {"_*", "cl_*", "cles_*", "CL_*"}))
      flags_.undefined.push_back(value_);
    flags_.unset.push_back(value_);
  }

  void set_language(const std::string &flag) {
    std::string name = StringRef(flag).split('=').second.upper();
    if (name == "CLC++")
      name += "1.0";
    if (!is_among(name, {"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0", "CLC++1.0", "CLC++2021"}))
      return refuse(fmt::format(
          "'{}' is not supported; use CL1.0, CL1.1, CL1.2, CL2.0, CL3.0, CLC++1.0 or CLC++2021",
          flag));
    if (for_one_driver_ && name.starts_with("CLC++"))
      return refuse(fmt::format("'{}' cannot be for some devices only", flag));
    flags_.standard = name;
    flags_.language_version = name == "CLC++2021"  ? 300
                              : name == "CLC++1.0" ? 200
                                                   : (name[2] - '0') * 100 + (name[4] - '0') * 10;
    std::erase_if(flags_.for_driver, [](StringRef other) { return other.starts_with("-cl-std="); });
    flags_.for_driver.push_back("-cl-std=" + name);
  }

  const std::vector<std::string> &words_;
  bool for_one_driver_;
  std::size_t at_ = 0;
  std::string value_;
  std::vector<std::string> late_folders_;
  Flags flags_;
};

} // namespace

Flags sort_flags(const std::vector<std::string> &words, const std::vector<std::string> &samples) {
  Flags flags = Sorter(words, false).run();
  for (const std::string &sample : samples) {
    const std::string flag = "-D" + sample, name(macro_of(flag));
    if (flags.problem.empty())
      flags.problem = sort_flags({flag}).problem;
    if (flags.problem.empty() && std::ranges::count(flags.for_driver, name, macro_of) != 0)
      flags.problem = fmt::format("macro {} is required at run time, so it cannot also get a value "
                                  "from -D or --variant",
                                  name);
    if (const auto [entry, is_new] = flags.samples.emplace(name, flag); is_new)
      flags.for_parser.push_back(flag);
    else if (flags.problem.empty() && entry->second != flag)
      flags.problem = fmt::format("--require gives macro {} two samples", name);
  }
  return flags;
}

Flags sort_device_flags(const std::vector<std::string> &words) { return Sorter(words, true).run(); }

std::vector<std::string> merge_flags(const std::vector<std::string> &flags) {
  const auto subject = [](StringRef flag) -> std::string_view {
    return flag.starts_with("-cl-std=") ? "-cl-std" : macro_of(flag);
  };
  std::vector<std::string> merged;
  for (const std::string &flag : flags) {
    if (const std::string_view name = subject(flag); !name.empty())
      std::erase_if(merged, [&](const std::string &earlier) { return subject(earlier) == name; });
    merged.push_back(flag);
  }
  return merged;
}

std::set<std::string> macros_in(const std::vector<std::string> &flags) {
  std::set<std::string> names;
  for (const std::string &flag : flags)
    if (const std::string_view name = macro_of(flag); !name.empty())
      names.emplace(name);
  return names;
}

std::string advise_on_option(const std::string &word) {
  // A flag may need a value, which is a word of its own.
  if (word == "-x")
    return "the language is OpenCL C, or C++ for OpenCL with -cl-std=CLC++2021";
  if (sort_flags({word}).problem.empty() || sort_flags({word, "cl"}).problem.empty())
    return "flags for Clang go after '--'";
  return word.starts_with("--")
             ? ""
             : fmt::format("it is no flag for OpenCL kernels either: {}", known_flags);
}

} // namespace kernelbind::frontend
