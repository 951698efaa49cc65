// The first tasks of a graph, kept for drawing.
#pragma once

#include "tasks/graph/task.hpp"

namespace kernelbind::tasks {

/// It works out the dependencies again, because the graph forgets a task when it finishes. They can
/// be far more than the tasks, so that is left until a drawing is asked for.
class History {
public:
  enum class Result { unfinished, done, failed, cancelled };

  explicit History(size_t limit) : limit_(limit) {}

  void add(const Task &task);
  void end(const Task &task, Result result);
  /// The region goes, and its memory may come to hold other data.
  void forget(const Region &region);
  std::string dot() const;

private:
  class Replay;

  /// The region's number, or the handle of the user's own object.
  using Key = std::pair<std::uint64_t, cl_mem>;

  struct Access {
    Key key;
    Extent extent;
    std::string label;
    bool writes, needs_contents;
  };
  struct Node {
    std::string name, place;
    Result result = Result::unfinished;
    std::vector<Access> accesses;
    /// The regions that went between this task's submit and the next.
    std::vector<Key> forgotten;
  };

  size_t limit_;
  std::uint64_t left_out_ = 0;
  /// By the task's number, less one.
  std::vector<Node> nodes_;
};

} // namespace kernelbind::tasks
