// GNU OpenMP's threads spin for milliseconds when they wait, and so keep the processors from the
// driver's threads, from other programs, and from each other. Only the environment sets that time,
// when the library loads. But the library all but stops spinning once it has more threads than
// processors, as it has anyway in a program that uses OpenMP itself. So one idle team is added.
#include "builtins/onednn/operation.hpp"

#include <cstdlib>
#include <future>
#include <thread>

// What `#pragma omp parallel` calls, in the OpenMP that oneDNN brings. Null if it brings none.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] void GOMP_parallel(void (*body)(void *), void *data, unsigned threads,
                                            unsigned flags);

namespace kernelbind::onednn {

void stop_spinning() {
  if (!GOMP_parallel || std::getenv("OMP_WAIT_POLICY") || std::getenv("GOMP_SPINCOUNT"))
    return;
  // A team lasts as long as the thread that started it.
  std::thread([] {
    GOMP_parallel([](void *) {}, nullptr, 2, 0);
    std::promise<void> never;
    never.get_future().wait();
  }).detach();
}

} // namespace kernelbind::onednn
