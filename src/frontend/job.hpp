// The state of one parse, which its stages share:
//
//   files --stand_ins, file_system--> tool (Clang) --watch--> trace --flatten--> Program::source
//                                          `--> kernels, types, access --> Program::kernels
#pragma once

#include "frontend/parse.hpp"
#include "frontend/stand_ins.hpp"
#include "os/limits.hpp"
#include "source/flags.hpp"
#include "source/flatten.hpp"
#include "source/messages.hpp"

#include <set>
#include <string>

namespace kernelbind::frontend {

struct Job {
  const Request &request;
  const source::Flags &flags;
  source::FileSet &files;
  StandIns &stand_ins;
  source::Messages &messages;
  /// Abandoning it is the one way to stop Clang, once the reason is in the messages.
  os::Worker &worker;

  source::Trace trace{};
  source::Flattened flattened{};
  /// The user's macros that are defined at this point of the parse.
  std::set<std::string, std::less<>> macros{};
  ir::Program program{};
};

/// Parses the job's file, and fills in the rest of the job. Throws source::Refusal past a limit.
void run_clang(Job &job);

} // namespace kernelbind::frontend
