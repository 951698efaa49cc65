// Which results the tuner takes for the same.
#include "fixture.hpp"
#include "twins.kb.hpp"
#include "typed.kb.hpp"

#include <cfloat>

using namespace kernelbind::test;

namespace {

kb::tuner_options quick_and_quiet() {
  kb::tuner_options options;
  options.seconds = 0;
  options.use_remembered = false;
  options.progress = nullptr;
  return options;
}

/// A kernel with tables like those of release 0.1, which have no types.
template <class Kernel>
struct Untyped : Kernel {
  static const kb_kernel *handle() {
    static void *state = nullptr;
    static kb_module module = *Kernel::handle()->module;
    static std::vector<kb_kernel> kernels(module.kernels, module.kernels + module.kernel_count);
    if (std::exchange(module.extension, nullptr)) {
      module.state = &state;
      module.kernels = kernels.data();
      for (kb_kernel &kernel : kernels)
        kernel.module = &module;
    }
    return &kernels[Kernel::handle()->index];
  }
};

template <class Kernel>
Untyped<Kernel> untyped(const Kernel &) {
  return {};
}

/// Whether a candidate that writes `other` passes, if the first writes `first` to elements of T.
template <class T, class Number = float, class Kernel>
bool accepts(const Kernel &copy, const std::vector<Number> &first,
             const std::vector<Number> &other) {
  const size_t size = first.size() * sizeof(Number);
  const kb::buffer<cl_uchar> bytes(size);
  const auto to = kb::borrow<T>(bytes.handle());
  kb::tuner tuner("copy", quick_and_quiet());
  for (const std::vector<Number> *numbers : {&first, &other}) {
    std::vector<cl_uchar> from(size);
    std::memcpy(from.data(), numbers->data(), size);
    tuner.add(copy, items(size), kb::buffer<cl_uchar>(from), to);
  }
  const kb::tuning_trial trial = tuner.run().trials()[1];
  REQUIRE(trial.result != kb::tuning_trial::outcome::cannot_launch);
  return trial.result == kb::tuning_trial::outcome::timed;
}

/// The next float up, which is within any tolerance.
float nudged(float number) { return std::nextafter(number, FLT_MAX); }

} // namespace

TEST_CASE("the tuner goes by an element's type, whatever its name") {
  CHECK_FALSE(accepts<cl_float4>(typed::bodies3d, {1, 2, 3, 70}, {1, 2, 3, 0}));
  CHECK(accepts<cl_float4>(typed::bodies3d, {1, 2, 3, 70}, {1, 2, 3, nudged(70)}));
  CHECK(accepts<cl_float3>(typed::positions, {1, 2, 3, 70}, {1, 2, nudged(3), 0}));
  CHECK_FALSE(accepts<cl_float3>(typed::positions, {1, 2, 3, 70}, {1, 2, 4, 70}));
  CHECK_FALSE(accepts<cl_ushort, cl_ushort>(typed::halfwords, {5000}, {5001}));
  CHECK(accepts<cl_half, cl_half>(typed::briefs, {5000}, {5001}));
  CHECK_FALSE(accepts<cl_half, cl_half>(typed::briefs, {5000}, {5100}));
  CHECK_FALSE(accepts<typed::half_level>(typed::levels, {1}, {nudged(1)}));
  CHECK_FALSE(accepts<typed::Either>(typed::eithers, {1, 2}, {1, nudged(2)}));
  CHECK_FALSE(accepts<typed::Open>(typed::opens, {1, 2}, {1, nudged(2)}));
}

TEST_CASE("the tuner compares each member of a struct by its type, and no padding") {
  // For each four bytes: an integer, a float or padding. An integer here is followed by padding.
  const std::string kinds = "if..fff.i...fff.i...";
  REQUIRE(kinds.size() * sizeof(float) == sizeof(typed::Body));
  const std::vector<float> first(2 * kinds.size(), 1);
  for (size_t word = 0; word < kinds.size(); ++word) {
    CAPTURE(word);
    std::vector<float> other = first;
    // One changes only the lowest byte, and the other only the upper two.
    other[kinds.size() + word] = nudged(1);
    CHECK(accepts<typed::Body>(typed::bodies, first, other) == (kinds[word] != 'i'));
    other[kinds.size() + word] = 2;
    CHECK(accepts<typed::Body>(typed::bodies, first, other) == (kinds[word] != 'f'));
  }
}

TEST_CASE("with tables that have no types, the tuner trusts only the language's own names") {
  CHECK(accepts<cl_float3>(untyped(typed::triples), {1, 2, 3, 70}, {1, 2, nudged(3), 0}));
  CHECK(accepts<cl_half, cl_half>(untyped(typed::halves), {5000}, {5001}));
  CHECK(accepts<cl_float4>(untyped(typed::bodies3d), {1, 2, 3, 70}, {1, 2, 3, nudged(70)}));
  CHECK_FALSE(accepts<cl_float4>(untyped(typed::bodies3d), {1, 2, 3, 70}, {1, 2, 3, 0}));
  CHECK_FALSE(accepts<cl_ushort, cl_ushort>(untyped(typed::halfwords), {5000}, {5001}));
  CHECK_FALSE(accepts<cl_half, cl_half>(untyped(typed::briefs), {5000}, {5001}));
  CHECK_FALSE(accepts<typed::Either>(untyped(typed::eithers), {1, 2}, {1, nudged(2)}));
}

TEST_CASE("huge results do not loosen the tolerance of the others") {
  for (const size_t markers : {1U, 60U}) {
    std::vector<float> first(markers, FLT_MAX);
    first.insert(first.end(), {1, 2, 3});
    std::vector<float> other = first;
    other.back() = nudged(3);
    CHECK(accepts<float>(typed::floats, first, other));
    other.back() = 3.01f;
    CHECK_FALSE(accepts<float>(typed::floats, first, other));
  }
  CHECK_FALSE(accepts<float>(typed::floats, {FLT_MAX, 0}, {FLT_MAX, 1}));
  CHECK_FALSE(accepts<cl_float4>(typed::bodies3d, {1e30f, 2e30f, 3e30f, 1, 4e30f, 5e30f, 6e30f, 1},
                                 {1e30f, 2e30f, 3e30f, 1, 4e30f, 5e30f, 6e30f, 2}));
  std::vector<float> uniform{1e30f, 2e30f, 3e30f, 4e30f};
  uniform.resize(64, 1);
  std::vector<float> wrong = uniform;
  wrong.back() = 2;
  CHECK_FALSE(accepts<float>(typed::floats, uniform, wrong));
  // A result near zero is still allowed the rounding of the typical ones.
  CHECK(accepts<float>(typed::floats, {1, -2, 3, 4, 5, 1e-7f}, {1, -2, 3, 4, 5, -1e-7f}));
}

TEST_CASE("the tuner compares the bytes after the last whole element") {
  CHECK(accepts<float>(typed::pairs, {1, 2, 3}, {1, nudged(2), 3}));
  CHECK_FALSE(accepts<float>(typed::pairs, {1, 2, 3}, {1, 2, 4}));
}

TEST_CASE("a winner refuses a kernel whose type has only the same name") {
  const kb::buffer<cl_int> whole(1);
  const kb::buffer<cl_uint> natural(1);
  kb::tuner tuner("clear", quick_and_quiet());
  tuner.add(twins::i32::clear, items(1), whole);
  CHECK_THROWS_WITH(tuner.run()(twins::u32::clear, natural), contains("other parameter types"));
}
