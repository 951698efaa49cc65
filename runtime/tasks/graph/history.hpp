// The first tasks of a graph, kept for drawing.
#pragma once

#include "tasks/graph/task.hpp"

namespace kernelbind::tasks {

/// It works out the dependencies again, because the graph forgets a task when it finishes.
class History {
public:
  enum class Result { unfinished, done, failed, cancelled };

  explicit History(size_t limit) : limit_(limit) {}

  void add(const Task &task);
  void end(const Task &task, Result result);
  std::string dot() const;

private:
  struct Edge {
    std::string label;
    /// Rather than only keeping a write behind a read.
    bool carries_data;
  };
  struct Node {
    std::string name, place;
    Result result = Result::unfinished;
    std::map<std::uint64_t, Edge> from;
  };
  struct Users {
    std::uint64_t writer = 0;
    std::vector<std::uint64_t> readers;
  };

  size_t limit_;
  std::uint64_t left_out_ = 0;
  /// By the task's number, less one.
  std::vector<Node> nodes_;
  /// By the region's number, or the handle of the user's own object.
  std::map<std::pair<std::uint64_t, cl_mem>, Users> users_;
};

} // namespace kernelbind::tasks
