#include "tasks/tuner/outputs.hpp"

#include <algorithm>

namespace kernelbind::tasks {
namespace {

using kb::detail::check;

/// Whether they overlap in a way that cannot be followed byte by byte.
bool meets_through_image(const Footprint &memory, const std::vector<Footprint> &others) {
  return std::ranges::any_of(others, [&](const Footprint &other) {
    return memory.overlaps(other) && (memory.is_image || other.is_image);
  });
}

/// Copies the bytes that a buffer shares with other buffers.
void copy_shared(const Footprint &buffer, const std::vector<Footprint> &others, ByteSpan from,
                 std::span<unsigned char> to) {
  for (const Footprint &other : others)
    if (buffer.overlaps(other)) {
      const size_t begin = std::max(buffer.begin, other.begin) - buffer.begin;
      const size_t end = std::min(buffer.end, other.end) - buffer.begin;
      std::memcpy(&to[begin], &from[begin], end - begin);
    }
}

std::string difference_by(const Comparison &own, ByteSpan expected, ByteSpan actual) {
  const size_t size = own.element_size;
  for (size_t i = 0; i < expected.size() / size; ++i)
    if (!own.agree(&expected[i * size], &actual[i * size]))
      return "element " + std::to_string(i) + " is another";
  return "";
}

} // namespace

Outputs::Outputs(const Job &job, const std::vector<Candidate> &candidates, kb::queue queue)
    : job_(job), queue_(std::move(queue)) {
  for (const Candidate &candidate : candidates)
    for (size_t index = 0; index < candidate.arguments.size(); ++index)
      if (candidate.arguments[index].memory && candidate.access(index) & KB_ACCESS_WRITE)
        add(candidate.arguments[index].memory.handle()).is_written = true;

  const Candidate &first = candidates.front();
  for (size_t index = 0; index < first.arguments.size(); ++index) {
    cl_mem memory = first.arguments[index].memory.handle();
    if (!memory)
      continue;
    const Footprint footprint = Footprint::of(memory);
    if (first.original->parameters[index].access & KB_ACCESS_READ)
      inputs_.push_back(footprint);
    if (first.access(index) & KB_ACCESS_WRITE)
      results_.push_back(footprint);
    if (std::ranges::any_of(outputs_, [&](const Output &output) {
          return output.is_written && output.footprint.overlaps(footprint);
        }))
      add(memory);
  }
  for (Output &output : outputs_)
    match(output, first);
}

Outputs::Output &Outputs::add(cl_mem memory) {
  if (const auto known = std::ranges::find(outputs_, memory, &Output::memory);
      known != outputs_.end())
    return *known;
  Output &output = outputs_.emplace_back(Output{memory, Footprint::of(memory)});
  size_t size = output.footprint.end - output.footprint.begin;
  if (output.footprint.is_image) {
    kb_range pixels{};
    check(kb_get_image_size(memory, &pixels, &size));
    size *= kb::detail::volume(pixels);
  }
  output.saved.resize(size);
  output.saved = read(output);
  return output;
}

void Outputs::match(Output &output, const Candidate &first) const {
  for (size_t index = 0; index < first.arguments.size(); ++index) {
    const HeldArgument &argument = first.arguments[index];
    if (!argument.memory || !Footprint::of(argument.memory.handle()).overlaps(output.footprint))
      continue;
    output.may_be_read |= (first.access(index) & KB_ACCESS_READ) != 0;
    if (argument.memory.handle() != output.memory)
      continue;
    const kb_parameter &parameter = first.original->parameters[index];
    const bool may_write = first.access(index) & KB_ACCESS_WRITE;
    if (may_write || !output.name)
      output.name = parameter.name;
    output.has_filler |= (parameter.access & KB_ACCESS_WRITE) != 0;
    if (may_write || meets_through_image(output.footprint, results_))
      output.layouts.push_back(output.footprint.is_image
                                   ? layout_of_pixels(output.memory)
                                   : layout_of_elements(*first.original, index, argument.elements));
  }
  const bool is_all_read = std::ranges::any_of(inputs_, [&](const Footprint &input) {
    return input.root == output.footprint.root && input.begin <= output.footprint.begin &&
           output.footprint.end <= input.end;
  });
  output.has_filler &= !is_all_read && !meets_through_image(output.footprint, inputs_);
}

kb_transfer Outputs::blocking() const {
  kb_transfer how{};
  how.queue = queue_.handle();
  how.blocking = CL_TRUE;
  return how;
}

Outputs::Bytes Outputs::read(const Output &output) const {
  Bytes contents(output.saved.size());
  const kb_transfer how = blocking();
  check(output.footprint.is_image
            ? kb_read_image(&how, output.memory, nullptr, contents.data(), contents.size())
            : kb_read_buffer(&how, output.memory, 0, contents.size(), contents.data()));
  return contents;
}

void Outputs::write(const Output &output, const Bytes &contents) const {
  const kb_transfer how = blocking();
  check(output.footprint.is_image
            ? kb_write_image(&how, output.memory, nullptr, contents.data(), contents.size())
            : kb_write_buffer(&how, output.memory, 0, contents.size(), contents.data()));
}

size_t Outputs::start_count() const {
  return std::ranges::any_of(outputs_, &Output::has_filler) ? filler.size() : 1;
}

Outputs::Bytes Outputs::start_of(const Output &output, size_t start) const {
  if (!output.has_filler)
    return output.saved;
  Bytes contents(output.saved.size(), filler[start]);
  copy_shared(output.footprint, inputs_, output.saved, contents);
  return contents;
}

void Outputs::prepare_check(size_t start) const {
  // Filler goes last, or the saved contents of an object that overlaps would replace it.
  for (const bool has_filler : {false, true})
    for (const Output &output : outputs_)
      if (output.is_written && output.has_filler == has_filler)
        write(output, start_of(output, start));
}

void Outputs::keep_as_expected(size_t start) {
  for (Output &output : outputs_) {
    if (!output.name)
      continue;
    Expectation &expected = output.expected[start] = {read(output), {}};
    for (const ElementLayout &layout : output.layouts)
      expected.agreements.emplace_back(layout, job_.options.tolerance);
  }
}

bool Outputs::may_read_filler() const {
  return std::ranges::any_of(
      outputs_, [](const Output &output) { return output.has_filler && output.may_be_read; });
}

void Outputs::drop_filler_if_read() {
  const auto has_changed = [&](const Output &output) {
    if (output.layouts.empty())
      return false;
    const Bytes actual = read(output), start = start_of(output, 0);
    const Bytes &expected = output.expected[0].contents;
    for (size_t i = 0; i < actual.size(); ++i) {
      const bool is_unwritten = actual[i] == output.saved[i] && expected[i] == start[i];
      if (actual[i] != expected[i] && !is_unwritten)
        return true;
    }
    return false;
  };
  if (std::ranges::none_of(outputs_, has_changed))
    return;
  for (Output &output : outputs_)
    output.has_filler = false;
  keep_as_expected(0);
}

std::string Outputs::difference(Output &output, size_t start) const {
  const auto own = job_.comparisons.find(output.memory);
  const bool has_own = own != job_.comparisons.end();
  if (!output.name || (has_own && !own->second.agree))
    return "";
  Expectation &expected = output.expected[start];
  Bytes actual = read(output);
  if (has_own)
    return difference_by(own->second, expected.contents, actual);
  // The part of an input that is also a result is compared as that result.
  if (output.layouts.empty())
    copy_shared(output.footprint, results_, expected.contents, actual);
  if (actual == expected.contents)
    return "";
  if (output.layouts.empty())
    return "byte " +
           std::to_string(std::ranges::mismatch(actual, expected.contents).in1 - actual.begin()) +
           " is changed, which the first candidate does not write";
  const Bytes before = start_of(output, start);
  for (Agreement &agreement : expected.agreements)
    if (std::string fault = agreement.difference({before, expected.contents, actual});
        !fault.empty())
      return fault;
  return "";
}

std::string Outputs::difference(size_t start) {
  for (Output &output : outputs_)
    if (const std::string fault = difference(output, start); !fault.empty())
      return std::string("in '") + output.name + "', " + fault;
  return "";
}

void Outputs::prepare_timing(const Candidate &candidate) const {
  for (const Output &output : outputs_) {
    if (!output.is_written || output.has_filler)
      continue;
    for (size_t index = 0; index < candidate.arguments.size(); ++index)
      if (cl_mem memory = candidate.arguments[index].memory.handle();
          memory && candidate.access(index) & KB_ACCESS_READ &&
          Footprint::of(memory).overlaps(output.footprint)) {
        write(output, output.saved);
        break;
      }
  }
}

void Outputs::restore() const {
  for (const Output &output : outputs_)
    if (output.is_written)
      write(output, output.saved);
}

} // namespace kernelbind::tasks
