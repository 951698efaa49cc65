// Errors, warnings and notes, printed as a compiler prints them.
#pragma once

#include "source/files.hpp"

#include <string>
#include <string_view>

namespace kernelbind::source {

/// A byte of a file. Without a file, a message is about the input as a whole.
struct Place {
  const File *file = nullptr;
  std::size_t offset = 0;
};

enum class Severity { Note, Warning, Error };

class Messages {
public:
  Messages(std::string input_path, bool colour)
      : input_path_(std::move(input_path)), colour_(colour) {}

  void add(Severity severity, Place place, std::string_view text);

  unsigned errors() const { return errors_; }
  const std::string &text() const { return text_; }

private:
  std::string input_path_;
  bool colour_;
  std::string text_;
  unsigned errors_ = 0;
};

/// The line that holds `place`, without its line feed.
std::string_view line_at(Place place);

} // namespace kernelbind::source
