#pragma once

#include "frontend/job.hpp"

#include <llvm/Support/VirtualFileSystem.h>

namespace kernelbind::frontend {

/// Shows Clang the job's files, decoded and rewritten, and the stand-in headers.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> make_file_system(Job &job);

/// Null for a stand-in header.
const source::File *file_with_id(const Job &job, llvm::sys::fs::UniqueID id);

} // namespace kernelbind::frontend
