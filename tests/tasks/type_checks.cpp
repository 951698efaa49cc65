// What must compile as C++17. The calls that must not are in tests/tool/wrong_calls.cpp.
#include "jobs.kb.hpp"

#include <kernelbind/tasks.hpp>

namespace {

template <class Range, class = void>
constexpr bool tracks = false;
template <class Range>
constexpr bool
    tracks<Range, std::void_t<decltype(std::declval<kb::graph &>().track(std::declval<Range>()))>> =
        true;

static_assert(tracks<std::vector<float> &>);
static_assert(!tracks<std::vector<float>>);

[[maybe_unused]] void instantiate(kb::graph &graph, const kb::tracked<float> &data,
                                  kb::buffer<float> &buffer) {
  graph.submit(kb::task(jobs::saxpy).alternative([](float, const float *, kb::grid<float>) {}),
               kb::launch(1), 2, data, data);
  graph.submit([](kb::span<float>, std::unique_ptr<int>) {}, data, std::make_unique<int>());
  kb::tuner tuner("job");
  tuner.add(jobs::saxpy, kb::launch(1), 2, buffer, buffer);
  tuner.run()(jobs::saxpy, 2, buffer, buffer);
}

} // namespace
