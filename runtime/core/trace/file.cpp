#include "core/trace/file.hpp"

#include "core/error.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <system_error>
#include <tuple>

namespace kernelbind::trace {
namespace {

constexpr std::string_view beginning =
    R"({"displayTimeUnit":"ns","otherData":{"kernelbind_trace_version":1},"traceEvents":[)";
constexpr std::string_view ending = "\n]}\n";
constexpr std::size_t buffer_limit = std::size_t{1} << 16;

std::string with_process_id(std::string path) {
  const std::size_t name = path.rfind('/') + 1;
  const std::size_t dot = path.rfind('.');
  return path.insert(dot != path.npos && dot > name ? dot : path.size(),
                     core::concat('.', getpid()));
}

} // namespace

std::string expand_path(std::string_view pattern) {
  std::string path(pattern);
  for (std::size_t at = 0; (at = path.find("%p", at)) != path.npos;)
    path.replace(at, 2, std::to_string(getpid()));
  return path;
}

TraceFile::TraceFile(const std::string &path) : buffer_(beginning) {
  if (!open(path) && !open(with_process_id(path)))
    error_ = EBUSY;
  write();
  check();
}

/// False if the file is another trace's.
bool TraceFile::open(const std::string &path) {
  path_ = path;
  file_ = core::Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  struct stat status;
  if (!file_ || fstat(file_.get(), &status) != 0) {
    error_ = errno;
    return true;
  }
  seekable_ = S_ISREG(status.st_mode);
  if (seekable_ && flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return false;
  if (seekable_ && ftruncate(file_.get(), 0) != 0)
    error_ = errno;
  return true;
}

void TraceFile::add(std::string_view event) {
  buffer_ += core::concat(separator_, event);
  separator_ = ",\n";
  if (buffer_.size() >= buffer_limit)
    write();
}

bool TraceFile::put(std::string_view text) const {
  if (seekable_)
    return file_.write_at(written_, text.data(), text.size());
  return file_.write(text.data(), text.size());
}

void TraceFile::write() noexcept {
  if (file_ && !error_ && !buffer_.empty()) {
    if (put(buffer_)) {
      const off_t before = std::exchange(written_, written_ + static_cast<off_t>(buffer_.size()));
      if (seekable_ && !put(ending)) {
        error_ = errno;
        written_ = before;
      }
    } else {
      error_ = errno;
    }
    if (error_ && seekable_ && put(ending))
      std::ignore = ftruncate(file_.get(), written_ + static_cast<off_t>(ending.size()));
  }
  buffer_.clear();
}

void TraceFile::close() noexcept {
  write();
  if (!file_)
    return;
  if (!error_ && !seekable_ && !put(ending))
    error_ = errno;
  // A forked child may still have the descriptor.
  flock(file_.get(), LOCK_UN);
  file_ = core::Descriptor();
}

void TraceFile::check() const {
  if (error_)
    core::fail(CL_INVALID_OPERATION, "cannot write the trace to '", path_,
               "': ", std::generic_category().message(error_));
}

} // namespace kernelbind::trace
