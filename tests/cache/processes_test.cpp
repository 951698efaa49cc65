// Several processes on one cache.
#include "fixture.hpp"
#include "support/comes_true.hpp"

#include <map>
#include <thread>

using namespace kernelbind;
using namespace kernelbind::cache;
using namespace kernelbind::test;
using namespace std::chrono_literals;

namespace {

Child start(const char *program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), (programs() / program).string());
  return Child(std::move(arguments));
}

/// Runs the worker in 16 processes at once. Says how many ended with each status.
std::map<int, int> run_workers(int doomed) {
  std::vector<Child> workers;
  for (int i = 0; i < 16; ++i)
    workers.push_back(start("cache_worker", {i % 2 ? "3" : "5", i < doomed ? "die" : "live"}));
  std::map<int, int> endings;
  for (const Child &worker : workers)
    ++endings[worker.wait()];
  return endings;
}

} // namespace

TEST_CASE_METHOD(FreshCache, "a lock holds one key, until its process ends") {
  const Folder folder(root);
  const Child holder = start("cache_child", {"hold"});
  CHECK(comes_true([] { return load(key(2)).has_value(); }));
  CHECK_FALSE(folder.lock(key(1).digest(), 10ms).held());
  CHECK(folder.lock(key(2).digest(), 0ms).held());
  holder.kill();
  CHECK(holder.wait() == Child::killed);

  const Lock lock =
      folder.lock(key(1).digest(), is_windows ? 5s : 0s); // Windows may take its time.
  CHECK(lock.held());
  CHECK_FALSE(folder.lock(key(1).digest(), 0ms).held());
}

TEST_CASE_METHOD(FreshCache, "the holder of a lock sees a waiter, which then finds the entry") {
  std::optional<KeyLock> lock(key(1));
  const KeyLock other(key(2));
  CHECK_FALSE(lock->has_waiters());
  const Child waiter = start("cache_child", {"wait"});
  CHECK(comes_true([&] { return lock->has_waiters(); }));
  CHECK_FALSE(other.has_waiters());
  store(key(1), payload(1));
  lock.reset();
  CHECK(waiter.wait() == 0);
}

TEST_CASE_METHOD(FreshCache, "one who has waited for a lock is not its own waiter") {
  std::optional<KeyLock> first(key(1));
  std::jthread releaser([&] {
    comes_true([&] { return first->has_waiters(); });
    first.reset();
  });
  CHECK_FALSE(KeyLock(key(1)).has_waiters());
}

TEST_CASE_METHOD(FreshCache, "16 processes that evict, die and write never read wrong bytes") {
  set_variable("KERNELBIND_CACHE_SIZE", "64K");
  std::vector<Child> children;
  for (int child = 0; child < 16; ++child)
    children.push_back(start("cache_child", {"churn", std::to_string(child)}));
  for (int child = 0; child < 16; ++child)
    CHECK(children[child].wait() == (child % 3 == 0 ? Child::killed : 0));

  store(key(100), payload(100));
  CHECK(temporary_files() == 0);
  CHECK(cache_info().entries > 1);
  CHECK(cache_info().bytes <= 64 * 1024);
}

TEST_CASE_METHOD(FreshCache, "16 processes build each program once, though builders are killed") {
  constexpr int loaded = 10, built = 11;
  // Without PoCL's own cache a build takes far longer than the workers need to start.
  set_variable("POCL_CACHE_DIR", (scratch / "pocl").string().c_str());
  CHECK(start("cache_worker", {"7", "die"}).wait() == Child::killed);
  CHECK(temporary_files() == 1);

  // A doomed worker dies only if it is the one to build.
  std::map<int, int> endings = run_workers(4);
  CHECK(endings[built] == 2);
  CHECK(endings[loaded] + endings[Child::killed] == 14);
  CHECK(temporary_files() == 0);

  // PoCL would crash on these.
  for (const auto &file : fs::directory_iterator(entries()))
    fs::resize_file(file, fs::file_size(file) / 2);
  CHECK(start("cache_worker", {"3", "live"}).wait() == built);
}
