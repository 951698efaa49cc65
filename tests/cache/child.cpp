// usage: child hold | wait | churn NUMBER
//
// Another user of the cache, for processes_test.cpp. It reports through its exit status alone.
#include "entries.hpp"
#include "write_faults.h"

#include <thread>

using namespace kernelbind::cache;
using namespace kernelbind::test;

namespace {

/// Holds the lock of entry 1 until it is killed, and says so by storing entry 2.
int hold() {
  const KeyLock lock(key(1));
  store(key(2), {});
  std::this_thread::sleep_for(std::chrono::minutes(10));
  return 1;
}

int wait_for_entry() {
  const KeyLock lock(key(1));
  return load(key(1)) != payload(1);
}

/// Every third child dies in the middle of a write.
int churn(int child) {
  std::mt19937 random(child);
  for (int round = 0; round < 100; ++round) {
    const int number = static_cast<int>(random() % 24);
    const Bytes right = payload(number, 200 + 400 * number);
    if (const auto loaded = load(key(number)); loaded && loaded != right)
      return 1;
    if (child % 3 == 0 && round == 5 * child)
      set_write_fault(WRITES_KILL);
    store(key(number), right);
  }
  return 0;
}

} // namespace

int main(int argc, char **argv) {
  const std::string_view role = argc > 1 ? argv[1] : "";
  if (role == "hold")
    return hold();
  if (role == "wait")
    return wait_for_entry();
  return role == "churn" && argc == 3 ? churn(std::stoi(argv[2])) : 2;
}
