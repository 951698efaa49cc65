// Checks each candidate, then times them in turns and drops the slow ones early.
#include "tasks/tuner/outputs.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

namespace kernelbind::tasks {
namespace {

using Outcome = kb::tuning_trial::outcome;

constexpr size_t least_rounds = 5, most_rounds = 50;

/// How much slower than the best a candidate may be after so many rounds, and go on.
double allowed_ratio(size_t rounds) {
  return rounds < 2 ? HUGE_VAL : rounds < 5 ? 2.5 : rounds < 12 ? 1.5 : 1.15;
}

/// Other work on the machine only adds time, and the very best run may be luck.
double lower_quartile(std::vector<double> samples) {
  const auto quartile = samples.begin() + static_cast<std::ptrdiff_t>(samples.size() / 4);
  std::ranges::nth_element(samples, quartile);
  return *quartile;
}

class Search {
public:
  Search(const Job &job, std::vector<Candidate> &candidates, const kb::queue &queue)
      : job_(job), candidates_(candidates), queue_(queue), outputs_(job, candidates, queue),
        trials_(candidates.size()), samples_(candidates.size()) {}

  std::vector<kb::tuning_trial> run() {
    with_restore([&] {
      for (size_t index = 0; index < candidates_.size(); ++index)
        check(index);
      time_all();
    });
    return std::move(trials_);
  }

  bool is_right(size_t index) {
    with_restore([&] {
      check(0);
      check(index);
    });
    return trials_[index].result == Outcome::timed;
  }

private:
  void with_restore(auto runs) {
    try {
      runs();
    } catch (...) {
      outputs_.restore();
      throw;
    }
    outputs_.restore();
  }

  double launch(const Candidate &candidate) const {
    const kb_launch added = candidate.how.raw();
    kb::launch how(added.global);
    how.local(added.local).offset(added.offset).on(queue_);
    how.round_up(added.flags & KB_LAUNCH_ROUND_UP).unchecked(added.flags & KB_LAUNCH_UNCHECKED);
    const kb::event_times times = candidate.launch(candidate.with_options(how)).times();
    const bool is_many = is_served(*candidate.original);
    return static_cast<double>(times.ended - (is_many ? times.queued : times.started)) * 1e-9;
  }

  void drop(size_t index, Outcome result, const std::string &reason) {
    trials_[index].result = result;
    trials_[index].reason = reason;
    report(index, (result == Outcome::differs ? "differs: " : "cannot launch: ") +
                      reason.substr(0, reason.find('\n')));
  }

  void report(size_t index, const std::string &text) const {
    job_.report(
        concat('[', index + 1, '/', candidates_.size(), "] ", trials_[index].name, ": ", text));
  }

  /// Nothing if it failed, and was dropped.
  std::optional<double> try_launch(size_t index) {
    try {
      candidates_[index].read_options();
      return launch(candidates_[index]);
    } catch (const kb::error &error) {
      if (index == 0)
        throw kb::error(error.status(), "cannot tune '" + job_.name + "': its first candidate, '" +
                                            trials_[0].name + "', cannot run: " + error.what());
      drop(index, Outcome::cannot_launch, error.what());
      return std::nullopt;
    }
  }

  void learn_results(size_t start) {
    outputs_.keep_as_expected(start);
    if (start > 0 || !outputs_.may_read_filler())
      return;
    outputs_.restore();
    try_launch(0);
    outputs_.drop_filler_if_read();
  }

  /// These runs are also the warm-up.
  void check(size_t index) {
    trials_[index].name = candidates_[index].name;
    double first_seconds = 0;
    for (size_t start = 0; start < outputs_.start_count(); ++start) {
      outputs_.prepare_check(start);
      const std::optional<double> seconds = try_launch(index);
      if (!seconds)
        return;
      if (start == 0)
        first_seconds = *seconds;
      if (index == 0)
        learn_results(start);
      else if (const std::string fault = outputs_.difference(start); !fault.empty())
        return drop(index, Outcome::differs, fault);
    }
    report(index, duration_text(first_seconds) + " in its first run");
    remaining_.push_back(index);
  }

  /// Returns false if the candidate failed.
  bool time(size_t index) {
    outputs_.prepare_timing(candidates_[index]);
    const std::optional<double> seconds = try_launch(index);
    if (!seconds)
      return false;
    samples_[index].push_back(*seconds);
    trials_[index].seconds = lower_quartile(samples_[index]);
    trials_[index].runs = samples_[index].size();
    return true;
  }

  /// The candidates take turns, so that a change of clock speed or load affects all alike.
  void time_all() {
    job_.report(concat("timing ", remaining_.size(), " of ", candidates_.size()));
    outputs_.restore();
    const auto start = std::chrono::steady_clock::now();
    for (size_t rounds = 1; rounds <= most_rounds && !remaining_.empty(); ++rounds) {
      std::erase_if(remaining_, [&](size_t index) { return !time(index); });
      double best = HUGE_VAL;
      for (const size_t index : remaining_)
        best = std::min(best, trials_[index].seconds);
      std::erase_if(remaining_, [&](size_t index) {
        return std::ranges::min(samples_[index]) > allowed_ratio(rounds) * best;
      });
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      if (rounds >= least_rounds &&
          (remaining_.size() == 1 || taken.count() > job_.options.seconds))
        return;
    }
  }

  const Job &job_;
  std::vector<Candidate> &candidates_;
  const kb::queue &queue_;
  Outputs outputs_;
  std::vector<kb::tuning_trial> trials_;
  std::vector<std::vector<double>> samples_;
  std::vector<size_t> remaining_;
};

} // namespace

std::vector<kb::tuning_trial> search(const Job &job, std::vector<Candidate> &candidates,
                                     const kb::queue &queue) {
  return Search(job, candidates, queue).run();
}

bool agrees_with_first(const Job &job, std::vector<Candidate> &candidates, size_t index,
                       const kb::queue &queue) {
  return Search(job, candidates, queue).is_right(index);
}

std::string duration_text(double seconds) {
  const double scale = seconds >= 1 ? 1 : seconds >= 1e-3 ? 1e3 : 1e6;
  char text[32];
  std::snprintf(text, sizeof text, "%.3g %s", seconds * scale,
                scale == 1     ? "s"
                : scale == 1e3 ? "ms"
                               : "us");
  return text;
}

} // namespace kernelbind::tasks
