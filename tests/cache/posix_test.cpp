// The cache among users, permissions and limits.
#include "fixture.hpp"
#include "processes.hpp"

#include <sys/resource.h>
#include <sys/stat.h>

using namespace kernelbind;
using namespace kernelbind::cache;
using namespace kernelbind::test;

TEST_CASE_METHOD(FreshCache, "the default folder is in XDG_CACHE_HOME, or else in HOME") {
  CHECK(wait_for_child(start_child([] {
          unsetenv("KERNELBIND_CACHE_DIR");
          setenv("HOME", "/home/ada", 1);
          setenv("XDG_CACHE_HOME", "/var/ada", 1);
          const bool from_xdg = kb_cache_dir() == fs::path("/var/ada/kernelbind");
          unsetenv("XDG_CACHE_HOME");
          return !(from_xdg && kb_cache_dir() == fs::path("/home/ada/.cache/kernelbind"));
        })) == 0);
}

TEST_CASE_METHOD(FreshCache, "a named pipe in an entry's place is a miss, and a store mends it") {
  store(key(1), payload(1));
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
