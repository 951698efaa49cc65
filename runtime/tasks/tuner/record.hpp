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
  std::optional<Winner> load() const;
  /// Returns why it could not be stored, or "". A cache that is off is no failure.
  std::string store(const Winner &winner) const;

private:
  std::string text_for(size_t index, std::uint64_t nanoseconds) const;

  const std::vector<Candidate> &candidates_;
  std::string heading_;
  /// Empty if the cache is off or cannot be used.
  std::filesystem::path path_;
  std::string cache_fault_;
};

} // namespace kernelbind::tasks
