// Changes to the text of a source. None adds or removes a line.
//
// A token may come from a macro's body. That one use of the macro then gets an edited copy of the
// macro, so the macros within it stay for the host's compiler to expand.
#pragma once

#include "frontend/outliner/parse/unit.hpp"

#include <map>
#include <set>

namespace kernelbind::outliner {

class Edits {
public:
  explicit Edits(const Unit &unit) : unit_(unit) {}

  /// Where a token is written: in a file, or in the body of one use of a macro.
  clang::SourceLocation written_at(clang::SourceLocation token) const;

  void insert_before(clang::SourceLocation token, const std::string &text);
  void insert_after(clang::SourceLocation token, const std::string &text);
  /// The tokens are written in one file or macro.
  void replace(clang::SourceRange tokens, const std::string &text);
  /// Does nothing if these bytes have been replaced already.
  void replace_bytes(clang::SourceLocation start, unsigned length, const std::string &text);
  /// Puts brackets around the tokens, if that can be done in one file or macro. They keep new
  /// commas from splitting a macro's argument.
  void parenthesise(clang::SourceRange tokens);

  /// The files that have changes.
  std::vector<clang::FileID> files() const;
  std::string text_of(clang::FileID file) const;
  /// The directives that define the copies of macros.
  std::string macro_definitions() const;

private:
  enum class Order { Closing, Opening, Insertion, Replacement };
  struct Edit {
    unsigned offset;
    Order order;
    unsigned length;
    std::string text;
    auto operator<=>(const Edit &) const = default;
  };

  void add(clang::SourceLocation place, Order order, unsigned length, const std::string &text);
  void copy_macro(clang::SourceLocation place);
  const clang::MacroInfo *macro_of(clang::FileID expansion) const;
  unsigned length_of(clang::SourceLocation token) const;
  std::string edited(clang::FileID buffer, llvm::StringRef text) const;

  const Unit &unit_;
  std::map<clang::FileID, std::set<Edit>> edits_;
  std::map<clang::FileID, std::string> macro_names_;
};

} // namespace kernelbind::outliner
