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
    const auto follow = [&](const Region &region) {
      const Users &users = users_[key_of(region)];
      if (users.writer && use.needs_contents())
        node.from.insert_or_assign(users.writer, Edge{label, true});
      else if (users.writer)
        node.from.emplace(users.writer, Edge{label, false});
      if (use.writes())
        for (const std::uint64_t reader : users.readers)
          node.from.emplace(reader, Edge{label, false});
    };
    follow(*use.region);
    for (const Region *other : use.region->overlaps)
      follow(*other);
  }
  for (const Use &use : task.uses) {
    if (use.writes())
      users_[key_of(*use.region)] = {task.number, {}};
    else if (use.access != KB_ACCESS_NONE)
      users_[key_of(*use.region)].readers.push_back(task.number);
  }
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
  for (size_t number = 1; const Node &node : nodes_) {
    out << "  t" << number << " [label=\"" << escaped(node.name);
    if (!node.place.empty())
      out << "\\n" << escaped(node.place);
    out << (node.result == Result::failed       ? "\\nfailed\", color=red"
            : node.result == Result::cancelled  ? "\\ncancelled\", color=gray"
            : node.result == Result::unfinished ? "\", style=dashed"
                                                : "\"")
        << "];\n";
    for (const auto &[from, edge] : node.from)
      out << "  t" << from << " -> t" << number << " [label=\"" << escaped(edge.label)
          << (edge.carries_data ? "\"" : "\", style=dashed") << "];\n";
    ++number;
  }
  out << "}\n";
  return out.str();
}

} // namespace kernelbind::tasks
