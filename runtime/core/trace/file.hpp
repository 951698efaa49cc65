// The trace's file. It is whole JSON after each write, so a crash loses only the latest events.
#pragma once

#include "os/file.hpp"

namespace kernelbind::trace {

/// Replaces each "%p" with the process's id.
std::string expand_path(std::string_view pattern);

struct ClaimedFile {
  std::string path;
  os::File file = {};
  bool is_regular = false;
  std::error_code error = {};
};

/// Opens, locks and empties a file. If another process or runtime has claimed it, this process's id
/// is put ahead of the extension, and then a number too.
ClaimedFile claim_file(const std::string &path);

class TraceFile {
public:
  /// Throws if the file cannot be written.
  explicit TraceFile(const std::string &path) : TraceFile(claim_file(path)) {}

  void add(std::string_view event);

  /// After a failure, later events are dropped and the file keeps those that it has.
  void write() noexcept;
  void close() noexcept;

  /// Throws if a write has failed.
  void check() const;

private:
  explicit TraceFile(ClaimedFile claimed);
  bool put(std::string_view text) const;

  std::string path_;
  os::File file_;
  /// A pipe cannot take its ending back, so it gets that only once.
  bool seekable_ = false;
  std::uint64_t written_ = 0;
  std::string buffer_;
  const char *separator_ = "\n";
  std::error_code error_;
};

} // namespace kernelbind::trace
