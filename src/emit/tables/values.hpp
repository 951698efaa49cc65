// What the description of the tables is written with. Each value has two forms, C text and the
// value itself, and a back end keeps the form that it needs.
#pragma once

#include "support/strings.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace kernelbind::emit {

/// By default it is zero, or null.
template <class T>
struct Value {
  std::string text = std::is_pointer_v<T> ? "KB_NULL" : "0";
  T value{};
};

template <class T>
using Pointer = Value<const T *>;

/// Initialises a member of any integer type.
struct Integer {
  std::uint64_t bits;

  template <std::integral T>
  operator T() const {
    return static_cast<T>(bits);
  }
};

/// A constant of the ABI or of OpenCL, which the text gives by its name.
#define KB_NAMED(constant) (Value<Integer>{#constant, {constant}})

/// Makes a member of a Row start a line.
template <class T>
Value<T> on_new_line(Value<T> member) {
  member.text.insert(0, "\n     ");
  return member;
}

/// Adds a member's text to that of a Row.
inline void append_member(llvm::SmallVectorImpl<char> &row, std::string_view member) {
  row.push_back(row.empty() ? '{' : ',');
  if (row.size() > 1 && !member.starts_with('\n'))
    row.push_back(' ');
  row.append(member.begin(), member.end());
}

/// A struct, from a Value or an integer for each member. If several members define arrays, write it
/// with braces: they evaluate in order, so that the output does not vary with the compiler.
template <class T>
class Row : public Value<T> {
public:
  Row(const auto &...members) : Value<T>{{}, T{value_of(members)...}} {
    llvm::SmallString<512> all;
    (append(all, members), ...);
    all += '}';
    this->text = all.str();
  }

private:
  static Integer value_of(std::uint64_t number) { return {number}; }
  template <class Member>
  static Member value_of(const Value<Member> &member) {
    return member.value;
  }

  static void append(llvm::SmallVectorImpl<char> &all, std::uint64_t number) {
    const fmt::format_int digits(number);
    append_member(all, {digits.data(), digits.size()});
  }
  template <class Member>
  static void append(llvm::SmallVectorImpl<char> &all, const Value<Member> &member) {
    append_member(all, member.text);
  }
};

/// The elements of an array.
template <class T>
struct Items {
  std::string text;
  llvm::SmallVector<T, 4> values;

  void add(const Value<T> &item) {
    text.append(values.empty() ? "" : ", ").append(item.text);
    values.push_back(item.value);
  }
  void add_line(const Value<T> &item) {
    constexpr std::size_t typical_bytes = 512;
    if (text.empty())
      text.reserve(typical_bytes);
    text.append("\n    ").append(item.text).push_back(',');
    values.push_back(item.value);
  }
  std::uint32_t size() const { return static_cast<std::uint32_t>(values.size()); }
};

/// Where the tables go: into C source, or into memory.
class Backend {
public:
  virtual Pointer<char> string(std::string_view text) = 0;
  /// Strings that join to `text`, and a null.
  virtual Items<const char *> pieces(std::string_view text) = 0;
  /// `data` must outlive the back end.
  virtual Pointer<char> bytes(const std::shared_ptr<const std::string> &data) = 0;
  /// Says that the tables from here on need this header of <kernelbind/>.
  virtual void include(std::string_view /*header*/) {}

  /// Defines an array of C's `type`, whose name holds `role`. C has no empty arrays, so that is
  /// null.
  template <class T>
  Pointer<T> array(std::string_view type, std::string_view role, Items<T> items) {
    if (items.values.empty())
      return {};
    Pointer<void> made = define(type, role, std::move(items.text),
                                as_bytes(std::span(items.values.data(), items.size())));
    return {std::move(made.text), static_cast<const T *>(made.value)};
  }

  /// The same for one element, whose text follows `gap`.
  template <class T>
  Pointer<T> object(std::string_view type, std::string_view role, const Value<T> &item,
                    std::string_view gap = "") {
    return array(type, role, Items<T>{concat(gap, item.text), {item.value}});
  }

  Pointer<std::uint32_t> numbers(std::string_view role, const auto &all) {
    llvm::SmallString<64> text;
    for (const std::uint64_t number : all) {
      const fmt::format_int digits(number);
      if (!text.empty())
        text += ", ";
      text.append(digits.data(), digits.data() + digits.size());
    }
    return array("const uint32_t", role,
                 Items<std::uint32_t>{std::string(text), {all.begin(), all.end()}});
  }

protected:
  ~Backend() = default;
  virtual Pointer<void> define(std::string_view type, std::string_view role, std::string text,
                               std::span<const std::byte> values) = 0;
};

} // namespace kernelbind::emit
