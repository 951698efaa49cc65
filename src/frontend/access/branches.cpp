#include "frontend/access/branches.hpp"

#include "frontend/compat/clang_versions.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Stmt.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>

namespace kernelbind::frontend {
namespace {

namespace tok = clang::tok;

const VaryingCode nothing_varies;
const VaryingCode everything_varies{true, true, true, {}};

bool is_same_token(const RawToken &one, const RawToken &other) {
  return one.kind == other.kind && one.name == other.name;
}

/// The last token of each parameter, which is its name.
std::vector<Name> parameter_names(std::span<const RawToken> declarator) {
  std::vector<Name> names;
  for (const RawToken &token : declarator.subspan(1))
    if (&token == &declarator.back() ||
        (token.kind == tok::comma && token.depth == declarator.front().depth + 1))
      names.push_back((&token)[-1].name);
  return names;
}

} // namespace

Branches::Branches(AllTokens all, const clang::ASTContext &context,
                   std::function<bool(Name)> is_built_in)
    : all_(std::move(all)), context_(context), is_built_in_(std::move(is_built_in)) {
  const Tokens tokens = all_.tokens;
  const unsigned traits = traits_of(tokens);
  has_differences_ = !all_.is_regular || traits & Conditional || varies(tokens, 0);
  has_pasting_ = (traits & Pastes) != 0;
  all_.is_regular &= !(traits & Unbalanced);
  macros_declare_ = !all_.is_regular && has_differences_;
  for (const char *spelling : {"overloadable", "__overloadable__"}) {
    const Name name = &context.Idents.get(spelling);
    has_overloads_ |= is_named_by_macro(name) || std::ranges::count(tokens, name, &RawToken::name);
  }

  const RawToken *begin = tokens.data();
  const RawToken *body = nullptr;
  for (const RawToken &token : tokens) {
    if (token.depth > 0)
      continue;
    if (token.kind == tok::l_brace) {
      body = &token;
    } else if (token.kind == tok::r_brace || token.kind == tok::semi || token.kind == tok::eof) {
      add_declarations({begin, body ? body : &token}, body ? Tokens(body, &token + 1) : Tokens());
      begin = &token + 1;
      body = nullptr;
    }
  }
}

unsigned Branches::traits_of(Tokens tokens) const {
  unsigned traits = 0;
  for (const RawToken &token : tokens)
    if (token.name)
      traits |= all_.traits.lookup(token.name);
  return traits;
}

/// Whether the tokens may differ while `branch` is on. Pasting can turn a constant into a
/// name, so then even the value of a macro matters.
bool Branches::varies(Tokens tokens, unsigned branch) const {
  const unsigned traits = traits_of(tokens);
  return traits & Varies || (traits & Pastes && traits & (Conditional | Reserved)) ||
         std::ranges::any_of(tokens, [&](const RawToken &token) { return token.branch != branch; });
}

/// `head` is file scope up to a semicolon or a body. Macros that need neither may be part of it.
void Branches::add_declarations(Tokens head, Tokens body) {
  std::vector<Tokens> declarators;
  for (std::size_t begin = 0, end = 1; begin < head.size(); begin = end++) {
    while (end < head.size() && (head[end].depth > 0 || head[end].kind == tok::l_paren ||
                                 head[end].kind == tok::r_paren))
      ++end;
    if (head[begin].kind == tok::identifier &&
        (end > begin + 1 || traits_of(head.subspan(begin, 1)) & IsMacro))
      declarators.push_back(head.subspan(begin, end - begin));
  }
  for (const Tokens &declarator : declarators) {
    const RawToken &name = declarator.front();
    const bool is_last = &declarator == &declarators.back();
    const bool is_macro = all_.traits.lookup(name.name) & IsMacro;
    const bool differs = varies(declarator, name.branch);
    Declared &found = declarations_[name.name];
    found.branches.insert(name.branch);
    found.varies |= differs;
    if (is_macro && (differs || name.branch != 0))
      macros_declare_ |= traits_of(declarator) & Declares || (is_last && declarator.size() > 1);
    if (is_last && !body.empty()) {
      found.definitions.emplace_back(declarator, body);
      found.varies |= body.front().branch != name.branch || body.back().branch != name.branch;
    } else {
      found.has_prototype |= !is_macro;
    }
  }
}

/// The name that stands in the file: at a macro's expansion, that of the outermost macro.
/// Whether a function that is declared under `name` may get a body that is not listed there.
bool Branches::may_be_replaced(Name name) const {
  const auto entry = declarations_.find(name);
  if (entry == declarations_.end())
    return true;
  const Declared &found = entry->second;
  // If a prototype is on while the definition is off, a linked file or an alias gives the body.
  return found.varies ||
         (found.is_conditional() && (macros_declare_ || is_built_in_(name) ||
                                     (found.has_prototype && found.branches.size() > 1)));
}

bool Branches::is_only_declared(Name name) const {
  return !has_differences_ ||
         (!macros_declare_ && !may_be_replaced(name) && !declarations_.at(name).is_conditional());
}

const VaryingCode &Branches::varying_code(const clang::FunctionDecl &definition, bool is_parsed) {
  if (is_parsed && !has_differences_)
    return nothing_varies;
  const Name name = name_at(definition.getLocation(), context_);
  if (!all_.is_regular || may_be_replaced(name))
    return everything_varies;
  if (const Name own = definition.getIdentifier();
      own != name && declarations_.contains(own) &&
      (declarations_[own].is_conditional() || declarations_[name].is_conditional()))
    return everything_varies;
  if (const clang::Stmt *body = definition.getBody(); body && body->getBeginLoc().isMacroID())
    return is_parsed && !may_be_replaced(name_at(body->getBeginLoc(), context_)) &&
                   declarations_[name].branches.size() == 1
               ? nothing_varies
               : everything_varies;

  const auto [entry, is_new] = known_.try_emplace({name, is_parsed});
  VaryingCode &result = entry->second;
  if (!is_new)
    return result;
  const Declared &found = declarations_[name];
  if (found.definitions.empty())
    return result = everything_varies;
  const bool has_alternatives = found.is_conditional() && found.definitions.size() > 1;
  for (const auto &[declarator, body] : found.definitions) {
    read_body(body, is_parsed && !has_alternatives, result);
    const Tokens first = found.definitions[0].first;
    if (!has_alternatives || std::ranges::equal(declarator, first, is_same_token))
      continue;
    // A kernel with other types is never launched, so only the order of its names matters.
    const std::vector<Name> names = parameter_names(declarator);
    const bool are_plain = std::ranges::all_of(
        names, [&](Name each) { return each && !(all_.traits.lookup(each) & IsMacro); });
    result.is_unbounded |= !are_plain || names != parameter_names(first) ||
                           !is_only_launched(definition, found.definitions.size());
  }
  return result;
}

/// Whether it is a kernel that nothing names but its own definitions.
bool Branches::is_only_launched(const clang::FunctionDecl &function, std::size_t definitions) {
  if (occurrences_.empty())
    for (const RawToken &token : all_.tokens)
      ++occurrences_[token.name];
  const Name name = function.getIdentifier();
  return llvm::is_contained(llvm::map_range(function.attrs(), std::mem_fn(&clang::Attr::getKind)),
                            KB_KERNEL_ATTRIBUTE) &&
         !is_named_by_macro(name) && !has_pasting_ && occurrences_.lookup(name) == definitions;
}

void Branches::read_body(Tokens body, bool is_parsed, VaryingCode &varying) const {
  const bool is_split = std::ranges::any_of(body.subspan(1), &RawToken::follows_split);
  if (!is_parsed || is_split)
    return read_statements(body, varying);
  const RawToken *begin = body.data();
  int parentheses = 0;
  for (const RawToken &token : body) {
    parentheses += (token.kind == tok::l_paren || token.kind == tok::l_square) -
                   (token.kind == tok::r_paren || token.kind == tok::r_square);
    if (parentheses > 0 || !llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace}, token.kind))
      continue;
    const Tokens statement(std::exchange(begin, &token + 1), &token + 1);
    if (varies(statement, body.front().branch))
      read_statements(statement, varying);
  }
}

bool Branches::may_take_address(const RawToken &token) const {
  if (token.kind != tok::amp)
    return false;
  const RawToken &left = (&token)[-1];
  const RawToken &right = (&token)[1];
  const bool follows_operand = left.kind == tok::numeric_constant || left.kind == tok::r_square ||
                               (left.kind == tok::identifier && !all_.traits.count(left.name));
  const bool precedes_number = right.kind == tok::numeric_constant &&
                               right.branch == token.branch && (&token)[2].kind != tok::l_square;
  const bool is_bitwise_and = (follows_operand && left.branch == token.branch) || precedes_number;
  return !is_bitwise_and;
}

/// The tokens are in a body, so each has neighbours.
void Branches::read_statements(Tokens tokens, VaryingCode &varying) const {
  const unsigned traits = traits_of(tokens);
  varying.exists = true;
  varying.uses_macros |= (traits & IsMacro) != 0;
  varying.is_unbounded |= (traits & Pastes) != 0;
  const bool is_ambiguous =
      traits & Ambiguous ||
      std::ranges::any_of(tokens, [&](const RawToken &token) { return may_take_address(token); });

  struct Call {
    Name function = nullptr;
    unsigned index = 0;
  };
  // By depth. A call that a directive interrupts is forgotten.
  std::map<unsigned, Call> calls;
  // The keyword of the assembly that is being read, which may take any operand's address.
  const RawToken *assembly = nullptr;
  for (const RawToken &token : tokens.subspan(tokens.front().kind == tok::l_brace)) {
    const RawToken &left = (&token)[-1];
    const RawToken &right = (&token)[1];
    const tok::TokenKind before = left.branch == token.branch ? left.kind : tok::unknown;
    const tok::TokenKind after = right.branch == token.branch ? right.kind : tok::unknown;
    if (left.branch != token.branch)
      calls.clear();
    if (!assembly && token.may_start_assembly())
      assembly = &token;
    else if (assembly && token.kind == tok::semi && token.branch == assembly->branch &&
             token.depth <= assembly->depth)
      assembly = nullptr;
    if (token.kind == tok::l_paren || token.kind == tok::l_square || token.kind == tok::l_brace) {
      const bool is_call = token.kind == tok::l_paren && before == tok::identifier &&
                           !(all_.traits.lookup(left.name) & IsMacro);
      calls[token.depth + 1] = {is_call ? left.name : nullptr};
    } else if (token.kind == tok::comma) {
      ++calls[token.depth].index;
    } else if (token.kind == tok::identifier) {
      Mention &mention = varying.mentions[token.name];
      const Call &call = calls[token.depth];
      // In `T *p` and `T x, *p`, a branch may give the name another type than the tree has.
      const RawToken &outer = (&left)[before == tok::star ? -1 : 0];
      const bool is_declared =
          before == tok::star && ((outer.name && outer.kind != tok::kw_return) ||
                                  (outer.kind == tok::comma && !call.function));
      const bool is_plain = !is_ambiguous && !is_declared && !assembly;
      if (is_plain && (before == tok::star || after == tok::l_square || after == tok::arrow))
        mention.is_element = true;
      else if (is_plain && call.function && (before == tok::l_paren || before == tok::comma))
        mention.arguments.emplace(call.function, call.index);
      else
        mention.is_other = true;
    }
  }
}

} // namespace kernelbind::frontend
