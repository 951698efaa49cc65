#include "emit/binding/names.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <map>

namespace kernelbind::emit {
namespace {

using WordSet = llvm::DenseSet<llvm::StringRef>;

WordSet read_words(std::string_view file) {
  static const std::map<std::string_view, std::string_view> lists = {
#include "reserved_names.inc"
  };
  constexpr std::size_t typical_length = 12;
  const llvm::StringRef text = lists.at(file);
  WordSet words(static_cast<unsigned>(text.size() / typical_length));
  for (const char *start = text.begin(); start < text.end();) {
    const char *end = std::find_if(start, text.end(), [](char c) { return c <= ' '; });
    words.insert(llvm::StringRef(start, end - start));
    start = end + 1;
  }
  return words;
}

/// Names that belong to the compiler, OpenCL or kernelbind by their prefix. None of theirs ends in
/// one underscore, or in three.
bool has_reserved_prefix(std::string_view name) {
  const std::size_t underscores = name.size() - (name.find_last_not_of('_') + 1);
  if (underscores == 1 || underscores > 2)
    return false;
  const bool is_compilers =
      name.size() > 1 && name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'));
  return is_compilers || name.starts_with("kb_") || name.starts_with("KB_") ||
         name.starts_with("KERNELBIND_") || name.starts_with("CL_");
}

bool is_reserved(std::string_view name, Place place) {
  static const WordSet keywords = read_words("keywords.txt");
  static const WordSet macros = read_words("macros.txt");
  static const WordSet calls = read_words("calls.txt");
  static const WordSet globals = read_words("globals.txt");
  if (name == "kb" || has_reserved_prefix(name) || keywords.contains(name) || macros.contains(name))
    return true;
  if (place != Place::Member && calls.contains(name))
    return true;
  const bool could_hide_a_type = name == "size_t" || name.starts_with("cl_");
  return (place == Place::File || could_hide_a_type) && globals.contains(name);
}

} // namespace

std::string identifier(std::string_view text) {
  std::string name = text.empty() || llvm::isDigit(text[0]) ? "_" : "";
  for (const char c : text) {
    const bool continues_a_character = (static_cast<unsigned char>(c) & 0xC0) == 0x80;
    if (!continues_a_character)
      name += llvm::isAlnum(c) ? c : '_';
  }
  return name;
}

std::string module_name(std::string_view path) { return identifier(llvm::sys::path::stem(path)); }

bool can_undefine(std::string_view name) {
  return name != "defined" && name == identifier(name) && !is_reserved(name, Place::Namespace);
}

bool Scope::is_taken(const std::string &name) const {
  return taken_.contains(name) || (outer_ && outer_->is_taken(name));
}

std::string Scope::claim(std::string wanted) {
  claim_all({&wanted});
  return wanted;
}

void Scope::claim_all(const std::vector<std::string *> &names) {
  const auto take = [&](const std::string &name) {
    return !is_taken(name) && !is_reserved(name, place_) && taken_.insert(name).second;
  };
  std::vector<std::string *> renamed;
  for (std::string *name : names) {
    std::replace(name->begin(), name->end(), '$', '_');
    if (!take(*name))
      renamed.push_back(name);
  }
  for (std::string *name : renamed) {
    do
      *name += '_';
    while (!take(*name));
  }
}

} // namespace kernelbind::emit
