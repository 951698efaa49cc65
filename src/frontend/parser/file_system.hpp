// The only files that Clang can see.
#pragma once

#include "frontend/dialects/adapter.hpp"

#include <llvm/Support/VirtualFileSystem.h>

namespace kernelbind::frontend {

/// Holds the user's files, decoded and rewritten, and the adapter's headers.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> make_file_system(FileSet &files,
                                                                 DialectAdapter &adapter);

/// Null for one of the adapter's headers.
const File *file_with_id(const FileSet &files, llvm::sys::fs::UniqueID id);

} // namespace kernelbind::frontend
