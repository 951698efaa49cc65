// Remembered winners: a small text file each, in the folder "tuning" of the cache.
#pragma once

#include "tasks/tuner/job.hpp"

#include <filesystem>

namespace kernelbind::tasks {

struct Winner {
  size_t index;
  double seconds;
};

/// The record of one job, with these very candidates and sizes, on one device and driver.
class Record {
public:
  Record(const Job &job, const std::vector<Candidate> &candidates, const kb::device &device);

  /// Nothing if it is missing, damaged or of another version.
  std::optional<Winner> load() const { return load(current_); }
  /// The same for version 1, whose winners passed a weaker check and may be wrong.
  std::optional<Winner> load_unchecked() const { return load(version_1_); }
  /// Returns why it could not be stored, or "". A cache that is off is no failure.
  std::string store(const Winner &winner) const;

private:
  struct File {
    std::string heading;
    /// Empty if the cache is off or cannot be used.
    std::filesystem::path path;
  };

  std::optional<Winner> load(const File &file) const;
  std::string text_for(const File &file, size_t index, std::uint64_t nanoseconds) const;

  const std::vector<Candidate> &candidates_;
  File version_1_, current_;
  std::string cache_fault_;
};

} // namespace kernelbind::tasks
