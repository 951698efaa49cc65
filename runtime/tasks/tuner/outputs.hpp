// The memory that a tuner's candidates may write: saving it, comparing it and putting it back.
#pragma once

#include "tasks/tuner/job.hpp"

namespace kernelbind::tasks {

class Outputs {
public:
  /// Saves the contents.
  Outputs(const Job &job, const std::vector<Candidate> &candidates, kb::queue queue);

  /// Sets what a checked run starts from. That is the saved contents, but with junk where the job
  /// only writes: or a candidate that does nothing would pass if the answer was there already.
  void prepare_check() const;
  /// Takes the present contents for the right ones.
  void keep_as_expected();
  /// Whether the first candidate's options may make it read what was filled with junk.
  bool may_read_junk() const;
  /// After a run of the first from the saved contents. If the junk had changed its results, they
  /// could hide any error, so checks start from the saved contents instead.
  void drop_junk_if_read();
  /// How the present contents are wrong, or "".
  std::string difference() const;

  /// Puts back what a candidate both reads and writes, as its speed may depend on it.
  void prepare_timing(const Candidate &candidate) const;
  void restore() const;

private:
  using Bytes = std::vector<unsigned char>;

  struct Output {
    cl_mem memory;
    bool is_image;
    Bytes saved{}, expected{};
    /// The first candidate's parameter. Memory that it does not take is scratch.
    const kb_parameter *parameter = nullptr;
    kb::detail::number_layout elements{};
    bool is_only_written = false, may_be_read = false;
  };

  void add(const Candidate &candidate, size_t index);
  void match(Output &output, const Candidate &first) const;
  Bytes read(const Output &output) const;
  void write(const Output &output, const Bytes &contents) const;
  Bytes start_of(const Output &output) const;
  kb_transfer blocking() const;

  const Job &job_;
  kb::queue queue_;
  std::vector<Output> outputs_;
};

} // namespace kernelbind::tasks
