// Insertions into a program's text, gathered from parses under several configurations.
//
// No macro is expanded. An insertion into a macro's body goes into a copy of that macro, which is
// defined beside it and serves one use. Where the original gets another definition, by a run-time
// option or in another branch, the copy's name stands for that one.
#pragma once

#include "frontend/instrument/source.hpp"

namespace kernelbind::frontend::instrument {

/// One use of a macro, under one of its definitions.
struct Expansion {
  std::size_t parent = 0; ///< The expansion whose body has the use. Zero is the text itself.
  std::size_t name_begin = 0, name_end = 0;
  const Directive *definition = nullptr;

  auto operator<=>(const Expansion &) const = default;
};

/// Where the insertions of an edit can go. The offsets are the source's, in a macro's body too.
struct Placement {
  std::size_t expansion = 0;
  std::vector<std::size_t> offsets;
};

struct Insertion {
  bool is_before = false; ///< Of the token at its offset. Otherwise it follows the one before.
  /// Each `@` stands for the next of Edit::bounds.
  std::string text;
};

struct Edit {
  /// Of two edits around the same tokens, the earlier kind is the outer one.
  enum Kind { Declaration, Prologue, Follow, Call, Write, Read, Element, Object };
  Kind kind = Read;
  std::vector<Insertion> insertions = {};
  std::vector<Placement> placements = {}; ///< The best first.
  std::vector<std::string> bounds = {};   ///< Variables of bounds, or constants, that it reads.
  std::string target = {};                ///< The variable of bounds that it sets.
  std::string function = {};              ///< The function that it is in, or that it declares.
  std::string callee = {};                ///< For a call that passes hidden arguments.
  std::size_t offset = 0;                 ///< Where a message about it points.
  bool is_access = false;
  bool is_global = false; ///< An access that, with unknown bounds, must still be in some buffer.
};

class Edits {
public:
  explicit Edits(const Source &source) : source_(source), expansions_(1) {}

  /// The index of an expansion, which is the same in each configuration.
  std::size_t intern(const Expansion &expansion);

  /// The Element edits of an access must follow its Read or Write edit directly.
  void add(Edit edit);
  /// Says that these tokens must not get an edit of this kind, as `a[i]` in `&a[i]` must not be
  /// read. A macro may use its argument in both ways.
  void forbid(Edit::Kind kind, const std::vector<Placement> &placements);

  /// Hands over the edits, each with the best placement on which all uses of its tokens agree, or
  /// with none.
  std::vector<Edit> settle();

  /// `edits` are placed, and have no `@`. `new_lines` are directives, by offset. Returns the macros
  /// that must go ahead of the text, and the text. Its lines keep their numbers.
  std::pair<std::string, std::string> apply(const std::vector<Edit> &edits,
                                            std::map<std::size_t, std::string> new_lines) const;

private:
  using Key = std::tuple<Edit::Kind, std::size_t, std::size_t, std::size_t>;
  static Key key_of(Edit::Kind kind, const Placement &placement);
  void vote(const Key &key, const std::string &wish);

  const Source &source_;
  std::vector<Expansion> expansions_; ///< Each comes after its parent.
  std::map<Expansion, std::size_t> indices_;
  std::vector<Edit> edits_;
  std::map<Key, std::string> wishes_;
  std::set<Key> disputed_;
};

} // namespace kernelbind::frontend::instrument
