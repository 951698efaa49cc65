#include "tasks/tuner/outputs.hpp"

#include "tasks/facts.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <span>

namespace kernelbind::tasks {
namespace {

using kb::detail::check;
using kb::detail::number_layout;
using Span = std::span<const unsigned char>;

/// A large, finite number in each floating-point type.
constexpr unsigned char junk = 0x6B;

/// Twice the precision of a half.
constexpr double least_half_tolerance = 2e-3;

template <class T>
T load(Span bytes, size_t index) {
  T value;
  std::memcpy(&value, &bytes[index * sizeof(T)], sizeof(T));
  return value;
}

double half_value(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const double size = exponent == 31  ? (fraction ? NAN : HUGE_VAL)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(fraction + 1024, exponent - 25);
  return bits >> 15 ? -size : size;
}

double number_at(Span bytes, size_t index, size_t size) {
  return size == 8   ? load<double>(bytes, index)
         : size == 4 ? load<float>(bytes, index)
                     : half_value(load<std::uint16_t>(bytes, index));
}

/// The host's types do not tell a half from a ushort, or three lanes from four.
number_layout refined(number_layout layout, std::string_view type) {
  layout.is_floating |= layout.scalar_bytes == 2 && type.find("half") != std::string_view::npos;
  if (layout.lanes == 4 && type.find('3') != std::string_view::npos &&
      type.find("32") == std::string_view::npos)
    layout.lanes = 3;
  return layout;
}

number_layout pixel_layout(cl_mem image) {
  const auto format = kb::detail::info<cl_image_format>(clGetImageInfo, image, CL_IMAGE_FORMAT);
  return format.image_channel_data_type == CL_FLOAT        ? number_layout{4, 1, true}
         : format.image_channel_data_type == CL_HALF_FLOAT ? number_layout{2, 1, true}
                                                           : number_layout{};
}

bool is_padding(const number_layout &layout, size_t index) {
  return layout.lanes == 3 && index % 4 == 3;
}

std::string floats_differ(Span start, Span expected, Span actual, const number_layout &layout,
                          double tolerance) {
  const size_t size = layout.scalar_bytes, count = expected.size() / size;
  if (size == 2 && tolerance > 0)
    tolerance = std::max(tolerance, least_half_tolerance);
  // Results near zero may be differences of large numbers, so the typical size counts too.
  double sum = 0, written = 0;
  for (size_t i = 0; i < count; ++i)
    if (const double value = number_at(expected, i, size);
        std::isfinite(value) && value != number_at(start, i, size) && !is_padding(layout, i)) {
      sum += std::abs(value);
      ++written;
    }
  const double typical = written > 0 ? sum / written : 0;
  for (size_t i = 0; i < count; ++i) {
    const double wanted = number_at(expected, i, size), found = number_at(actual, i, size);
    if (wanted == found || (std::isnan(wanted) && std::isnan(found)) || is_padding(layout, i) ||
        (std::isfinite(wanted) &&
         std::abs(wanted - found) <= tolerance * (std::abs(wanted) + typical)))
      continue;
    char text[96];
    std::snprintf(text, sizeof text, "number %zu is %.9g, not %.9g", i, found, wanted);
    return text;
  }
  return "";
}

std::string elements_differ(Span expected, Span actual, size_t size, auto agree) {
  for (size_t i = 0; i < expected.size() / size; ++i)
    if (!agree(&expected[i * size], &actual[i * size], i))
      return "element " + std::to_string(i) + " is another";
  return "";
}

} // namespace

Outputs::Outputs(const Job &job, const std::vector<Candidate> &candidates, kb::queue queue)
    : job_(job), queue_(std::move(queue)) {
  for (const Candidate &candidate : candidates)
    for (size_t index = 0; index < candidate.arguments.size(); ++index)
      if (candidate.arguments[index].memory && candidate.access(index) & KB_ACCESS_WRITE)
        add(candidate, index);
  for (Output &output : outputs_)
    match(output, candidates.front());
}

void Outputs::add(const Candidate &candidate, size_t index) {
  cl_mem memory = candidate.arguments[index].memory.handle();
  if (std::ranges::find(outputs_, memory, &Output::memory) != outputs_.end())
    return;
  Output output{memory, candidate.original->parameters[index].kind == KB_PARAMETER_IMAGE};
  size_t size = 0;
  if (output.is_image) {
    kb_range pixels{};
    check(kb_get_image_size(memory, &pixels, &size));
    size *= kb::detail::volume(pixels);
  } else {
    size = kb::detail::info<size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE);
  }
  output.saved.resize(size);
  output.saved = read(output);
  outputs_.push_back(std::move(output));
}

void Outputs::match(Output &output, const Candidate &first) const {
  bool is_read = false, is_written = false;
  for (size_t index = 0; index < first.arguments.size(); ++index) {
    const HeldArgument &argument = first.arguments[index];
    if (!argument.memory || root_of(argument.memory.handle()) != root_of(output.memory))
      continue;
    const kb_parameter &parameter = first.original->parameters[index];
    is_read |= parameter.access & KB_ACCESS_READ;
    output.may_be_read |= (first.access(index) & KB_ACCESS_READ) != 0;
    if (argument.memory.handle() != output.memory)
      continue;
    is_written |= parameter.access & KB_ACCESS_WRITE;
    output.parameter = &parameter;
    output.elements =
        output.is_image ? pixel_layout(output.memory) : refined(argument.elements, parameter.type);
  }
  output.is_only_written = is_written && !is_read;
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
  check(output.is_image
            ? kb_read_image(&how, output.memory, nullptr, contents.data(), contents.size())
            : kb_read_buffer(&how, output.memory, 0, contents.size(), contents.data()));
  return contents;
}

void Outputs::write(const Output &output, const Bytes &contents) const {
  const kb_transfer how = blocking();
  check(output.is_image
            ? kb_write_image(&how, output.memory, nullptr, contents.data(), contents.size())
            : kb_write_buffer(&how, output.memory, 0, contents.size(), contents.data()));
}

Outputs::Bytes Outputs::start_of(const Output &output) const {
  return output.is_only_written ? Bytes(output.saved.size(), junk) : output.saved;
}

void Outputs::prepare_check() const {
  for (const Output &output : outputs_)
    write(output, start_of(output));
}

void Outputs::keep_as_expected() {
  for (Output &output : outputs_)
    if (output.parameter)
      output.expected = read(output);
}

bool Outputs::may_read_junk() const {
  return std::ranges::any_of(
      outputs_, [](const Output &output) { return output.is_only_written && output.may_be_read; });
}

void Outputs::drop_junk_if_read() {
  const auto has_changed = [&](const Output &output) {
    if (!output.parameter)
      return false;
    const Bytes actual = read(output), start = start_of(output);
    for (size_t i = 0; i < actual.size(); ++i) {
      const bool is_unwritten = actual[i] == output.saved[i] && output.expected[i] == start[i];
      if (actual[i] != output.expected[i] && !is_unwritten)
        return true;
    }
    return false;
  };
  if (std::ranges::none_of(outputs_, has_changed))
    return;
  for (Output &output : outputs_)
    output.is_only_written = false;
  keep_as_expected();
}

std::string Outputs::difference() const {
  for (const Output &output : outputs_) {
    const auto own = job_.comparisons.find(output.memory);
    const bool has_own = own != job_.comparisons.end();
    if (!output.parameter || (has_own && !own->second.agree))
      continue;
    const Bytes actual = read(output);
    const number_layout &layout = output.elements;
    const size_t size =
        layout.scalar_bytes ? layout.scalar_bytes : std::max<size_t>(output.parameter->size, 1);
    std::string fault;
    if (has_own)
      fault = elements_differ(output.expected, actual, own->second.element_size,
                              [&](const void *first, const void *other, size_t) {
                                return own->second.agree(first, other);
                              });
    else if (actual == output.expected)
      continue;
    else if (layout.is_floating)
      fault =
          floats_differ(start_of(output), output.expected, actual, layout, job_.options.tolerance);
    else
      fault = elements_differ(
          output.expected, actual, size, [&](const void *first, const void *other, size_t index) {
            return is_padding(layout, index) || std::memcmp(first, other, size) == 0;
          });
    if (!fault.empty())
      return std::string("in '") + output.parameter->name + "', " + fault;
  }
  return "";
}

void Outputs::prepare_timing(const Candidate &candidate) const {
  for (const Output &output : outputs_)
    for (size_t index = 0; index < candidate.arguments.size(); ++index)
      if (candidate.arguments[index].memory.handle() == output.memory && !output.is_only_written &&
          candidate.access(index) & KB_ACCESS_READ) {
        write(output, output.saved);
        break;
      }
}

void Outputs::restore() const {
  for (const Output &output : outputs_)
    write(output, output.saved);
}

} // namespace kernelbind::tasks
