#include "core/trace/timeline.hpp"

#include "os/process.hpp"
#include "support/error.hpp"

namespace kernelbind::trace {
namespace {

/// Beyond this many, slices overlap in the last lane, and finding a lane stays quick.
constexpr std::size_t max_lanes = 100;

} // namespace

Timeline::Timeline(const std::optional<std::string> &path) : process_(os::process_id()) {
  if (path)
    file_.emplace(*path);
  add(event("M", "process_name", 0)
          .raw("args", JsonObject().text("name", os::program_name()).str()));
}

JsonObject Timeline::event(std::string_view phase, std::string_view name,
                           std::uint64_t lane) const {
  JsonObject event;
  event.text("ph", phase).text("name", name).number("pid", process_).number("tid", lane);
  return event;
}

void Timeline::add(const JsonObject &event) {
  if (file_)
    file_->add(event.str());
}

Lane &Timeline::lane(Row &row, std::size_t index) {
  while (row.lanes.size() <= index) {
    row.lanes.push_back({.id = ++lanes_});
    name_lane(row, row.lanes.size() - 1);
  }
  return row.lanes[index];
}

void Timeline::name_lane(const Row &row, std::size_t index) {
  const std::uint64_t id = row.lanes[index].id;
  const std::string name = index == 0 ? row.name : concat(row.name, " +", index);
  add(event("M", "thread_name", id).raw("args", JsonObject().text("name", name).str()));
  add(event("M", "thread_sort_index", id)
          .raw("args", JsonObject().number("sort_index", row.order * max_lanes + index).str()));
}

void Timeline::rename(Row &row, std::string_view name) {
  row.name = name;
  for (std::size_t index = 0; index < row.lanes.size(); ++index)
    name_lane(row, index);
}

void Timeline::draw_in(const Lane &lane, const Slice &slice) {
  if (!file_)
    return;
  add(event("X", slice.name, lane.id)
          .text("cat", slice.category)
          .microseconds("ts", slice.start)
          .microseconds("dur", slice.end - slice.start)
          .raw("args", slice.details.str()));
}

void Timeline::draw_nested(Row &row, const Slice &slice) { draw_in(lane(row, 0), slice); }

Anchor Timeline::draw(Row &row, const Slice &slice, std::size_t first_lane) {
  std::size_t index = first_lane;
  while (index + 1 < max_lanes && lane(row, index).busy_until > slice.start)
    ++index;
  Lane &chosen = lane(row, index);
  chosen.busy_until = slice.end;
  draw_in(chosen, slice);
  return {chosen.id, slice.start + (slice.end - slice.start) / 2};
}

void Timeline::draw_arrow(const Anchor &from, const Anchor &to) {
  if (!file_)
    return;
  ++arrows_;
  for (const auto &[phase, anchor] : {std::pair("s", from), std::pair("f", to)})
    add(event(phase, "wait", anchor.lane)
            .text("cat", "dependency")
            .number("id", arrows_)
            .microseconds("ts", anchor.time)
            .text("bp", "e"));
}

} // namespace kernelbind::trace
