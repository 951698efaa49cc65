// The edited files, made fit to be compiled from another folder.
#pragma once

#include "frontend/outliner/rewrite/edits.hpp"

namespace kernelbind::outliner {

/// NAME.sycl.cpp for the source, and then NAME.sycl.N.hpp for each header that has edits or leads
/// to one. They are for one folder, and #line directives give them their original names.
std::vector<sycl::File> copy_files(const Unit &unit, Edits &edits, const std::string &name);

/// Every file that was read.
std::vector<std::string> files_read(const Unit &unit);

} // namespace kernelbind::outliner
