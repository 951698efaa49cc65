#include "frontend/instrument/edits.hpp"

#include "frontend/input/lexer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace kernelbind::frontend::instrument {
namespace {

/// Text that goes in at an offset. Pieces at one offset close inner edits first, then open outer
/// edits first.
struct Piece {
  enum Stage { Closes, NewLines, Opens, Renames };
  std::size_t offset;
  Stage stage;
  std::pair<std::ptrdiff_t, int> rank;
  std::string text;
  std::size_t removed = 0;
};

std::string with_pieces(const std::string &text, Span span, std::vector<Piece> pieces) {
  std::ranges::stable_sort(pieces, {}, [](const Piece &piece) {
    return std::tuple(piece.offset, piece.stage, piece.rank);
  });
  std::string out;
  std::size_t done = span.begin;
  for (const Piece &piece : pieces) {
    out.append(text, done, piece.offset - done).append(piece.text);
    done = piece.offset + piece.removed;
  }
  return out.append(text, done, span.end - done);
}

Piece renaming(std::size_t begin, std::size_t end, const std::string &name) {
  return {begin, Piece::Renames, {}, name, end - begin};
}

Piece renaming(const std::string &text, const Directive &definition, const std::string &name) {
  Lexer lexer(text, definition.span.begin);
  lexer.next_code();
  lexer.next_code();
  const Token token = lexer.next_code().value();
  return renaming(token.begin, token.end(), name);
}

} // namespace

std::size_t Edits::intern(const Expansion &expansion) {
  const auto [entry, is_new] = indices_.emplace(expansion, expansions_.size());
  if (is_new)
    expansions_.push_back(expansion);
  return entry->second;
}

Edits::Key Edits::key_of(Edit::Kind kind, const Placement &placement) {
  const std::vector<std::size_t> &offsets = placement.offsets;
  return {kind, placement.expansion, offsets.front(), offsets[offsets.size() > 1]};
}

void Edits::vote(const Key &key, const std::string &wish) {
  if (wishes_.emplace(key, wish).first->second != wish)
    disputed_.insert(key);
}

void Edits::add(Edit edit) {
  std::string wish = fmt::format("{}", fmt::join(edit.bounds, ","));
  for (const Insertion &insertion : edit.insertions)
    wish += insertion.text;
  for (const Placement &placement : edit.placements)
    vote(key_of(edit.kind, placement), fmt::format("{}{}", wish, placement.offsets));
  edits_.push_back(std::move(edit));
}

void Edits::forbid(Edit::Kind kind, const std::vector<Placement> &placements) {
  for (const Placement &placement : placements)
    disputed_.insert(key_of(kind, placement));
}

std::vector<Edit> Edits::settle() {
  const auto drop_disputed = [&](Edit &edit) {
    std::erase_if(edit.placements, [&](const Placement &placement) {
      return disputed_.contains(key_of(edit.kind, placement));
    });
  };
  // The check of a subscript compiles only within that of its access.
  for (bool is_access_placed = true; Edit & edit : edits_) {
    drop_disputed(edit);
    if (edit.kind != Edit::Element)
      is_access_placed = !edit.placements.empty();
    else if (!is_access_placed)
      forbid(edit.kind, edit.placements);
  }
  std::vector<Edit> settled;
  std::set<Key> seen;
  for (Edit &edit : edits_) {
    drop_disputed(edit);
    edit.placements.resize(std::min<std::size_t>(edit.placements.size(), 1));
    if (edit.placements.empty() || seen.insert(key_of(edit.kind, edit.placements[0])).second)
      settled.push_back(std::move(edit));
  }
  edits_.clear();
  return settled;
}

std::pair<std::string, std::string>
Edits::apply(const std::vector<Edit> &edits, std::map<std::size_t, std::string> new_lines) const {
  const std::string &text = source_.text();
  std::vector<std::vector<Piece>> pieces(expansions_.size());
  for (const Edit &edit : edits) {
    const auto &[expansion, offsets] = edit.placements.front();
    const auto extent = static_cast<std::ptrdiff_t>(offsets.back() - offsets.front());
    for (std::size_t index = 0; const auto &[is_before, inserted] : edit.insertions)
      pieces[expansion].push_back(
          is_before ? Piece{offsets[index++], Piece::Opens, {-extent, edit.kind}, ' ' + inserted}
                    : Piece{offsets[index++], Piece::Closes, {extent, -edit.kind}, inserted + ' '});
  }

  // The definitions of one use share its name.
  std::map<std::pair<std::size_t, std::size_t>, std::string> names;
  std::map<std::size_t, std::string> copies;
  std::string aliases;
  for (std::size_t index = expansions_.size(); --index > 0;) {
    if (pieces[index].empty())
      continue;
    const auto &[parent, name_begin, name_end, definition] = expansions_[index];
    const auto [entry, is_new] =
        names.emplace(std::pair(parent, name_begin), fmt::format("kb_macro_{}", names.size()));
    const std::string &name = entry->second;
    if (is_new) {
      pieces[parent].push_back(renaming(name_begin, name_end, name));
      const std::string alias = fmt::format("#define {} {}\n", name, definition->macro());
      aliases += alias;
      std::size_t outermost = index;
      while (expansions_[outermost].parent != 0)
        outermost = expansions_[outermost].parent;
      for (const Directive *other : source_.directives_of(definition->macro()))
        if (other->span.begin > definition->span.begin &&
            other->span.begin < expansions_[outermost].name_begin)
          new_lines[other->span.end] += fmt::format("#undef {}\n{}", name, alias);
    }
    pieces[index].push_back(renaming(text, *definition, name));
    copies[definition->span.end] += fmt::format(
        "#undef {}\n{}", name, with_pieces(text, definition->span, std::move(pieces[index])));
  }
  for (const auto &[offset, copy] : copies)
    new_lines[offset] += copy;

  // A compiler that skips a branch counts the new lines in it, and does not obey their #line.
  for (const Directive &directive : source_.directives())
    if (directive.kind >= Directive::Elif && directive.kind <= Directive::Endif &&
        !new_lines.empty() && new_lines.begin()->first < directive.span.end)
      new_lines[directive.span.end];
  for (const auto &[offset, lines] : new_lines) {
    const Line line = source_.line_at(offset);
    pieces[0].push_back({offset,
                         Piece::NewLines,
                         {},
                         fmt::format("\n{}#line {} {}\n", lines, line.number, line.literal)});
  }
  return {aliases, with_pieces(text, {0, text.size()}, std::move(pieces[0]))};
}

} // namespace kernelbind::frontend::instrument
