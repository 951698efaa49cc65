#include "core/cache/cache.hpp"
#include "processes.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"
#include "write_faults.h"

#include <kernelbind/cache.h>

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <map>
#include <random>

using namespace kernelbind;
using namespace kernelbind::cache;
using namespace kernelbind::test;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

namespace {

Key key(int number) { return Key("test 1").add(std::to_string(number)); }

Bytes payload(int number, std::size_t size = 1000) {
  std::mt19937 random(number);
  Bytes bytes(size);
  for (unsigned char &byte : bytes)
    byte = static_cast<unsigned char>(random());
  return bytes;
}

kb_cache_info cache_info() {
  kb_cache_info info;
  REQUIRE(kb_get_cache_info(&info) == CL_SUCCESS);
  return info;
}

struct FreshCache {
  FreshCache() { setenv("KERNELBIND_CACHE_DIR", root.c_str(), 1); }
  ~FreshCache() {
    unsetenv("KERNELBIND_CACHE_SIZE");
    kb_set_cache_dir(nullptr);
    set_write_fault(WRITES_WORK);
  }

  fs::path entries() const { return root / ("entries-" + std::to_string(geteuid())); }
  fs::path entry(int number) const { return entries() / (to_hex(key(number).digest()) + ".kb1"); }

  int temporary_files() const {
    int count = 0;
    for (const auto &file : fs::directory_iterator(entries()))
      count += file.path().extension().string().starts_with(".tmp");
    return count;
  }

  /// Runs the worker in 16 processes at once. Says how many ended with each status.
  std::map<int, int> run_workers(int doomed) const {
    std::vector<pid_t> workers;
    for (int i = 0; i < 16; ++i)
      workers.push_back(start_child([&] {
        return execl(WORKER, WORKER, i % 2 ? "3" : "5", i < doomed ? "die" : "live", nullptr);
      }));
    std::map<int, int> endings;
    for (const pid_t worker : workers)
      ++endings[wait_for_child(worker)];
    return endings;
  }

  ScratchFolder scratch;
  fs::path root = scratch / "deep/cache";
};

} // namespace

TEST_CASE("the digest is BLAKE2b-256, however its input is cut") {
  // From `b2sum -l 256`.
  CHECK(to_hex(Hasher().digest()) ==
        "0e5751c026e543b2e8ab2eb06099daa1d1e5df47778f7787faab45cdf12fe3a8");
  CHECK(to_hex(Hasher().add("abc", 3).digest()) ==
        "bddd813c634239723171ef3fee98579b94964e3bb1cb3e427262c8c068d52319");
  const std::string text(256, 'a');
  for (const std::size_t cut : {0, 1, 127, 128, 129, 256})
    CHECK(to_hex(Hasher().add(text.data(), cut).add(text.data(), 256 - cut).digest()) ==
          "eae4d3a7627549b383179dc18049964f91a6fed14c9f3fb26705eda3eeda5558");
  CHECK(Key("k").add("ab").add("c").digest() != Key("k").add("a").add("bc").digest());
}

TEST_CASE_METHOD(FreshCache, "entries are stored, replaced and evicted") {
  const kb_cache_info before = cache_info();
  CHECK_FALSE(load(key(1)));
  store(key(1), payload(1));
  store(key(2), {});
  CHECK(load(key(1)) == payload(1));
  CHECK(load(key(2)) == Bytes());
  store(key(1), payload(3));
  CHECK(load(key(1)) == payload(3));
  evict(key(1));
  CHECK_FALSE(load(key(1)));

  const kb_cache_info after = cache_info();
  CHECK(after.entries == 1);
  CHECK(after.hits - before.hits == 3);
  CHECK(after.stores - before.stores == 3);
}

TEST_CASE_METHOD(FreshCache, "any damage to an entry is a miss, and a store mends it") {
  store(key(1), payload(1, 40));
  const std::string whole = read_file(entry(1));
  const auto loads_as = [&](const std::string &text) {
    scratch.write(entry(1), text);
    return load(key(1)).has_value();
  };
  for (std::size_t at = 0; at < whole.size(); ++at) {
    CAPTURE(at);
    std::string flipped = whole;
    flipped[at] ^= 1;
    CHECK_FALSE(loads_as(flipped));
    CHECK_FALSE(loads_as(whole.substr(0, at)));
  }
  CHECK(loads_as(whole));
  CHECK_FALSE(loads_as(whole + '\0'));
  store(key(2), payload(2, 40));
  CHECK_FALSE(loads_as(read_file(entry(2))));

  fs::remove(entry(1));
  REQUIRE(mkfifo(entry(1).c_str(), 0600) == 0);
  CHECK_FALSE(load(key(1)));
  store(key(1), payload(1));
  CHECK(load(key(1)) == payload(1));
}

TEST_CASE_METHOD(FreshCache, "the cache is private, and what others can write is not used") {
  const mode_t mask = umask(0);
  store(key(1), payload(1));
  umask(mask);
  for (const fs::path &path : {root, entries(), entry(1)})
    CHECK((fs::status(path).permissions() & ~fs::perms::owner_all) == fs::perms::none);

  SECTION("an entry") { fs::permissions(entry(1), fs::perms::group_write, fs::perm_options::add); }
  SECTION("a link") {
    fs::rename(entry(1), scratch / "elsewhere");
    fs::create_symlink(scratch / "elsewhere", entry(1));
  }
  SECTION("the folder") {
    fs::permissions(entries(), fs::perms::all);
    kb_cache_info info;
    CHECK(kb_get_cache_info(&info) == CL_INVALID_OPERATION);
    CHECK_THAT(kb_last_error(), contains("others own or can write '" + entries().string()));
  }
  CHECK_FALSE(load(key(1)));
}

TEST_CASE_METHOD(FreshCache, "the bound drops the entries used least recently, and nothing else") {
  setenv("KERNELBIND_CACHE_SIZE", "12K", 1);
  for (int i = 1; i <= 3; ++i)
    store(key(i), payload(i));
  const fs::path strangers[] = {
      scratch.write(fs::path(kb_cache_dir()) / "tuning" / entry(1).filename(), "a record"),
      scratch.write(entries() / "notes.kb1", std::string(20'000, 'x'))};

  CHECK(load(key(1)));
  store(key(4), payload(4));
  store(key(5), payload(5, 13'000));
  for (const int kept : {1, 3, 4})
    CHECK(load(key(kept)) == payload(kept));
  CHECK(cache_info().entries == 3);
  CHECK(cache_info().bytes == 12 * 1024);

  CHECK(kb_clear_cache() == CL_SUCCESS);
  CHECK(cache_info().entries == 0);
  for (const fs::path &stranger : strangers)
    CHECK(fs::exists(stranger));
}

TEST_CASE_METHOD(FreshCache, "the bound is read with its unit, or refused") {
  for (const auto &[text, bytes] : std::map<std::string, std::uint64_t>{
           {"", 1 << 30}, {"123", 123}, {"2k", 2048}, {"5MB", 5 << 20}, {"3GiB", 3ULL << 30}}) {
    setenv("KERNELBIND_CACHE_SIZE", text.c_str(), 1);
    CHECK(cache_info().max_bytes == bytes);
  }
  for (const std::string text : {"lots", "-1", "1.5G", "7X", "99999999999T"}) {
    setenv("KERNELBIND_CACHE_SIZE", text.c_str(), 1);
    CHECK_THROWS_WITH(enabled(), contains("KERNELBIND_CACHE_SIZE is '" + text));
  }
  setenv("KERNELBIND_CACHE_SIZE", "0", 1);
  CHECK_FALSE(enabled());
}

TEST_CASE_METHOD(FreshCache, "the folder comes from a call, else from the environment") {
  CHECK(kb_cache_dir() == root);
  REQUIRE(kb_set_cache_dir((scratch / "chosen").c_str()) == CL_SUCCESS);
  const fs::path impossible = scratch.write("file", "") / "cache";
  CHECK(kb_set_cache_dir(impossible.c_str()) == CL_INVALID_OPERATION);
  CHECK_THAT(kb_last_error(), contains(impossible.string()));
  CHECK(kb_cache_dir() == scratch / "chosen");

  REQUIRE(kb_set_cache_dir("") == CL_SUCCESS);
  CHECK_FALSE(enabled());
  REQUIRE(kb_set_cache_dir(nullptr) == CL_SUCCESS);
  CHECK(enabled());
  setenv("KERNELBIND_CACHE_DIR", "", 1);
  CHECK(kb_cache_dir() == std::string());

  CHECK(wait_for_child(start_child([] {
          unsetenv("KERNELBIND_CACHE_DIR");
          setenv("HOME", "/home/ada", 1);
          setenv("XDG_CACHE_HOME", "/var/ada", 1);
          const bool from_xdg = kb_cache_dir() == fs::path("/var/ada/kernelbind");
          unsetenv("XDG_CACHE_HOME");
          return !(from_xdg && kb_cache_dir() == fs::path("/home/ada/.cache/kernelbind"));
        })) == 0);
}

TEST_CASE_METHOD(FreshCache, "a full disk keeps the earlier entry, and leaves no litter") {
  store(key(1), payload(1));
  const std::uint64_t failed = cache_info().failed_stores;
  set_write_fault(WRITES_FILL_THE_DISK);
  store(key(1), payload(2));
  CHECK(load(key(1)) == payload(1));
  CHECK(cache_info().failed_stores == failed + 1);
  CHECK(temporary_files() == 0);
}

TEST_CASE_METHOD(FreshCache, "a limit on the size of files does not end the process") {
  CHECK(wait_for_child(start_child([] {
          const rlimit limit = {500, 500};
          setrlimit(RLIMIT_FSIZE, &limit);
          store(key(1), payload(1));
          return load(key(1)).has_value();
        })) == 0);
}

TEST_CASE_METHOD(FreshCache, "a read-only cache is still read") {
  fs::permissions(scratch.path(), fs::perms::all);
  CHECK(wait_for_child(start_child([&] {
          // Permissions do not bind root.
          constexpr uid_t nobody = 65534;
          if (geteuid() == 0 && seteuid(nobody) != 0)
            return 1;
          store(key(1), payload(1));
          chmod((entries() / "lock").c_str(), 0400);
          chmod(entries().c_str(), 0500);
          const KeyLock lock(key(2));
          store(key(2), payload(2));
          const bool right = load(key(1)) == payload(1) && !load(key(2));
          chmod(entries().c_str(), 0700);
          return right ? 0 : 2;
        })) == 0);
}

TEST_CASE_METHOD(FreshCache, "a lock holds one key, until its process ends") {
  const Folder folder(root);
  const pid_t holder = start_child([] {
    const KeyLock lock(key(1));
    return raise(SIGSTOP);
  });
  REQUIRE(waitpid(holder, nullptr, WUNTRACED) == holder);
  CHECK_FALSE(folder.lock(key(1).digest(), 10ms).held());
  CHECK(folder.lock(key(2).digest(), 0ms).held());
  kill(holder, SIGKILL);
  CHECK(wait_for_child(holder) == -SIGKILL);

  const Lock lock = folder.lock(key(1).digest(), 0ms);
  CHECK(lock.held());
  CHECK_FALSE(folder.lock(key(1).digest(), 0ms).held());
}

TEST_CASE_METHOD(FreshCache, "the holder of a lock sees a waiter, which then finds the entry") {
  std::optional<KeyLock> lock(key(1));
  const KeyLock other(key(2));
  CHECK_FALSE(lock->has_waiters());
  const pid_t waiter = start_child([] {
    const KeyLock waited(key(1));
    return load(key(1)) != payload(1);
  });
  for (int tries = 0; tries < 60'000 && !lock->has_waiters(); ++tries)
    usleep(1000);
  CHECK(lock->has_waiters());
  CHECK_FALSE(other.has_waiters());
  store(key(1), payload(1));
  lock.reset();
  CHECK(wait_for_child(waiter) == 0);
}

TEST_CASE_METHOD(FreshCache, "16 processes that evict, die and write never read wrong bytes") {
  setenv("KERNELBIND_CACHE_SIZE", "64K", 1);
  std::vector<pid_t> children;
  for (int child = 0; child < 16; ++child)
    children.push_back(start_child([child] {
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
    }));
  for (int child = 0; child < 16; ++child)
    CHECK(wait_for_child(children[child]) == (child % 3 == 0 ? -SIGKILL : 0));

  store(key(100), payload(100));
  CHECK(temporary_files() == 0);
  CHECK(cache_info().entries > 1);
  CHECK(cache_info().bytes <= 64 * 1024);
}

TEST_CASE_METHOD(FreshCache, "16 processes build each program once, though builders are killed") {
  constexpr int loaded = 10, built = 11;
  // Without PoCL's own cache a build takes far longer than the workers need to start.
  setenv("POCL_CACHE_DIR", (scratch / "pocl").c_str(), 1);
  CHECK(wait_for_child(start_child([] { return execl(WORKER, WORKER, "7", "die", nullptr); })) ==
        -SIGKILL);
  CHECK(temporary_files() == 1);

  // A doomed worker dies only if it is the one to build.
  std::map<int, int> endings = run_workers(4);
  CHECK(endings[built] == 2);
  CHECK(endings[loaded] + endings[-SIGKILL] == 14);
  CHECK(temporary_files() == 0);

  // PoCL would crash on these.
  for (const auto &file : fs::directory_iterator(entries()))
    fs::resize_file(file, file.file_size() / 2);
  CHECK(wait_for_child(start_child([] { return execl(WORKER, WORKER, "3", "live", nullptr); })) ==
        built);
}
