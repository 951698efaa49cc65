#include "jobs.kb.hpp"

#include <kernelbind/tasks.hpp>

namespace {

template <class, class... Given>
constexpr bool submits_helper = false;
template <class... Given>
constexpr bool submits_helper<
    decltype(std::declval<kb::graph &>().submit(std::declval<Given>()...)), Given...> = true;
template <class... Given>
constexpr bool submits = submits_helper<void, Given...>;

template <class Range, class = void>
constexpr bool tracks = false;
template <class Range>
constexpr bool
    tracks<Range, std::void_t<decltype(std::declval<kb::graph &>().track(std::declval<Range>()))>> =
        true;

using Saxpy = decltype(jobs::saxpy);
using Floats = kb::tracked<float>;
using Fixed = kb::tracked<const float>;
using Discarded = kb::discarded<float>;

template <class Body>
constexpr bool checks_like_a_launch() {
  static_assert(submits<Body, kb::launch, float, Floats, Floats>);
  static_assert(submits<Body, kb::launch, int, Fixed, Discarded>);
  static_assert(submits<Body, kb::launch, float, kb::buffer<float>, Floats>);
  static_assert(!submits<Body, kb::launch, float, Floats, Fixed>);
  static_assert(!submits<Body, kb::launch, float, Discarded, Floats>);
  static_assert(!submits<Body, kb::launch, float, kb::tracked<double>, Floats>);
  static_assert(!submits<Body, kb::launch, float, kb::buffer<int>, Floats>);
  static_assert(!submits<Body, kb::launch, float, std::vector<float> &, Floats>);
  static_assert(!submits<Body, kb::launch, Floats, Floats, Floats>);
  static_assert(!submits<Body, kb::launch, float, Floats>);
  static_assert(!submits<Body, kb::launch, float, Floats, Floats, int>);
  static_assert(!submits<Body, float, Floats, Floats>);
  return true;
}
static_assert(checks_like_a_launch<Saxpy>());
static_assert(checks_like_a_launch<kb::task<jobs::saxpy_kernel>>());

using Function = void (*)(kb::span<const float>, float *, int);
static_assert(submits<Function, Fixed, Floats, int>);
static_assert(submits<kb::task<Function>, Floats, Discarded, int>);
static_assert(!submits<Function, Floats, Fixed, int>);
static_assert(!submits<Function, Discarded, Floats, int>);
static_assert(!submits<Function, kb::tracked<int>, Floats, int>);
static_assert(!submits<Function, Floats, Floats, Floats>);
static_assert(!submits<Function, Floats, Floats>);
// The task would change its own copy.
static_assert(!submits<void (*)(int &), int &>);
static_assert(submits<void (*)(int &), std::reference_wrapper<int>>);

static_assert(tracks<std::vector<float> &>);
static_assert(!tracks<std::vector<float>>);

[[maybe_unused]] void instantiate(kb::graph &graph, const Floats &data, kb::buffer<float> &buffer) {
  graph.submit(kb::task(jobs::saxpy).alternative([](float, const float *, kb::grid<float>) {}),
               kb::launch(1), 2, data, data);
  graph.submit([](kb::span<float>, std::unique_ptr<int>) {}, data, std::make_unique<int>());
  kb::tuner tuner("job");
  tuner.add(jobs::saxpy, kb::launch(1), 2, buffer, buffer);
  tuner.run()(jobs::saxpy, 2, buffer, buffer);
}

} // namespace
