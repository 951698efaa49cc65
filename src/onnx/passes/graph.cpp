#include "onnx/passes/graph.hpp"

namespace kernelbind::onnx {

CallGraph::CallGraph(std::vector<Call> calls) {
  for (Call &call : needed_calls(std::move(calls)))
    insert(entries_.end(), std::move(call));
}

std::vector<Call> CallGraph::calls() const {
  return needed_calls({entries_.begin(), entries_.end()});
}

std::vector<Step> CallGraph::steps() const {
  std::vector<Step> all;
  for (auto step = entries_.begin(); step != entries_.end(); ++step)
    all.push_back(step);
  return all;
}

std::vector<Step> CallGraph::list_of(const Users &users, const StoragePtr &storage) {
  std::vector<Step> list;
  if (const auto found = users.find(storage); found != users.end())
    for (const auto &[serial, step] : found->second)
      list.push_back(step);
  return list;
}

std::optional<Step> CallGraph::only_one(const Users &users, const StoragePtr &storage) {
  const auto found = users.find(storage);
  if (found == users.end() || found->second.size() != 1)
    return std::nullopt;
  return found->second.begin()->second;
}

std::size_t CallGraph::reader_count(const StoragePtr &storage) const {
  const auto found = readers_.find(storage);
  return found == readers_.end() ? 0 : found->second.size();
}

std::optional<Step> CallGraph::sole_reader(const StoragePtr &storage) const {
  return storage->parameter ? std::nullopt : only_one(readers_, storage);
}

std::optional<Step> CallGraph::sole_writer(const StoragePtr &storage) const {
  return only_one(writers_, storage);
}

const Loop *CallGraph::defining_loop(const StoragePtr &storage) const {
  const std::optional<Step> writer = sole_writer(storage);
  return writer && (*writer)->loop && (*writer)->loop->covers(storage->count) ? &*(*writer)->loop
                                                                              : nullptr;
}

void CallGraph::link(Step step) {
  writers_[step->output][step->serial] = step;
  for (const StoragePtr &input : inputs_of(*step))
    readers_[input][step->serial] = step;
}

void CallGraph::unlink(Step step) {
  writers_[step->output].erase(step->serial);
  for (const StoragePtr &input : inputs_of(*step))
    readers_[input].erase(step->serial);
}

Step CallGraph::insert(Step before, Call call) {
  const Step step = entries_.insert(before, {std::move(call), ++last_serial_});
  link(step);
  return step;
}

void CallGraph::replace(Step step, Call call) {
  unlink(step);
  // An empty erasure gives the iterator that may write.
  static_cast<Call &>(*entries_.erase(step, step)) = std::move(call);
  link(step);
}

void CallGraph::erase(Step step) {
  unlink(step);
  entries_.erase(step);
}

} // namespace kernelbind::onnx
