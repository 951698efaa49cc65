// The memory that a tuner's candidates may change: saving it, comparing it and putting it back.
#pragma once

#include "tasks/tuner/agreement.hpp"
#include "tasks/tuner/footprint.hpp"
#include "tasks/tuner/job.hpp"

#include <array>

namespace kernelbind::tasks {

class Outputs {
public:
  /// Saves the contents.
  Outputs(const Job &job, const std::vector<Candidate> &candidates, kb::queue queue);

  /// From how many different contents each candidate is checked.
  size_t start_count() const;
  /// Sets what a checked run starts from. That is the saved contents, but with filler where the job
  /// only writes. Otherwise a candidate that does nothing would pass if the answer was there.
  void prepare_check(size_t start) const;
  /// Takes the present contents for the right ones.
  void keep_as_expected(size_t start);
  /// Whether the first candidate's options may make it read the filler.
  bool may_read_filler() const;
  /// Call after a run of the first candidate from the saved contents. If the filler had changed its
  /// results, it could hide any error, so checks then start from the saved contents.
  void drop_filler_if_read();
  /// How the present contents are wrong, or "".
  std::string difference(size_t start);

  /// Puts back what a candidate both reads and writes, as its speed may depend on it.
  void prepare_timing(const Candidate &candidate) const;
  void restore() const;

private:
  using Bytes = std::vector<unsigned char>;

  /// A large, finite number in each floating-point type, and zero. No answer equals both.
  static constexpr std::array<unsigned char, 2> filler{0x6B, 0};

  struct Expectation {
    Bytes contents;
    /// One for each type that the memory is compared as.
    std::vector<Agreement> agreements;
  };

  /// An object that a candidate may write, or one of the first's that overlaps such an object.
  struct Output {
    cl_mem memory;
    Footprint footprint;
    Bytes saved{};
    std::array<Expectation, filler.size()> expected{};
    /// The first candidate's parameter. Memory that it does not take is scratch.
    const char *name = nullptr;
    /// None for an input, which must not change at all.
    std::vector<ElementLayout> layouts{};
    /// By any candidate, through this handle and not only through one that overlaps it.
    bool is_written = false;
    bool has_filler = false, may_be_read = false;
  };

  Output &add(cl_mem memory);
  void match(Output &output, const Candidate &first) const;
  std::string difference(Output &output, size_t start) const;
  Bytes read(const Output &output) const;
  void write(const Output &output, const Bytes &contents) const;
  Bytes start_of(const Output &output, size_t start) const;
  kb_transfer blocking() const;

  const Job &job_;
  kb::queue queue_;
  std::vector<Output> outputs_;
  /// What the first candidate reads, and what it may write.
  std::vector<Footprint> inputs_, results_;
};

} // namespace kernelbind::tasks
