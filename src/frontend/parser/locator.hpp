// From Clang's locations to the user's files.
#pragma once

#include "frontend/flatten/flatten.hpp"
#include "ir/type.hpp"

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Path.h>

namespace kernelbind::frontend {

/// A location within a macro's expansion stands for the place where the macro was used.
class Locator {
public:
  void attach(const clang::SourceManager &sources) { sources_ = &sources; }
  void add_visit(clang::FileID file, Visit &visit) { visits_[file] = &visit; }

  /// Null outside of the user's files.
  Visit *visit(clang::SourceLocation location) const {
    if (!sources_ || location.isInvalid())
      return nullptr;
    return visits_.lookup(sources_->getFileID(sources_->getExpansionLoc(location)));
  }

  Place place(clang::SourceLocation location) const {
    const Visit *found = visit(location);
    return found ? Place{found->file, sources_->getFileOffset(sources_->getExpansionLoc(location))}
                 : Place();
  }

  /// Under the name that the file has in the flattened source, unless its own `#line` gives
  /// another.
  ir::Location cite(clang::SourceLocation location, const Flattened &flattened) const {
    const Visit *found = visit(location);
    if (!found)
      return {};
    // Few files have a #line, and a presumed location costs a column as well.
    if (const auto [id, offset] = sources_->getDecomposedExpansionLoc(location);
        !sources_->getSLocEntry(id).getFile().hasLineDirectives())
      return {flattened.names.at(found->file), sources_->getLineNumber(id, offset)};
    const clang::PresumedLoc presumed = sources_->getPresumedLoc(location);
    const llvm::StringRef name = presumed.getFilename();
    if (name == sources_->getPresumedLoc(location, false).getFilename())
      return {flattened.names.at(found->file), presumed.getLine()};
    return {llvm::sys::path::filename(name).str(), presumed.getLine()};
  }

private:
  const clang::SourceManager *sources_ = nullptr;
  llvm::DenseMap<clang::FileID, Visit *> visits_;
};

} // namespace kernelbind::frontend
