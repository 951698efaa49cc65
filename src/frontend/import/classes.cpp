#include "frontend/import/classes.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace kernelbind::frontend {
namespace {

using llvm::dyn_cast;

void add_members(const clang::RecordDecl &record, std::uint64_t offset,
                 std::vector<Member> &members) {
  if (const auto *derived = dyn_cast<clang::CXXRecordDecl>(&record))
    for (const clang::CXXBaseSpecifier &specifier : derived->bases()) {
      const clang::CXXRecordDecl *base = specifier.getType()->getAsCXXRecordDecl();
      const auto &layout = record.getASTContext().getASTRecordLayout(&record);
      add_members(*base, offset + layout.getBaseClassOffset(base).getQuantity(), members);
    }
  for (const clang::FieldDecl *field : record.fields())
    members.push_back({field, offset});
}

} // namespace

std::vector<Member> members_of(const clang::RecordDecl &record) {
  const auto *type = dyn_cast<clang::CXXRecordDecl>(&record);
  if (type && !type->isTriviallyCopyable())
    throw Unsupported{record.getLocation(),
                      "a class that is not trivially copyable has no host form"};
  std::vector<Member> members;
  add_members(record, 0, members);
  if (!type)
    return members;
  if (members.empty())
    throw Unsupported{record.getLocation(),
                      "a class with no data has no host form; give it a member"};
  std::set<llvm::StringRef> names;
  for (const auto &[field, offset] : members)
    if (!field->getName().empty() && !names.insert(field->getName()).second)
      throw Unsupported{field->getLocation(),
                        "a member has the name of a base's member; rename it"};
  return members;
}

std::string flat_name(const clang::TagDecl &tag) {
  if (!tag.getASTContext().getLangOpts().CPlusPlus)
    return tag.getName().str();
  std::string written;
  llvm::raw_string_ostream stream(written);
  tag.getNameForDiagnostic(stream, tag.getASTContext().getPrintingPolicy(), true);
  std::string name;
  for (const char c : written) {
    if (llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c))
      name += c;
    else if (!name.empty() && name.back() != '_')
      name += '_';
  }
  if (written.back() == '>' && name.back() == '_')
    name.pop_back();
  return name;
}

} // namespace kernelbind::frontend
