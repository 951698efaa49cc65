#include "frontend/bounds/influences.hpp"

#include "frontend/input/lexer.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

namespace kernelbind::frontend {
namespace influences {
namespace {

using Identifier = const clang::IdentifierInfo *;
using Words = llvm::ArrayRef<std::string>;
using llvm::is_contained;
using llvm::StringRef;

constexpr Causes anything = 1;
/// Not a cause: it marks the macros that may make declarations.
constexpr Causes declares = 2;

/// What all definitions of a name have in common.
enum class Meaning { None, Harmless, FloatType, Other };

bool is_name(StringRef word) {
  return !word.empty() && clang::isAsciiIdentifierStart(word[0], true);
}

bool is_float_type(StringRef word) {
  return is_contained<StringRef>({"float", "double", "half"}, word);
}

Meaning meaning_of(Words body) {
  if (body.size() == 1 && is_float_type(body[0]))
    return Meaning::FloatType;
  const auto is_qualifier = [](StringRef word) {
    return is_contained<StringRef>(
        {"inline", "static", "restrict", "const", "volatile", "global", "constant"},
        word.trim('_'));
  };
  const auto is_of_float = [](StringRef word) {
    return is_contained<StringRef>({"(", ")", "-"}, word) || (!is_name(word) && word.contains('.'));
  };
  const bool is_float = llvm::all_of(body, is_of_float) &&
                        llvm::count_if(body, [](StringRef word) { return word.size() > 1; }) == 1;
  return is_float || llvm::all_of(body, is_qualifier) ? Meaning::Harmless : Meaning::Other;
}

/// Whether a macro is defined, if every device agrees on that.
std::optional<bool> is_always_defined(StringRef name) {
  if (name == "__OPENCL_VERSION__" || name == "__cplusplus")
    return name != "__cplusplus";
  return std::nullopt;
}

/// The value of a condition that is the same in all OpenCL C, if it has one of the usual forms.
std::optional<bool> known_value(StringRef keyword, Words operand) {
  if (keyword.ends_with("def") && operand.size() == 1) {
    const auto value = is_always_defined(operand[0]);
    return value ? std::optional(*value != keyword.ends_with("ndef")) : value;
  }
  if (operand.size() == 1 && (operand[0] == "0" || operand[0] == "1"))
    return operand[0] == "1";
  if (operand.size() >= 2 && operand[0] == "defined" &&
      operand.size() == (operand[1] == "(" ? 4 : 2))
    return is_always_defined(operand[operand.size() / 2]);
  if (operand.size() >= 3 && operand[0] == "!" && operand[1] == "defined")
    if (const auto value = known_value(keyword, operand.drop_front()))
      return !*value;
  return keyword == "else" ? std::optional(true) : std::nullopt;
}

class Reader {
public:
  Reader(clang::ASTContext &context, bool has_other_builds)
      : context_(context), has_other_builds_(has_other_builds) {}
  void read(const std::string &text);
  Influences finish();

private:
  using NodeId = std::size_t;
  struct Node {
    Causes causes = 0;
    std::vector<NodeId> affected = {};
    /// What any cause becomes here, if not itself.
    std::optional<Causes> becomes = {};
  };
  struct Name {
    NodeId in_code, in_conditions;
    Meaning meaning = Meaning::None;
    bool is_macro = false, has_value = false;
    bool has_default = false; ///< It is given a value after a condition has tested it.
  };
  struct Conditional {
    NodeId node;
    int depth;
    bool is_outer_dead;
    bool is_exhausted = false;
  };
  struct Piece {
    NodeId inside, around;
    unsigned branch;
    std::vector<Identifier> names = {}, in_parameters = {}, declared = {};
    std::vector<std::string> first_words = {};
    unsigned bodies = 0;
    bool declares = false, has_enum = false, is_in_initialiser = false, is_in_body = false;
  };

  NodeId add_node() { return nodes_.emplace_back(), nodes_.size() - 1; }
  void link(NodeId from, NodeId to) {
    if (std::vector<NodeId> &all = nodes_[from].affected; all.empty() || all.back() != to)
      all.push_back(to);
  }
  Identifier identifier(StringRef word) { return &context_.Idents.get(word); }
  Name &name(Identifier identifier);
  NodeId innermost() const { return open_.empty() ? outermost_ : open_.back().node; }
  void note_meaning(Identifier defined, Meaning meaning);

  void read_directive(StringRef keyword, Words operand, bool has_parameters);
  void begin_branch(StringRef keyword, Words operand);
  void define(Words operand, bool has_parameters);
  void read_code(const std::string &word);
  void end_piece();
  bool is_of_language(Identifier word) const;
  void find_sources();
  void spread();

  clang::ASTContext &context_;
  bool has_other_builds_;
  std::vector<Node> nodes_;
  const NodeId outermost_ = add_node();
  /// Stands for every name that `##` may make.
  const NodeId pasted_ = add_node();
  llvm::DenseMap<Identifier, Name> names_;
  std::vector<Conditional> open_;
  std::vector<Piece> pieces_;
  std::string previous_;
  unsigned branch_ = 0; ///< It changes at each directive of a conditional.
  int depth_ = 0;
  bool is_dead_ = false, is_in_piece_ = false, is_regular_ = true;
};

Reader::Name &Reader::name(Identifier identifier) {
  const auto [entry, is_new] = names_.try_emplace(identifier);
  if (is_new)
    entry->second = {add_node(), add_node()};
  return entry->second;
}

void Reader::note_meaning(Identifier defined, Meaning meaning) {
  Meaning &known = name(defined).meaning;
  known = known == Meaning::None || known == meaning ? meaning : Meaning::Other;
}

void Reader::read(const std::string &text) {
  Lexer lexer(text);
  bool starts_line = true;
  while (auto token = lexer.next()) {
    if (!token->is_code()) {
      starts_line |= token->kind == Token::LineEnd;
      continue;
    }
    if (const std::string word = token->spelling(); !starts_line || word != "#") {
      starts_line = false;
      if (!is_dead_)
        read_code(word);
      continue;
    }
    std::vector<std::string> words;
    bool has_parameters = false;
    for (std::size_t end = 0; (token = lexer.next()) && token->kind != Token::LineEnd;)
      if (token->is_code()) {
        has_parameters |= words.size() == 2 && token->text == "(" && token->begin == end;
        words.push_back(token->spelling());
        end = token->end();
      }
    if (!words.empty())
      read_directive(words[0], Words(words).drop_front(), has_parameters);
  }
}

void Reader::read_directive(StringRef keyword, Words operand, bool has_parameters) {
  if (keyword.starts_with("if")) {
    const NodeId node = add_node();
    link(innermost(), node);
    open_.push_back({node, depth_, is_dead_});
    begin_branch(keyword, operand);
  } else if (keyword.starts_with("el") && !open_.empty()) {
    if (!is_dead_ && !open_.back().is_exhausted)
      depth_ = open_.back().depth;
    begin_branch(keyword, operand);
  } else if (keyword == "endif" && !open_.empty()) {
    is_dead_ = open_.back().is_outer_dead;
    open_.pop_back();
    ++branch_;
  } else if (is_dead_ || operand.empty()) {
    return;
  } else if (keyword == "define" || keyword == "undef") {
    Name &macro = name(identifier(operand[0]));
    macro.is_macro = true;
    link(innermost(), macro.in_code);
    link(innermost(), macro.in_conditions);
    if (keyword == "define")
      define(operand, has_parameters);
  } else if (keyword == "pragma") {
    is_regular_ &= operand[0] != "pop_macro";
  }
}

void Reader::begin_branch(StringRef keyword, Words operand) {
  Conditional &open = open_.back();
  const std::optional<bool> value = known_value(keyword, operand);
  is_dead_ = open.is_outer_dead || open.is_exhausted || value == false;
  open.is_exhausted |= value == true;
  ++branch_;
  if (is_dead_ || value)
    return;
  for (std::size_t i = 0; i < operand.size(); ++i) {
    const bool is_asked_for = (i > 0 && operand[i - 1] == "defined") ||
                              (i > 1 && operand[i - 2] == "defined" && operand[i - 1] == "(");
    if (is_name(operand[i]) && operand[i] != "defined" &&
        !(is_asked_for && is_always_defined(operand[i])))
      link(name(identifier(operand[i])).in_conditions, open.node);
  }
}

void Reader::define(Words operand, bool has_parameters) {
  const Identifier defined = identifier(operand[0]);
  const Words parameters =
      has_parameters ? operand.drop_front().take_until([](auto &word) { return word == ")"; })
                     : Words();
  const Words body =
      operand.drop_front(std::min(operand.size(), 1 + parameters.size() + has_parameters));
  note_meaning(defined, has_parameters ? Meaning::Other : meaning_of(body));
  name(defined).has_value |= !body.empty();
  name(defined).has_default |=
      !body.empty() && !nodes_[name(defined).in_conditions].affected.empty();
  const Name macro = name(defined);
  for (const std::string &word : body)
    if (word == "##" || word == "%:%:") {
      link(pasted_, macro.in_code);
      nodes_[macro.in_conditions].causes |= anything;
    } else if (is_contained<StringRef>({";", "{", "typedef"}, word)) {
      nodes_[macro.in_code].causes |= declares;
    } else if (is_name(word) && !is_contained(parameters, word)) {
      const Name used = name(identifier(word));
      link(used.in_code, macro.in_code);
      link(used.in_conditions, macro.in_conditions);
    }
}

void Reader::read_code(const std::string &word) {
  if (!std::exchange(is_in_piece_, true))
    pieces_.push_back({add_node(), innermost(), branch_});
  Piece &piece = pieces_.back();
  if (piece.branch != branch_) {
    link(piece.around, piece.inside);
    link(innermost(), piece.inside);
  }
  if (piece.first_words.size() < 5)
    piece.first_words.push_back(word);
  if (is_name(word)) {
    const Identifier used = identifier(word);
    link(name(used).in_code, piece.inside);
    piece.has_enum |= !piece.is_in_body && word == "enum";
    piece.declares |=
        depth_ == 0 && is_contained<StringRef>({"typedef", "struct", "union", "enum"}, word);
    if (depth_ == 0)
      piece.names.push_back(used);
    else if (piece.bodies == 0)
      piece.in_parameters.push_back(used);
    if (piece.has_enum || (!piece.is_in_initialiser && (depth_ == 0 || previous_ == "*")))
      piece.declared.push_back(used);
  } else if (is_contained<StringRef>({"(", "[", "{", "<:", "<%"}, word)) {
    if (depth_++ == 0 && is_contained<StringRef>({"{", "<%"}, word)) {
      ++piece.bodies;
      piece.is_in_body = previous_ == ")" && !piece.declares;
    }
  } else if (is_contained<StringRef>({")", "]", "}", ":>", "%>"}, word)) {
    is_regular_ &= depth_ > 0;
    if (--depth_ == 0 && piece.is_in_body)
      end_piece();
  } else if (depth_ == 0 && is_contained<StringRef>({"=", ",", ";"}, word)) {
    piece.declares = true;
    piece.is_in_initialiser = word == "=";
    if (word == ";")
      end_piece();
  }
  previous_ = word;
}

bool Reader::is_of_language(Identifier word) const {
  if (word->getTokenID() != clang::tok::identifier)
    return true;
  const auto *alias =
      context_.getTranslationUnitDecl()->lookup(word).find_first<clang::TypedefNameDecl>();
  return alias && context_.getSourceManager().isInSystemHeader(alias->getLocation());
}

void Reader::end_piece() {
  is_in_piece_ = false;
  const Piece &piece = pieces_.back();
  if (!piece.declares)
    return;
  const Words words = piece.first_words;
  const bool is_float_alias = words.size() == 4 && words[0] == "typedef" && is_float_type(words[1]);
  for (const Identifier declared : piece.declared)
    if (!is_of_language(declared)) {
      note_meaning(declared, is_float_alias ? Meaning::FloatType : Meaning::Other);
      link(piece.inside, name(declared).in_code);
      link(piece.around, name(declared).in_code);
    }
}

void Reader::find_sources() {
  // In order of appearance, so that the result does not depend on addresses.
  std::vector<std::pair<Identifier, Name>> all(names_.begin(), names_.end());
  std::ranges::sort(all, {}, [](const auto &entry) { return entry.second.in_code; });
  Causes next_bit = declares << 1;
  for (const auto &[word, each] : all) {
    const auto starts = [&, text = word->getName()](StringRef prefix) {
      return text.starts_with(prefix);
    };
    // A name without a value is taken for an include guard.
    const bool is_reserved =
        starts("cl_") || starts("FP_FAST_") || starts("__opencl_") ||
        (each.has_value &&
         llvm::any_of(std::array{"_", "CL_", "CLK_", "DBL_", "FLT_", "HALF_", "M_"}, starts));
    if (!each.is_macro || is_reserved || (has_other_builds_ && each.has_default))
      nodes_[each.in_conditions].causes |= anything;
    if (!each.is_macro && word->hadMacroDefinition() && is_device_value(word->getName()))
      nodes_[each.in_code].causes |= anything;
    if (each.meaning == Meaning::Harmless)
      nodes_[each.in_code].becomes = 0;
    if (each.meaning == Meaning::FloatType && next_bit != 0)
      nodes_[each.in_code].becomes = std::exchange(next_bit, next_bit << 1);
    if (each.meaning != Meaning::None)
      link(each.in_code, pasted_);
  }
  nodes_[pasted_].becomes = anything;
}

/// Each node is visited at most once for each bit.
void Reader::spread() {
  std::vector<NodeId> pending;
  for (NodeId id = 0; id < nodes_.size(); ++id)
    if (nodes_[id].causes != 0)
      pending.push_back(id);
  while (!pending.empty()) {
    const Node &node = nodes_[pending.back()];
    pending.pop_back();
    for (const NodeId id : node.affected) {
      Node &other = nodes_[id];
      const Causes given = !other.becomes            ? node.causes
                           : node.causes & ~declares ? *other.becomes
                                                     : 0;
      if (given & ~other.causes) {
        other.causes |= given;
        pending.push_back(id);
      }
    }
  }
}

Influences Reader::finish() {
  find_sources();
  spread();
  Influences result;
  for (Piece &piece : pieces_) {
    const Causes inside = nodes_[piece.inside].causes & ~declares;
    const Causes around = nodes_[piece.around].causes;
    Causes pinned = 0;
    if (piece.bodies == 1 && !piece.declares)
      for (const Identifier each : piece.in_parameters)
        pinned |= nodes_[name(each).in_code].becomes.value_or(0);
    result.does_any_vary |= (inside | around) != 0;
    result.do_all_vary |=
        (inside | around) != 0 && llvm::any_of(piece.names, [&](Identifier each) {
          return name(each).is_macro && nodes_[name(each).in_code].causes & declares;
        });
    result.declarations.push_back({std::move(piece.names), inside, around, pinned});
  }
  result.do_all_vary |= result.does_any_vary && (!is_regular_ || depth_ != 0);
  return result;
}

} // namespace
} // namespace influences

bool is_device_value(llvm::StringRef text) {
  return text.starts_with("cl_") || text.starts_with("__opencl_") ||
         (text.size() > 2 && text.starts_with("__") && llvm::isAlpha(text[2]) &&
          text[2] == llvm::toUpper(text[2]) && !text.starts_with("__LINE__") &&
          !text.starts_with("__FILE__"));
}

Influences find_influences(const std::string &source, const Flags &flags, bool has_other_builds,
                           clang::ASTContext &context) {
  influences::Reader reader(context, has_other_builds);
  // The flags themselves are then as open as a device's macros.
  reader.read(has_other_builds ? "#ifdef __kb_same_flags" : "#if 1");
  for (const std::string &name : flags.unset)
    reader.read("#undef " + name);
  for (llvm::StringRef option : flags.for_driver)
    if (option.consume_front("-D")) {
      const auto [name, value] = option.split('=');
      const std::string line =
          ("#define " + name + " " + (option.contains('=') ? value : "1")).str();
      reader.read(line);
    }
  reader.read("#endif");
  reader.read(source);
  return reader.finish();
}

} // namespace kernelbind::frontend
