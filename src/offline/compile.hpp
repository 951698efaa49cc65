// A program and a target in, a device binary out.
#pragma once

#include "offline/plan/plan.hpp"

#include <filesystem>

namespace kernelbind::offline {

struct Compiled {
  binary::Record record;
  std::string payload;
  std::vector<std::string> dependencies; ///< The user's files that flags named.

  std::string as_container() const { return binary::container_header(record, payload) + payload; }
};

/// `work_folder` is where a bitstream is made, and kept for the next time. A dry run prints what it
/// would do and returns no payload. Throws std::runtime_error.
Compiled compile(const Job &job, const std::filesystem::path &work_folder);

/// What a binary of the program must record.
std::vector<binary::KernelInterface> recorded_kernels(const ir::Program &program);

} // namespace kernelbind::offline
