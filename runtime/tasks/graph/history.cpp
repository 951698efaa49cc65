#include "tasks/graph/history.hpp"

#include "tasks/graph/place.hpp"

#include <sstream>

namespace kernelbind::tasks {
namespace {

std::pair<std::uint64_t, cl_mem> key_of(const Region &region) {
  return {region.foreign ? 0 : region.number, region.foreign};
}

std::string escaped(const std::string &text) {
  std::string result;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '\n')
      result += '\\';
    result += letter == '\n' ? 'n' : letter;
  }
  return result;
}

} // namespace

/// Goes through the tasks in order, and knows who last used each region.
class History::Replay {
public:
  struct Edge {
    std::string label;
    /// Rather than only keeping a write behind a read.
    bool carries_data;
  };
  /// By the number of the earlier task.
  using Edges = std::map<std::uint64_t, Edge>;

  Edges next(const Node &node, std::uint64_t number) {
    Edges from;
    for (const Access &access : node.accesses) {
      const auto [entry, is_new] = users_.try_emplace(access.key, Users{access.extent});
      if (is_new)
        index_.insert(access.extent, &entry->second);
      follow(from, access, entry->second);
      index_.search(access.extent, [&, own = &entry->second](const Users *other) {
        if (other != own)
          follow(from, access, *other);
        return true;
      });
    }
    for (const Access &access : node.accesses) {
      Users &users = users_.at(access.key);
      if (access.writes)
        users = {access.extent, number};
      else
        users.readers.push_back(number);
    }
    for (const Key &key : node.forgotten)
      if (const auto gone = users_.extract(key))
        index_.erase(gone.mapped().extent);
    return from;
  }

private:
  struct Users {
    Extent extent;
    std::uint64_t writer = 0;
    std::vector<std::uint64_t> readers{};
  };

  static void follow(Edges &from, const Access &access, const Users &users) {
    if (users.writer && access.needs_contents)
      from.insert_or_assign(users.writer, Edge{access.label, true});
    else if (users.writer)
      from.emplace(users.writer, Edge{access.label, false});
    if (access.writes)
      for (const std::uint64_t reader : users.readers)
        from.emplace(reader, Edge{access.label, false});
  }

  std::map<Key, Users> users_;
  ExtentIndex<Users> index_;
};

void History::add(const Task &task) {
  if (nodes_.size() == limit_) {
    ++left_out_;
    return;
  }
  Node &node = nodes_.emplace_back();
  node.name = task.name();
  for (const Use &use : task.uses) {
    if (use.access == KB_ACCESS_NONE)
      continue;
    const char *label = task.implementations.empty() || use.parameter == Use::no_parameter
                            ? ""
                            : task.implementations.front().kernel->parameters[use.parameter].name;
    use.region->is_recorded = true;
    node.accesses.push_back(
        {key_of(*use.region), use.region->extent, label, use.writes(), use.needs_contents()});
  }
}

void History::forget(const Region &region) {
  // The user's own object outlives its region.
  if (region.is_recorded && !region.is_foreign)
    nodes_.back().forgotten.push_back(key_of(region));
}

void History::end(const Task &task, Result result) {
  if (task.number > nodes_.size())
    return;
  Node &node = nodes_[task.number - 1];
  node.result = result;
  if (task.place && result != Result::cancelled)
    node.place = task.place->statistics.name;
}

std::string History::dot() const {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << "digraph tasks {\n  node [shape=box];\n";
  if (left_out_)
    out << "  label=\"" << left_out_ << " later tasks are not shown\";\n";
  Replay replay;
  for (size_t number = 1; const Node &node : nodes_) {
    out << "  t" << number << " [label=\"" << escaped(node.name);
    if (!node.place.empty())
      out << "\\n" << escaped(node.place);
    out << (node.result == Result::failed       ? "\\nfailed\", color=red"
            : node.result == Result::cancelled  ? "\\ncancelled\", color=gray"
            : node.result == Result::unfinished ? "\", style=dashed"
                                                : "\"")
        << "];\n";
    for (const auto &[from, edge] : replay.next(node, number))
      out << "  t" << from << " -> t" << number << " [label=\"" << escaped(edge.label)
          << (edge.carries_data ? "\"" : "\", style=dashed") << "];\n";
    ++number;
  }
  out << "}\n";
  return out.str();
}

} // namespace kernelbind::tasks
