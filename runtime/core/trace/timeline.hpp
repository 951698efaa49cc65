// Rows, slices and arrows in the Chrome trace format.
#pragma once

#include "core/trace/command.hpp"
#include "core/trace/file.hpp"
#include "core/trace/json.hpp"

#include <optional>
#include <vector>

namespace kernelbind::trace {

/// One line of the picture. Viewers need its slices to nest.
struct Lane {
  std::uint64_t id = 0;
  Time busy_until = 0;
};

/// A thread or a queue. It has as many lanes as it had things going on at once.
struct Row {
  std::string name;
  std::uint64_t order = 0;
  std::vector<Lane> lanes = {};
};

struct Slice {
  std::string category;
  std::string name;
  JsonObject details = {};
  Time start = 0, end = 0;
};

/// A moment within a slice that has been drawn.
struct Anchor {
  std::uint64_t lane;
  Time time;
};

class Timeline {
public:
  /// Without a path, nothing is written.
  explicit Timeline(const std::optional<std::string> &path);

  /// For a slice that is known to nest with those of the row's first lane.
  void draw_nested(Row &row, const Slice &slice);
  /// In the first lane from `first_lane` on that is free.
  Anchor draw(Row &row, const Slice &slice, std::size_t first_lane = 0);
  void draw_arrow(const Anchor &from, const Anchor &to);
  void rename(Row &row, std::string_view name);

  /// Null without a path.
  TraceFile *file() { return file_ ? &*file_ : nullptr; }

private:
  Lane &lane(Row &row, std::size_t index);
  void name_lane(const Row &row, std::size_t index);
  void draw_in(const Lane &lane, const Slice &slice);
  JsonObject event(std::string_view phase, std::string_view name, std::uint64_t lane) const;
  void add(const JsonObject &event);

  std::optional<TraceFile> file_;
  std::uint64_t process_;
  std::uint64_t lanes_ = 0, arrows_ = 0;
};

} // namespace kernelbind::trace
