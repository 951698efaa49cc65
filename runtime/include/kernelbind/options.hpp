// Build options for a launch: flags, macros and included files. They follow the module's own.
#ifndef KERNELBIND_OPTIONS_HPP
#define KERNELBIND_OPTIONS_HPP

#include <kernelbind/detail/macros.hpp>
#include <kernelbind/module.h>
#include <kernelbind/options.h>

#include <string>

KB_BEGIN_NAMES
namespace kb {

/// One reference to a kb_option_set, which handle() gives.
using options_handle = detail::object<const kb_option_set *>;

/// kb::options("-cl-mad-enable").define("TILE", 32).define<cl_float4>("T")
///
/// Each addition changes a named object in place, and returns a new value from a const or a
/// temporary one. Copies and launches that were made earlier never change. Equal values share their
/// builds, and any number of threads may use one.
///
/// It is also a std::string, as kb_options_text() gives it, because programs use
/// kb::options(module) as one.
class options : public std::string {
  template <class Text>
  using if_text = detail::require<std::is_convertible_v<const Text &, std::string> &&
                                  !std::is_base_of_v<options, Text>>;

public:
  options() = default;
  /// `text` is split as a shell would split it.
  explicit options(const std::string &text) : options(parse(text)) {}
  explicit options(const char *text) : options(parse(text ? text : "")) {}
  /// The text last given to set_options(), or "".
  explicit options(const kb_module *which) : std::string(detail::check_result(kb_options(which))) {}
  explicit options(std::nullptr_t) : options(static_cast<const kb_module *>(nullptr)) {}

  /// Text that is converted or assigned is kept as it is, and checked when the value is used. So
  /// `shown ? kb::options(module) : "none"` is that text, as it would be with a plain string.
  template <class Text, if_text<Text> = 0>
  options(const Text &text) : std::string(text) {}

  /// Shares a C set, which cannot be added to afterwards.
  static options borrow(const kb_option_set *set) {
    return options(options_handle(detail::retained(set)));
  }

  template <class Text, detail::require<std::is_assignable_v<std::string &, const Text &> &&
                                        !std::is_base_of_v<options, Text>> = 0>
  options &operator=(const Text &text) {
    std::string::operator=(text);
    return *this;
  }

  /// Adds other options, or more text.
  options &add(const options &other) & {
    return change([&](kb_option_set *set) { return kb_merge_options(set, other.raw().handle()); });
  }
  [[nodiscard]] options add(const options &other) const & {
    options more = *this;
    more.add(other);
    return more;
  }

  /// Defines a macro as an exact number, as a bool's or an enumerator's number, or as text.
  template <class Value>
  options &define(const std::string &name, const Value &value) & {
    return change([&](kb_option_set *set) {
      return detail::define(set, detail::whole_text(name, "a macro's name"), value);
    });
  }
  template <class Value>
  [[nodiscard]] options define(const std::string &name, const Value &value) const & {
    options more = *this;
    more.define(name, value);
    return more;
  }

  /// Defines a macro as a scalar or vector type's name in OpenCL C. Without a type, it is 1.
  template <class Type = void>
  options &define(const std::string &name) & {
    constexpr const char *type = detail::opencl_name<std::remove_cv_t<Type>>();
    static_assert(std::is_void_v<Type> || type != nullptr,
                  "define<Type>() takes a scalar or vector type: give another type's name as text");
    return define(name, type);
  }
  template <class Type = void>
  [[nodiscard]] options define(const std::string &name) const & {
    options more = *this;
    more.define<Type>(name);
    return more;
  }

  /// Supplies or replaces the file that the source includes as `name`.
  options &include(const std::string &name, const std::string &text) & {
    return change([&](kb_option_set *set) {
      return kb_add_include(set, detail::whole_text(name, "an included file's name"),
                            detail::whole_text(text, "an included file"));
    });
  }
  [[nodiscard]] options include(const std::string &name, const std::string &text) const & {
    options more = *this;
    more.include(name, text);
    return more;
  }

  /// The C form, which lasts as long as the result. It is null for no options.
  options_handle raw() const {
    if (empty())
      return {};
    if (compare(kb_options_text(set_.handle())) == 0)
      return set_;
    // The text is a module's, or has been given as a string.
    return parse(*this);
  }

private:
  static options_handle parse(const std::string &text) {
    kb_option_set *parsed = nullptr;
    detail::check(kb_create_options(detail::whole_text(text, "the options"), &parsed));
    return options_handle(parsed);
  }

  explicit options(options_handle set)
      : std::string(kb_options_text(set.handle())), set_(std::move(set)) {}

  template <class Add>
  options &change(Add add_to) {
    kb_option_set *made = nullptr;
    detail::check(kb_copy_options(raw().handle(), &made));
    options_handle owned(made);
    detail::check(add_to(made));
    return *this = options(std::move(owned));
  }

  options_handle set_;
};

} // namespace kb
KB_END_NAMES

template <>
struct std::hash<kb::options> : std::hash<std::string> {};

#endif
