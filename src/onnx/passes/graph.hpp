// A plan's calls in order, with who writes and reads each storage.
#pragma once

#include "onnx/calls/call.hpp"

#include <list>

namespace kernelbind::onnx {

class CallGraph {
  struct Entry : Call {
    std::size_t serial;
  };

public:
  /// It stays valid until the call is erased.
  using Step = std::list<Entry>::const_iterator;

  explicit CallGraph(std::vector<Call> calls);
  /// Those that an output depends on.
  std::vector<Call> calls() const;
  /// A copy, so that a pass can change the graph as it goes.
  std::vector<Step> steps() const;

  std::vector<Step> readers(const StoragePtr &storage) const { return list_of(readers_, storage); }
  std::vector<Step> writers(const StoragePtr &storage) const { return list_of(writers_, storage); }
  std::size_t reader_count(const StoragePtr &storage) const;
  /// None for a model's output, which its user reads too.
  std::optional<Step> sole_reader(const StoragePtr &storage) const;
  std::optional<Step> sole_writer(const StoragePtr &storage) const;
  /// The loop that alone defines all of a storage, or null.
  const Loop *defining_loop(const StoragePtr &storage) const;

  Step insert(Step before, Call call);
  Step insert_after(Step step, Call call) { return insert(std::next(step), std::move(call)); }
  void replace(Step step, Call call);
  void erase(Step step);

private:
  using Users = std::map<StoragePtr, std::map<std::size_t, Step>>;

  static std::vector<Step> list_of(const Users &users, const StoragePtr &storage);
  static std::optional<Step> only_one(const Users &users, const StoragePtr &storage);
  void link(Step step);
  void unlink(Step step);

  std::list<Entry> entries_;
  Users readers_, writers_;
  std::size_t last_serial_ = 0;
};

using Step = CallGraph::Step;

} // namespace kernelbind::onnx
