// Build options for a launch: flags, macros and included files. They follow the module's own.
#ifndef KERNELBIND_OPTIONS_HPP
#define KERNELBIND_OPTIONS_HPP

#include <kernelbind/detail/macros.hpp>
#include <kernelbind/module.h>
#include <kernelbind/options.h>

#include <string>

namespace kb {

/// kb::options("-cl-mad-enable").define("TILE", 32).define<cl_float4>("T")
///
/// Each addition changes a named object in place, and returns a new value from a const or a
/// temporary one. Copies and launches that were made earlier never change. Equal values share their
/// builds, and any number of threads may use one.
///
/// It is also a std::string, as kb_options_text() gives it, because programs use
/// kb::options(module) as one.
class options : public std::string {
  using reference = detail::object<const kb_option_set *>;

public:
  options() = default;
  /// `text` is split as a shell would split it.
  options(const std::string &text) { add(text); }
  options(const char *text) { add(text ? text : ""); }
  /// The text last given to set_options(), or "".
  explicit options(const kb_module *which) : std::string(detail::check_result(kb_options(which))) {}

  /// Shares a C set, which cannot be added to afterwards.
  static options borrow(const kb_option_set *set) {
    return options(reference(detail::retained(set)));
  }

  /// Text that is assigned is kept as it is, and checked when the value is used.
  template <class Text, detail::require<std::is_assignable_v<std::string &, const Text &> &&
                                        !std::is_base_of_v<options, Text>> = 0>
  options &operator=(const Text &text) {
    std::string::operator=(text);
    return *this;
  }

  /// Adds more text.
  options &add(const std::string &text) & {
    return change([&](kb_option_set *set) {
      return kb_add_options(set, detail::whole_text(text, "the options"));
    });
  }
  [[nodiscard]] options add(const std::string &text) const & {
    options more = *this;
    more.add(text);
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

  /// A reference to the C form, which its handle() gives. That is null for no options.
  reference raw() const {
    if (empty())
      return {};
    if (compare(kb_options_text(set_.handle())) == 0)
      return set_;
    // The text is a module's, or has been changed as a string.
    kb_option_set *parsed = nullptr;
    detail::check(kb_create_options(detail::whole_text(*this, "the options"), &parsed));
    return reference(parsed);
  }

private:
  explicit options(reference set)
      : std::string(kb_options_text(set.handle())), set_(std::move(set)) {}

  template <class Add>
  options &change(Add add_to) {
    kb_option_set *made = nullptr;
    detail::check(kb_copy_options(raw().handle(), &made));
    reference owned(made);
    detail::check(add_to(made));
    return *this = options(std::move(owned));
  }

  reference set_;
};

} // namespace kb

#endif
