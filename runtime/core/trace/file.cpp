#include "core/trace/file.hpp"

#include "os/process.hpp"
#include "support/error.hpp"

namespace kernelbind::trace {
namespace {

constexpr std::string_view beginning =
    R"({"displayTimeUnit":"ns","otherData":{"kernelbind_trace_version":1},"traceEvents":[)";
constexpr std::string_view ending = "\n]}\n";
constexpr std::size_t buffer_limit = std::size_t{1} << 16;

/// The names to try in turn: trace.json, trace.PID.json, trace.PID.2.json and so on.
std::string nth_name(std::string path, unsigned number) {
  if (number == 0)
    return path;
  const std::size_t name = path.size() - os::to_path(path).filename().string().size();
  const std::size_t dot = path.rfind('.');
  return path.insert(dot != path.npos && dot > name ? dot : path.size(),
                     concat('.', os::process_id(), number > 1 ? concat('.', number) : ""));
}

} // namespace

std::string expand_path(std::string_view pattern) {
  std::string path(pattern);
  for (std::size_t at = 0; (at = path.find("%p", at)) != path.npos;)
    path.replace(at, 2, std::to_string(os::process_id()));
  return path;
}

ClaimedFile claim_file(const std::string &path) {
  for (unsigned number = 0;; ++number) {
    ClaimedFile claimed{nth_name(path, number)};
    claimed.file = os::File(os::to_path(claimed.path), os::Open::write);
    const auto status = claimed.file.status();
    claimed.is_regular = status && status->is_regular;
    if (claimed.is_regular && claimed.file.lock(/*wait=*/false) == os::Locking::busy)
      continue;
    if (!status || (claimed.is_regular && !claimed.file.resize(0)))
      claimed.error = os::last_error();
    return claimed;
  }
}

TraceFile::TraceFile(ClaimedFile claimed)
    : path_(std::move(claimed.path)), file_(std::move(claimed.file)), seekable_(claimed.is_regular),
      buffer_(beginning), error_(claimed.error) {
  write();
  check();
}

void TraceFile::add(std::string_view event) {
  buffer_ += concat(separator_, event);
  separator_ = ",\n";
  if (buffer_.size() >= buffer_limit)
    write();
}

bool TraceFile::put(std::string_view text) const {
  if (seekable_)
    return file_.write_at(written_, text.data(), text.size());
  return file_.write(text);
}

void TraceFile::write() noexcept {
  if (file_ && !error_ && !buffer_.empty()) {
    const std::uint64_t before = written_;
    const bool added = put(buffer_);
    written_ += buffer_.size();
    if (!added || (seekable_ && !put(ending))) {
      error_ = os::last_error();
      written_ = before;
      if (seekable_ && put(ending))
        file_.resize(written_ + ending.size());
    }
  }
  buffer_.clear();
}

void TraceFile::close() noexcept {
  write();
  if (!file_)
    return;
  if (!error_ && !seekable_ && !put(ending))
    error_ = os::last_error();
  file_.unlock(); // A forked child may still have the file open.
  file_ = {};
}

void TraceFile::check() const {
  if (error_)
    fail(CL_INVALID_OPERATION, "cannot write the trace to '", path_, "': ", error_.message());
}

} // namespace kernelbind::trace
