#include "frontend/instrument/placer.hpp"

#include "frontend/input/lexer.hpp"

#include <llvm/ADT/STLExtras.h>

namespace kernelbind::frontend::instrument {

using clang::SourceLocation;

std::vector<Placement> Placer::place(const std::vector<Point> &points) {
  std::vector<Placement> placements;
  if (llvm::all_of(points, [](const Point &point) { return point.token.isValid(); }))
    add_placements(points, placements);
  return placements;
}

void Placer::add_placements(std::vector<Point> points, std::vector<Placement> &placements) {
  const auto lift_all = [&](std::vector<Point> &all) {
    return llvm::all_of(all, [&](Point &point) { return lift(point); });
  };
  for (;;) {
    const SourceLocation first = points.front().token;
    const auto is_with_first = [&](const Point &point) {
      return context_of(point.token) == context_of(first);
    };
    if (!llvm::all_of(points, is_with_first)) {
      // An expansion is made after those that it is in, so it has higher locations.
      if (!lift(*std::ranges::max_element(points, {}, &Point::token)))
        return;
    } else if (first.isFileID()) {
      if (sources_.isWrittenInMainFile(first))
        add_placement(0, points, placements);
      return;
    } else if (sources_.isMacroArgExpansion(first)) {
      if (std::vector<Point> in_body = points; lift_all(in_body))
        if (const auto expansion = expansion_of(in_body.front().token))
          add_placement(*expansion, in_body, placements);
      if (is_quoted(sources_.getImmediateExpansionRange(first).getBegin()))
        return;
      for (Point &point : points)
        point.token = sources_.getImmediateSpellingLoc(point.token);
    } else if (const auto expansion = expansion_of(first)) {
      return add_placement(*expansion, points, placements);
    } else if (is_replaceable(first) || !lift_all(points)) {
      return;
    }
  }
}

/// Moves a point at one end of an expansion to the same end of the text that was expanded.
bool Placer::lift(Point &point) const {
  if (point.token.isFileID())
    return false;
  const SourceLocation end = point.token.getLocWithOffset(static_cast<int>(length_of(point.token)));
  return point.is_before ? sources_.isAtStartOfImmediateMacroExpansion(point.token, &point.token)
                         : sources_.isAtEndOfImmediateMacroExpansion(end, &point.token);
}

SourceLocation Placer::outermost(Point point) const {
  for (Point lifted = point; lift(lifted);)
    point = lifted;
  return point.token;
}

bool Placer::follows_bracket(SourceLocation token) const {
  const auto [file, offset] = sources_.getDecomposedSpellingLoc(outermost({token, true}));
  return sources_.getBufferData(file).take_front(offset).rtrim(" \t\r\n\\").ends_with("(");
}

/// Invalid unless the next token is a `)` of the source.
SourceLocation Placer::bracket_after(SourceLocation token) const {
  token = outermost({token, false});
  const auto [file, offset] = sources_.getDecomposedSpellingLoc(token);
  const auto next = file == sources_.getMainFileID()
                        ? Lexer(source_.text(), offset + length_of(token)).next_code()
                        : std::nullopt;
  if (!next || next->text != ")")
    return {};
  const SourceLocation bracket = token.getLocWithOffset(static_cast<int>(next->begin - offset));
  return sources_.isInFileID(bracket, sources_.getFileID(token)) ? bracket : SourceLocation();
}

SourceLocation Placer::end_of(const clang::Stmt *node) const {
  SourceLocation end = node->getEndLoc();
  const auto children = node->children();
  const auto last = llvm::find_if(
      children, [&](const clang::Stmt *child) { return child && child->getEndLoc() == end; });
  if (last != children.end())
    end = end_of(*last);
  const auto *cast = llvm::dyn_cast<clang::CStyleCastExpr>(node);
  const bool lacks_bracket = end.isValid() && cast && cast->getType()->isVectorType() &&
                             follows_bracket(cast->getSubExpr()->getBeginLoc());
  return lacks_bracket ? bracket_after(end) : end;
}

/// The same for the tokens of one file, of one expansion's body, or of one use of an argument.
SourceLocation Placer::context_of(SourceLocation token) const {
  if (token.isFileID())
    return sources_.getLocForStartOfFile(sources_.getFileID(token));
  if (sources_.isMacroArgExpansion(token)) // Plus one, to differ from the start of the body.
    return sources_.getImmediateExpansionRange(token).getBegin().getLocWithOffset(1);
  return token.getLocWithOffset(-static_cast<int>(sources_.getFileOffset(token)));
}

const Directive *Placer::definition_of(SourceLocation token) const {
  const SourceLocation spelling = sources_.getSpellingLoc(token);
  return sources_.isWrittenInMainFile(spelling)
             ? source_.definition_at(sources_.getFileOffset(spelling))
             : nullptr;
}

/// For a token of a macro's body.
bool Placer::is_replaceable(SourceLocation token) const {
  if (const Directive *definition = definition_of(token))
    return source_.is_replaceable(definition->macro());
  return sources_.isWrittenInCommandLineFile(sources_.getSpellingLoc(token));
}

/// Whether the macro also makes a string of the argument for this parameter.
bool Placer::is_quoted(SourceLocation parameter) const {
  const Directive *definition = definition_of(parameter);
  if (!definition)
    return false;
  const std::string_view name(sources_.getCharacterData(parameter), length_of(parameter));
  bool follows_hash = false;
  for (Lexer lexer(definition->operand); const auto token = lexer.next_code();)
    if (std::exchange(follows_hash, token->spelling() == "#") && token->text == name)
      return true;
  return false;
}

/// For a token of a macro's body. Absent if the macro cannot be copied for this use.
std::optional<std::size_t> Placer::expansion_of(SourceLocation token) {
  if (token.isFileID())
    return std::nullopt;
  const auto [entry, is_new] = expansions_.try_emplace(sources_.getFileID(token));
  const Directive *definition = is_new ? definition_of(token) : nullptr;
  if (!definition)
    return entry->second;
  // The copy takes the place of the name, so nothing else may have chosen that name.
  const SourceLocation name = sources_.getImmediateExpansionRange(token).getBegin();
  if (sources_.isWrittenInScratchSpace(sources_.getSpellingLoc(name)))
    return std::nullopt;
  if (const auto places = place({{name, true}, {name, false}}); !places.empty())
    entry->second = edits_.intern(
        {places[0].expansion, places[0].offsets[0], places[0].offsets[1], definition});
  return entry->second;
}

void Placer::add_placement(std::size_t expansion, const std::vector<Point> &points,
                           std::vector<Placement> &placements) const {
  Placement placement{expansion, {}};
  for (const auto &[token, is_before] : points)
    placement.offsets.push_back(sources_.getFileOffset(sources_.getSpellingLoc(token)) +
                                (is_before ? 0 : length_of(token)));
  const auto is_with_first = [&](std::size_t offset) {
    return source_.branch_at(offset) == source_.branch_at(placement.offsets.front());
  };
  if (std::ranges::is_sorted(placement.offsets) && llvm::all_of(placement.offsets, is_with_first))
    placements.push_back(std::move(placement));
}

unsigned Placer::length_of(SourceLocation token) const {
  return clang::Lexer::MeasureTokenLength(sources_.getSpellingLoc(token), sources_, language_);
}

bool Placer::ends_expression(const Placement &placement) const {
  const std::size_t end = placement.offsets.back();
  const auto next = Lexer(source_.text(), end).next_code();
  const Directive *definition = source_.definition_at(end - 1);
  return !next || (definition && next->begin >= definition->span.end) ||
         (next->text.size() == 1 && llvm::StringRef(";,:)]}").contains(next->text[0]));
}

std::size_t Placer::offset_of(SourceLocation token) const {
  return sources_.getFileOffset(sources_.getFileLoc(token));
}

bool Placer::may_differ(SourceLocation token, SourceLocation user) const {
  const auto replaceable_expansions = [&](SourceLocation at, bool with_arguments) {
    std::set<clang::FileID> found;
    while (at.isMacroID()) {
      const SourceLocation outer = sources_.getImmediateExpansionRange(at).getBegin();
      const bool is_argument = sources_.isMacroArgExpansion(at);
      const SourceLocation in_body = is_argument ? outer : at;
      if ((with_arguments || !is_argument) && is_replaceable(in_body))
        found.insert(sources_.getFileID(in_body));
      at = is_argument ? sources_.getImmediateSpellingLoc(at) : outer;
    }
    return found;
  };
  return !std::ranges::includes(replaceable_expansions(user, true),
                                replaceable_expansions(token, user.isValid()));
}

} // namespace kernelbind::frontend::instrument
