// Errors, warnings and notes, printed as a compiler prints them.
#pragma once

#include <string>
#include <string_view>

namespace kernelbind::support {

/// A byte of a file. Without a path, a message is about the input as a whole.
struct Position {
  std::string_view path;
  std::string_view text; ///< The whole file's.
  std::size_t offset = 0;

  /// The line that holds it, without its line feed.
  std::string_view line() const;
};

enum class Severity { Note, Warning, Error };

/// Collects the messages about one input. Each quotes its line, with a caret under its position.
class Messages {
public:
  Messages(std::string input_path, bool colour)
      : input_path_(std::move(input_path)), colour_(colour) {}

  void add(Severity severity, Position position, std::string_view text);

  unsigned errors() const { return errors_; }
  const std::string &text() const { return text_; }

private:
  std::string input_path_;
  bool colour_;
  std::string text_;
  unsigned errors_ = 0;
};

} // namespace kernelbind::support
