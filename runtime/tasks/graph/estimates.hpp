// What a graph has measured. All times are in seconds.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <vector>

namespace kernelbind::tasks {

inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A moving average that trusts a fast sample more than a slow one, as cold caches and other
/// processes only ever add time.
class Average {
public:
  explicit Average(double guess = 0) : value_(guess) {}

  void add(double sample) {
    if (samples_ == 0 || (samples_ == 1 && sample < value_))
      value_ = sample;
    else
      value_ += (std::min(sample, 4 * value_ + 1e-6) - value_) / 4;
    ++samples_;
  }

  double value() const { return value_; }
  bool is_measured() const { return samples_ > 0; }

private:
  double value_;
  std::uint64_t samples_ = 0;
};

/// One direction between the host and a device.
class Link {
public:
  double seconds(size_t bytes) const {
    return latency + per_byte_.value() * static_cast<double>(bytes);
  }

  void add(size_t bytes, double taken) {
    if (bytes >= smallest_sample)
      per_byte_.add(taken / static_cast<double>(bytes));
  }

  /// Of a command that the host waits for.
  static constexpr double latency = 30e-6;

private:
  static constexpr size_t smallest_sample = 32 << 10;

  Average per_byte_{1 / 5e9};
};

/// Tasks with the same implementations and about the same size.
struct Work {
  /// A probe sends a task to a place only to measure it. It cannot pay below this total time.
  static constexpr double first_probe = 5e-3;

  struct Timing {
    Average seconds;
    /// The value of `spent` at which the place is next probed.
    double next_probe = first_probe;
    /// Its last launch failed, so it is the last resort.
    bool is_refused = false;
  };

  /// Probes grow rarer, so that they take a small share of the time.
  void postpone_probe(Timing &timing) const {
    timing.next_probe = std::max({first_probe, 4 * spent, spent + 30 * timing.seconds.value()});
  }

  void add(size_t place, double seconds) {
    Timing &timing = timings[place];
    timing.seconds.add(seconds);
    timing.is_refused = false;
    spent += seconds;
    postpone_probe(timing);
  }

  /// By place.
  std::vector<Timing> timings;
  double items = 0;
  double spent = 0;
};

} // namespace kernelbind::tasks
