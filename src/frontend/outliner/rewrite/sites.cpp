#include "frontend/outliner/rewrite/sites.hpp"

#include "frontend/outliner/identity/patterns.hpp"
#include "frontend/outliner/parse/captures.hpp"
#include "frontend/outliner/rewrite/context.hpp"
#include "frontend/outliner/rewrite/tags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kernelbind::outliner {
namespace {

using RecordSet = llvm::SetVector<const clang::CXXRecordDecl *>;

/// The variables that the lambda will capture by their names, once it has a list.
std::vector<const clang::ValueDecl *> named_captures(const clang::CXXRecordDecl &written) {
  std::vector<const clang::ValueDecl *> variables;
  if (written.isLambda())
    for (const auto &[entity, place] : outer_uses(written))
      if (entity && entity->getDeclContext() != written.getLambdaCallOperator())
        variables.push_back(entity);
  return variables;
}

std::string dots(const clang::ValueDecl &variable) {
  return variable.isParameterPack() ? "..." : "";
}

class SiteMarker {
public:
  SiteMarker(const Unit &unit, Edits &edits) : unit_(unit), edits_(edits), patterns_(unit) {}

  void mark(const std::vector<KernelUse> &kernels) {
    for (const KernelUse &kernel : kernels) {
      patterns_.of(kernel.object);
      add_parts(kernel.object, true, shared_);
    }
    complete_types();
    for (const clang::CXXRecordDecl *record : listed_)
      if (has_capture_default(*record))
        list_captures(*record);
    RecordSet written;
    for (const clang::CXXRecordDecl *record : patterns_.unnamed())
      if (!is_standard(*record))
        written.insert(&as_written(*record));
    for (const clang::CXXRecordDecl *record : written)
      give_site(*record);
    tag_for_linker(unit_, shared_, edits_);
  }

private:
  /// A list may hold more than Clang captured, and a site names further types.
  void complete_types() {
    for (std::size_t shared = 0, unnamed = 0;;) {
      if (shared < shared_.size()) {
        const auto *lambda = llvm::dyn_cast<clang::CXXRecordDecl>(shared_[shared++]);
        if (!lambda || !lambda->isLambda())
          continue;
        listed_.insert(&as_written(*lambda));
        for (const clang::ValueDecl *variable : named_captures(as_written(*lambda)))
          for (const clang::QualType type : instantiated_types(*variable, *lambda)) {
            patterns_.of(type);
            add_parts(type, true, shared_);
          }
      } else if (unnamed < patterns_.unnamed().size()) {
        if (const auto *record = patterns_.unnamed()[unnamed++]; !is_standard(*record))
          for (const clang::QualType type : context_types(*record))
            patterns_.of(type);
      } else {
        return;
      }
    }
  }

  /// A macro may use its argument twice, which makes two lambdas of one text. Returns whether this
  /// is the first.
  bool claim(std::map<clang::SourceLocation, std::string> &texts, clang::SourceLocation token,
             const std::string &text) {
    const auto [first, is_new] = texts.try_emplace(edits_.written_at(token), text);
    if (first->second != text)
      unit_.error(token, "a macro uses this kernel's text in scopes with different variables or "
                         "templates; give each scope its own use of the macro");
    return is_new;
  }

  void list_captures(const clang::CXXRecordDecl &lambda) {
    OuterUses uses = outer_uses(lambda);
    for (const clang::LambdaCapture &capture : lambda.captures())
      if (capture.isExplicit())
        uses.erase(captured_entity(capture));
    const char *mode = lambda.getLambdaCaptureDefault() == clang::LCD_ByRef ? "&" : "";
    std::vector<std::string> names;
    for (const auto &[entity, place] : uses)
      names.push_back(entity ? mode + entity->getName().str() + dots(*entity) : "this");
    const std::string list = fmt::to_string(fmt::join(names, ", "));
    const auto found = unit_.capture_defaults.find(lambda.getLocation());
    if (found == unit_.capture_defaults.end())
      return unit_.error(lambda.getLocation(), "write out the captures of this kernel's lambda");
    const auto [token, comma] = found->second;
    if (!claim(lists_, token, list))
      return;
    edits_.replace(token, list);
    if (names.empty() && comma.isValid())
      edits_.replace(comma, "");
    parenthesise(lambda);
  }

  void parenthesise(const clang::CXXRecordDecl &lambda) {
    edits_.parenthesise(
        {lambda.getLocation(), lambda.getLambdaCallOperator()->getBody()->getEndLoc()});
  }

  void give_site(const clang::CXXRecordDecl &record) {
    std::vector<std::string> context = context_as_text(record);
    if (listed_.contains(&record)) {
      std::vector<std::string> types;
      for (const clang::ValueDecl *variable : named_captures(record))
        types.push_back(fmt::format("decltype({}){}", variable->getName().str(), dots(*variable)));
      context.push_back(fmt::format("{}captured<{}>", sites_prefix, fmt::join(types, ", ")));
    }
    std::string arguments;
    for (const std::string &type : context)
      arguments += ", " + type;
    const clang::SourceLocation start =
        record.isLambda() ? record.getLocation() : record.getBraceRange().getBegin();
    if (record.getTypedefNameForAnonDecl() || !claim(sites_, start, arguments))
      return; // A class that is named by its typedef may have only C's members.
    // The number need not be the same in other files: a site is never a whole type's name.
    const std::string site = fmt::format("{}site<{}{}>", sites_prefix, sites_.size(), arguments);
    if (record.isLambda()) {
      edits_.insert_before(start, fmt::format(" {}()->*", site));
      parenthesise(record);
    } else {
      edits_.insert_after(start,
                          fmt::format(" public: using kernelbind_site [[maybe_unused]] = {};{}",
                                      site, record.isClass() ? " private:" : ""));
    }
  }

  const Unit &unit_;
  Edits &edits_;
  Patterns patterns_;
  TagSet shared_;    ///< The types whose layout the host and the device must agree on.
  RecordSet listed_; ///< The lambdas among them, as they are written.
  std::map<clang::SourceLocation, std::string> lists_, sites_;
};

} // namespace

void mark_sites(const Unit &unit, const std::vector<KernelUse> &kernels, Edits &edits) {
  SiteMarker(unit, edits).mark(kernels);
}

} // namespace kernelbind::outliner
