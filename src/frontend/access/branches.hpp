// What a function may do on a device whose macros turn other branches on than the parse did.
//
// The syntax tree describes a statement whose tokens are the same on every device. Any other
// statement "varies", and is known by its tokens alone. It may do anything with the variables that
// it names, unless it names them in one of the two forms that `Mention` lists.
#pragma once

#include "frontend/access/all_tokens.hpp"

#include <map>
#include <set>
#include <span>

namespace clang {
class FunctionDecl;
class SourceLocation;
} // namespace clang

namespace kernelbind::frontend {

/// How varying statements use one name.
struct Mention {
  bool is_element = false; ///< As in `*p`, `p[i]` and `p->x`, with no address taken.
  /// Functions and positions, as in `f(p)` and `f(x, p + 1)`.
  std::set<std::pair<Name, unsigned>> arguments;
  bool is_other = false;
};

/// The varying statements of a function.
struct VaryingCode {
  bool exists = false;
  /// They may name any variable, or the function may have another definition altogether.
  bool is_unbounded = false;
  bool uses_macros = false;
  std::map<Name, Mention> mentions;
};

class Branches {
public:
  Branches(AllTokens all, const clang::ASTContext &context, std::function<bool(Name)> is_built_in);

  /// Without `is_parsed`, every statement counts as varying.
  const VaryingCode &varying_code(const clang::FunctionDecl &definition, bool is_parsed);

  bool is_named_by_macro(Name name) const { return all_.named_by_macros.contains(name); }
  /// Whether some branch may declare a function of this name.
  bool may_declare(Name name) const { return macros_declare_ || declarations_.contains(name); }
  /// Whether the function has the same prototypes and no body, whichever branches are on.
  bool is_only_declared(Name name) const;
  /// Whether some branch may replace a built-in function, or add an overload to it.
  bool may_overload(Name name) const {
    return declarations_.contains(name) || (has_overloads_ && macros_declare_);
  }
  /// Whether any code may differ, if only in a type or a constant.
  bool has_differences() const { return has_differences_; }

private:
  using Tokens = std::span<const RawToken>;
  /// What file scope has under the name of a function, or of a macro that may make functions.
  struct Declared {
    /// Parameter lists and bodies.
    std::vector<std::pair<Tokens, Tokens>> definitions;
    std::set<unsigned> branches;
    bool has_prototype = false;
    bool varies = false;

    bool is_conditional() const { return !branches.empty() && *branches.rbegin() != 0; }
  };

  unsigned traits_of(Tokens tokens) const;
  bool varies(Tokens tokens, unsigned branch) const;
  void add_declarations(Tokens head, Tokens body);
  bool may_be_replaced(Name name) const;
  bool is_only_launched(const clang::FunctionDecl &function, std::size_t definitions);
  void read_body(Tokens body, bool is_parsed, VaryingCode &varying) const;
  void read_statements(Tokens tokens, VaryingCode &varying) const;
  bool may_take_address(const RawToken &token) const;

  AllTokens all_;
  const clang::ASTContext &context_;
  std::function<bool(Name)> is_built_in_;
  std::map<Name, Declared> declarations_;
  std::map<std::pair<Name, bool>, VaryingCode> known_;
  /// How often each name stands in the file. Counted when first needed.
  llvm::DenseMap<Name, std::size_t> occurrences_;
  /// A macro at file scope may make other functions than it did in the parse.
  bool macros_declare_ = false;
  bool has_overloads_ = false;
  bool has_pasting_ = false;
  bool has_differences_ = false;
};

} // namespace kernelbind::frontend
