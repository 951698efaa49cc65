#include "frontend/outliner/rewrite/edits.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/MacroInfo.h>
#include <fmt/format.h>

namespace kernelbind::outliner {

clang::SourceLocation Edits::written_at(clang::SourceLocation token) const {
  while (unit_.sources().isMacroArgExpansion(token))
    token = unit_.sources().getImmediateSpellingLoc(token);
  return token;
}

unsigned Edits::length_of(clang::SourceLocation token) const {
  return clang::Lexer::MeasureTokenLength(unit_.sources().getSpellingLoc(token), unit_.sources(),
                                          unit_.context().getLangOpts());
}

/// Null for a token that `##` made.
const clang::MacroInfo *Edits::macro_of(clang::FileID expansion) const {
  const auto found =
      unit_.macros.find(unit_.sources().getSLocEntry(expansion).getExpansion().getSpellingLoc());
  return found == unit_.macros.end() ? nullptr : found->second;
}

void Edits::add(clang::SourceLocation place, Order order, unsigned length,
                const std::string &text) {
  const bool is_after = order == Order::Closing;
  const auto [buffer, offset] = unit_.sources().getDecomposedLoc(place);
  if (place.isMacroID() && macro_names_.count(buffer) == 0)
    copy_macro(place);
  edits_[buffer].insert({offset + (is_after ? length_of(place) : 0), order, length, text});
}

void Edits::copy_macro(clang::SourceLocation place) {
  const clang::SourceManager &sources = unit_.sources();
  const clang::MacroInfo *macro = macro_of(sources.getFileID(place));
  if (!macro)
    return unit_.error(place, "a kernel's lambda or class cannot be made of pasted tokens");
  const std::string name(sources.getCharacterData(macro->getDefinitionLoc()),
                         length_of(macro->getDefinitionLoc()));
  if (llvm::any_of(macro->tokens(), [&](const clang::Token &token) {
        return token.getIdentifierInfo() && token.getIdentifierInfo()->getName() == name;
      }))
    return unit_.error(place, "a kernel cannot be in a macro that holds its own name");
  const std::string copy = fmt::format("{}_kernelbind_{}", name, macro_names_.size());
  macro_names_[sources.getFileID(place)] = copy;

  // The name may be an argument, or be pasted together. Each such use gets a name of its own, in
  // the macro that does so.
  clang::SourceRange use = sources.getImmediateExpansionRange(place).getBegin();
  if (const clang::SourceLocation token = use.getBegin(); token.isMacroID()) {
    const bool is_argument = sources.isMacroArgExpansion(token);
    if (is_argument ? sources.getFileIDSize(sources.getFileID(token)) == name.size()
                    : !macro_of(sources.getFileID(token)))
      use = sources.getImmediateExpansionRange(token).getAsRange();
  }
  replace(use, copy);
}

void Edits::insert_before(clang::SourceLocation token, const std::string &text) {
  add(written_at(token), Order::Insertion, 0, text);
}

void Edits::insert_after(clang::SourceLocation token, const std::string &text) {
  add(written_at(token), Order::Closing, 0, text);
}

void Edits::replace(clang::SourceRange tokens, const std::string &text) {
  const clang::SourceLocation first = written_at(tokens.getBegin()),
                              last = written_at(tokens.getEnd());
  const clang::SourceManager &sources = unit_.sources();
  add(first, Order::Replacement,
      sources.getFileOffset(last) + length_of(last) - sources.getFileOffset(first), text);
}

void Edits::replace_bytes(clang::SourceLocation start, unsigned length, const std::string &text) {
  const auto [file, offset] = unit_.sources().getDecomposedLoc(start);
  std::set<Edit> &edits = edits_[file];
  const auto next = edits.lower_bound({offset, Order::Replacement, 0, ""});
  if (next == edits.end() || next->offset != offset)
    edits.insert({offset, Order::Replacement, length, text});
}

void Edits::parenthesise(clang::SourceRange tokens) {
  const clang::SourceManager &sources = unit_.sources();
  // The token, and then the uses of the macros that it begins or ends.
  const auto outwards = [&](clang::SourceLocation token, bool is_end) {
    std::vector<clang::SourceLocation> places{written_at(token)};
    while (places.back().isMacroID()) {
      const clang::MacroInfo *macro = macro_of(sources.getFileID(places.back()));
      if (!macro || (is_end ? macro->tokens().back() : macro->tokens().front()).getLocation() !=
                        sources.getSpellingLoc(places.back()))
        break;
      const clang::CharSourceRange use = sources.getImmediateExpansionRange(places.back());
      if (sources.isMacroArgExpansion(use.getBegin())) // It is called far from its name.
        break;
      places.push_back(written_at(is_end ? use.getEnd() : use.getBegin()));
    }
    return places;
  };
  for (const clang::SourceLocation first : outwards(tokens.getBegin(), false))
    for (const clang::SourceLocation last : outwards(tokens.getEnd(), true))
      if (sources.getFileID(first) == sources.getFileID(last)) {
        add(first, Order::Opening, 0, " (");
        return add(last, Order::Closing, 0, ")");
      }
}

std::vector<clang::FileID> Edits::files() const {
  std::vector<clang::FileID> files;
  for (const auto &[buffer, edits] : edits_)
    if (unit_.sources().getSLocEntry(buffer).isFile())
      files.push_back(buffer);
  return files;
}

std::string Edits::edited(clang::FileID buffer, llvm::StringRef text) const {
  std::string result;
  std::size_t done = 0;
  if (const auto found = edits_.find(buffer); found != edits_.end())
    for (const Edit &edit : found->second) {
      result += text.slice(done, edit.offset);
      result += edit.text;
      for (std::size_t lines = text.substr(edit.offset, edit.length).count('\n'); lines-- > 0;)
        result += "\\\n";
      done = edit.offset + edit.length;
    }
  return result + text.substr(done).str();
}

std::string Edits::text_of(clang::FileID file) const {
  return edited(file, unit_.sources().getBufferData(file));
}

std::string Edits::macro_definitions() const {
  const clang::SourceManager &sources = unit_.sources();
  std::string text;
  for (const auto &[expansion, name] : macro_names_) {
    const clang::MacroInfo &macro = *macro_of(expansion);
    const clang::SourceLocation original = macro.getDefinitionLoc();
    const char *body = sources.getCharacterData(macro.tokens().front().getLocation());
    text += fmt::format(
        "{}#define {}{}{}\n", unit_.line_directive(original), name,
        std::string_view(sources.getCharacterData(original) + length_of(original), body),
        edited(expansion, {body, macro.getDefinitionLength(sources)}));
  }
  return text;
}

} // namespace kernelbind::outliner
