// A launch's options. The sets that are equal share one UniqueOptions from their first use, and
// builds and launchers are found by its address.
//
// Builds are kept while the program holds a set that was used for them, and for a while after, as
// it may make an equal set for its next launch. Both have a limit.
#pragma once

#include "core/program/options.hpp"

#include <atomic>
#include <list>

namespace kernelbind {

struct UniqueOptions;
/// Null for no options.
using SharedOptions = std::shared_ptr<UniqueOptions>;
using OptionsKey = const void *;

struct UniqueOptions {
  const Options value;
  const std::string text;

  // The rest is guarded by the lock of option_set.cpp.
  size_t holders = 0; ///< the sets that stand for it
  bool has_builds = false;
  std::list<SharedOptions>::iterator place = {}; ///< if it has builds
};

/// Call after finding a build that has these options. It may release the builds of others.
void note_build(const SharedOptions &options);

/// Releases the builds that have these options: on other threads, if `in_background` and the driver
/// allows it. Set once, by the part that keeps builds.
inline void (*release_builds_with)(const SharedOptions &options, bool in_background) = nullptr;

} // namespace kernelbind

struct kb_option_set {
public:
  explicit kb_option_set(kernelbind::Options value);
  /// `first`, which may be null, followed by `second`.
  kb_option_set(const kb_option_set *first, const kb_option_set &second);
  kb_option_set(const kb_option_set &) = delete;
  kb_option_set &operator=(const kb_option_set &) = delete;
  ~kb_option_set();

  const kernelbind::Options &value() const { return value_; }
  const std::string &text() const { return text_; }

  /// Throws if the set has been used or retained.
  void assign(kernelbind::Options value);

  /// Ends the time in which the set can change.
  const kernelbind::SharedOptions &use() const;

  /// The address that use() gives. Before that it is one that no launcher has.
  kernelbind::OptionsKey key() const { return key_.load(std::memory_order_acquire); }

  void retain() const;
  void release() const;

private:
  mutable std::atomic<kernelbind::OptionsKey> key_ = this;
  mutable std::atomic<size_t> references_ = 1;
  mutable std::atomic<bool> was_retained_ = false;
  mutable kernelbind::SharedOptions unique_;
  kernelbind::Options value_;
  std::string text_;
};

namespace kernelbind {

inline OptionsKey key_of(const kb_option_set *options) {
  return options ? options->key() : nullptr;
}

} // namespace kernelbind
