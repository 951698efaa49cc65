#include "emit/binding/names.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <map>

namespace kernelbind::emit {
namespace {

/// For each word of the lists, the first place that rules it out.
llvm::DenseMap<llvm::StringRef, Place> read_reserved_words() {
  const std::map<std::string_view, std::string_view> lists = {
#include "reserved_names.inc"
  };
  constexpr unsigned about_all = 5000;
  llvm::DenseMap<llvm::StringRef, Place> words(about_all);
  const auto read = [&](std::string_view file, Place place) {
    const llvm::StringRef text = lists.at(file);
    for (const char *start = text.begin(); start < text.end();) {
      const char *end = std::find_if(start, text.end(), [](char c) { return c <= ' '; });
      const std::string_view word(start, end);
      const bool could_hide_a_type = word == "size_t" || word.starts_with("cl_");
      const Place first = place == Place::File && could_hide_a_type ? Place::Member : place;
      Place &known = words.try_emplace(word, first).first->second;
      known = std::min(known, first);
      start = end + 1;
    }
  };
  read("keywords.txt", Place::Member);
  read("macros.txt", Place::Member);
  read("calls.txt", Place::Namespace);
  read("globals.txt", Place::File);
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
  const auto starts = [&](llvm::StringRef prefix) {
    return llvm::StringRef(name).starts_with(prefix);
  };
  return is_compilers || starts("kb_") || starts("KB_") || starts("KERNELBIND_") || starts("CL_");
}

bool is_reserved(std::string_view name, Place place) {
  static const auto words = read_reserved_words();
  const auto found = words.find(name);
  return name == "kb" || has_reserved_prefix(name) ||
         (found != words.end() && place >= found->second);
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
  claim_all(&wanted);
  return wanted;
}

void Scope::claim_all(llvm::ArrayRef<std::string *> names) {
  const auto take = [&](const std::string &name) {
    return !(outer_ && outer_->is_taken(name)) && !is_reserved(name, place_) &&
           taken_.insert(name).second;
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
