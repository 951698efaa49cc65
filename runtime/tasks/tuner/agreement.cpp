#include "tasks/tuner/agreement.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>

namespace kernelbind::tasks {
namespace {

/// Twice the precision of a half.
constexpr double least_half_tolerance = 2e-3;

template <class T>
T load(ByteSpan bytes, size_t at) {
  T value;
  std::memcpy(&value, &bytes[at], sizeof(T));
  return value;
}

double number_at(ByteSpan bytes, size_t at, size_t size) {
  return size == 8   ? load<double>(bytes, at)
         : size == 4 ? load<float>(bytes, at)
                     : cl_half_to_float(load<std::uint16_t>(bytes, at));
}

/// Returns the place of the first of a part's numbers for which `holds` is true.
std::optional<size_t> find_number(const ElementPart &part, size_t element_size, size_t bytes,
                                  auto holds) {
  for (size_t element = 0; element + element_size <= bytes; element += element_size)
    for (const ElementPart::Run &run : part.runs)
      for (size_t item = 0; item < run.count; ++item)
        if (const size_t at = element + run.offset + item * part.size; holds(at))
          return at;
  return std::nullopt;
}

std::string fault_text(const Results &results, const ElementPart &part, size_t element_size,
                       size_t at) {
  std::string place = std::to_string(at / element_size);
  if (part.size != element_size)
    place = "the number at byte " + std::to_string(at % element_size) + " of element " + place;
  else
    place.insert(0, part.is_floating ? "number " : "element ");
  if (!part.is_floating)
    return place + " is another";
  char text[64];
  std::snprintf(text, sizeof text, " is %.9g, not %.9g", number_at(results.actual, at, part.size),
                number_at(results.expected, at, part.size));
  return place + text;
}

} // namespace

std::string Agreement::difference(const Results &results) {
  const size_t bytes = results.expected.size();
  for (size_t index = 0; index < layout_.parts.size(); ++index) {
    const ElementPart &part = layout_.parts[index];
    if (const auto at = find_number(part, layout_.size, bytes,
                                    [&](size_t place) { return !agrees(results, index, place); }))
      return fault_text(results, part, layout_.size, *at);
  }
  const size_t rest = bytes % layout_.size;
  return std::ranges::equal(results.expected.last(rest), results.actual.last(rest))
             ? ""
             : "the bytes after the last whole element are others";
}

bool Agreement::agrees(const Results &results, size_t part, size_t at) {
  const size_t size = layout_.parts[part].size;
  if (std::memcmp(&results.expected[at], &results.actual[at], size) == 0)
    return true;
  if (!layout_.parts[part].is_floating)
    return false;
  const double wanted = number_at(results.expected, at, size);
  const double found = number_at(results.actual, at, size);
  if (wanted == found || (std::isnan(wanted) && std::isnan(found)))
    return true;
  if (!std::isfinite(wanted))
    return false;
  const double tolerance =
      size == 2 && tolerance_ > 0 ? std::max(tolerance_, least_half_tolerance) : tolerance_;
  const double error = std::abs(wanted - found);
  if (error <= tolerance * std::abs(wanted))
    return true;
  // A result near zero may be a difference of larger numbers, so it gets more slack. A number
  // that the first candidate did not write gets none.
  if (wanted != 0 && wanted == number_at(results.start, at, size))
    return false;
  return error <= tolerance * std::min(std::abs(wanted) + typical_size(results, part),
                                       std::numeric_limits<double>::max());
}

/// The lower quartile of the magnitudes that were written, taken with and without repeats, and
/// whichever is less. With repeats, a marker such as FLT_MAX could fill most of the buffer. Without
/// them, a few huge values could outnumber the one value of uniform data.
double Agreement::typical_size(const Results &results, size_t part) {
  if (typical_[part])
    return *typical_[part];
  const size_t size = layout_.parts[part].size;
  std::vector<double> sizes;
  find_number(layout_.parts[part], layout_.size, results.expected.size(), [&](size_t at) {
    const double value = number_at(results.expected, at, size);
    if (std::isfinite(value) && (value == 0 || value != number_at(results.start, at, size)))
      sizes.push_back(std::abs(value));
    return false;
  });
  std::ranges::sort(sizes);
  const auto lower_quartile = [](auto begin, auto end) {
    return begin == end ? 0 : begin[(end - begin - 1) / 4];
  };
  const double with_repeats = lower_quartile(std::ranges::upper_bound(sizes, 0.0), sizes.end());
  const double without = lower_quartile(sizes.begin(), std::ranges::unique(sizes).begin());
  return typical_[part].emplace(std::min(with_repeats, without));
}

} // namespace kernelbind::tasks
