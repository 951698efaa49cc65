#include "frontend/instrument/rewrite.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace kernelbind::frontend::instrument {
namespace {

constexpr std::pair<std::string_view, std::string_view> kernel_side_checks[] = {
#include "checks.inc"
};

class Rewriter {
public:
  Rewriter(Plan plan, std::vector<Edit> edits) : plan_(std::move(plan)), edits_(std::move(edits)) {}

  CheckedSource run() {
    drop_failed_lines();
    exclude_functions();
    choose_functions();
    drop_edits();
    for (Edit &edit : edits_)
      complete(edit);

    CheckedSource result;
    std::map<std::size_t, std::string> new_lines;
    for (const std::string &name : changed_) {
      const Function &function = plan_.functions[name];
      for (const auto &[offset, macro] : function.macros)
        new_lines[offset] += macro;
      if (function.is_kernel)
        result.kernels.insert(name);
    }
    const auto [aliases, text] = plan_.edits.apply(edits_, std::move(new_lines));
    result.source = fmt::format("#line 1 \"kernelbind-checks\"\n#define KB_MOST_BUFFERS {}\n{}",
                                plan_.most_buffers, kernel_side_checks[0].second);
    for (const auto &[name, definition] : plan_.built_in_macros)
      result.source += definition;
    result.source += aliases + text;
    result.labels = std::move(plan_.labels);
    for (const auto &[line, note] : plan_.notes)
      result.gaps.push_back({line.text(), note});
    return result;
  }

private:
  bool is_excluded(const std::string &name) const {
    const auto found = plan_.functions.find(name);
    return found == plan_.functions.end() || !found->second.exclusion.empty();
  }

  void drop_failed_lines() {
    for (Edit &edit : edits_) {
      const auto failed = plan_.failed_lines.find(plan_.source.line_at(edit.offset));
      if (edit.kind <= Edit::Prologue || failed == plan_.failed_lines.end())
        continue;
      edit.placements.clear();
      if (std::exchange(edit.is_access, false)) {
        edit.bounds.clear();
        plan_.note(edit.offset,
                   "this access is not checked: its check would not compile: " + failed->second);
      }
    }
  }

  void exclude_functions() {
    for (const Edit &edit : edits_)
      if (edit.kind <= Edit::Prologue && edit.placements.empty())
        plan_.exclude(edit.function, "its head differs between branches, or is split among macros");
    for (bool has_more = true; std::exchange(has_more, false);)
      for (const Edit &edit : edits_)
        if (!is_excluded(edit.callee) && plan_.functions[edit.callee].macros.empty() &&
            (edit.placements.empty() || is_excluded(edit.function))) {
          plan_.exclude(edit.callee, "a call of it cannot be changed");
          has_more = true;
        }
  }

  /// A helper that accesses nothing, and calls no other, needs no hidden parameters.
  void choose_functions() {
    for (const Edit &edit : edits_)
      if (edit.kind > Edit::Prologue || plan_.functions[edit.function].is_kernel)
        changed_.insert(edit.function);
    for (const auto &[name, function] : plan_.functions)
      if (is_excluded(name) &&
          (changed_.erase(name) || function.heads.empty() || function.is_kernel))
        plan_.note(function.offset, fmt::format("'{}' and what it calls are not checked: {}", name,
                                                function.exclusion));
  }

  void drop_edits() {
    std::erase_if(edits_, [&](const Edit &edit) {
      if (!changed_.contains(edit.function))
        return true;
      const bool is_needed = edit.callee.empty() || changed_.contains(edit.callee);
      if (is_needed && !edit.placements.empty())
        return false;
      if (!edit.target.empty())
        plan_.lost.insert(edit.target);
      if (edit.is_access)
        plan_.note(edit.offset, "this access is not checked: it differs between branches, is split "
                                "among macros, or is in one that an option defines");
      else if (is_needed && edit.target.empty() && !edit.bounds.empty())
        note_unknown_origin(edit);
      return true;
    });
  }

  void note_unknown_origin(const Edit &edit) {
    if (!edit.is_access)
      plan_.note(edit.offset, lost_origin);
    else if (edit.is_global)
      plan_.note(edit.offset, "this access is only checked to be in one of the kernel's buffers: "
                              "its pointer's origin cannot be followed");
    else
      plan_.note(edit.offset,
                 "this access is not checked: its pointer's origin cannot be followed");
  }

  void complete(Edit &edit) {
    if (edit.kind == Edit::Prologue) {
      const Body &body = plan_.bodies[edit.target];
      if (!body.group_size.empty() && !plan_.functions[edit.function].is_called)
        edit.insertions[0].text += " KB_GROUP_SIZE" + body.group_size;
      for (const auto &[bounds, pointer] : body.variables)
        if (!body.parameters.contains(bounds))
          edit.insertions[0].text += fmt::format(" kb_bounds {} = {};", bounds, no_bounds);
    }
    auto next = edit.bounds.begin();
    for (Insertion &insertion : edit.insertions)
      for (std::size_t at = 0; (at = insertion.text.find('@', at)) != std::string::npos; ++next) {
        const std::string &bounds = plan_.lost.contains(*next) ? unknown_bounds : *next;
        if (bounds == unknown_bounds)
          note_unknown_origin(edit);
        insertion.text.replace(at, 1, bounds);
      }
  }

  Plan plan_;
  std::vector<Edit> edits_;
  std::set<std::string> changed_; ///< The functions that get hidden parameters.
};

} // namespace

CheckedSource rewrite(Plan plan, std::vector<Edit> edits) {
  return Rewriter(std::move(plan), std::move(edits)).run();
}

} // namespace kernelbind::frontend::instrument
