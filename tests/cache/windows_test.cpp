// The cache among users and access lists, and what else runtime/os does by itself on Windows.
#include "fixture.hpp"
#include "os/file.hpp"

#include <windows.h>

#include <aclapi.h>
#include <sddl.h>

using namespace kernelbind;
using namespace kernelbind::cache;
using namespace kernelbind::test;

namespace {

void let_everyone_write(const fs::path &path) {
  PSECURITY_DESCRIPTOR rules = nullptr;
  REQUIRE(ConvertStringSecurityDescriptorToSecurityDescriptorW(L"D:(A;;FA;;;WD)", SDDL_REVISION_1,
                                                               &rules, nullptr));
  CHECK(SetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, rules));
  LocalFree(rules);
}

} // namespace

TEST_CASE_METHOD(FreshCache, "the default folder is in LOCALAPPDATA") {
  set_variable("KERNELBIND_CACHE_DIR", nullptr);
  set_variable("LOCALAPPDATA", scratch.path().string().c_str());
  CHECK(from_utf8(kb_cache_dir()) == scratch / "kernelbind");
  store(key(1), payload(1));
  CHECK(fs::exists(scratch / "kernelbind" / entries().filename() / entry(1).filename()));
  set_variable("LOCALAPPDATA", nullptr);
  CHECK_FALSE(enabled());
}

TEST_CASE_METHOD(FreshCache, "what others can write is not used") {
  store(key(1), payload(1));
  REQUIRE(load(key(1)));
  SECTION("an entry") { let_everyone_write(entry(1)); }
  SECTION("the folder") {
    let_everyone_write(entries());
    kb_cache_info info;
    CHECK(kb_get_cache_info(&info) == CL_INVALID_OPERATION);
    CHECK_THAT(kb_last_error(), contains("others own or can write '" + entries().string()));
  }
  CHECK_FALSE(load(key(1)));
}

TEST_CASE("a list of folders is split at semicolons, but for those in quotes") {
  set_variable("KERNELBIND_TEST_FOLDERS", R"(C:\é;;"D:\a;b";)");
  CHECK(os::trusted_folders("KERNELBIND_TEST_FOLDERS") ==
        std::vector<std::string>{R"(C:\é)", R"(D:\a;b)"});
}

TEST_CASE("globs match as a shell's do") {
  for (const char *pattern :
       {"*", "a.b]c", "a*c", "*.*", "?.???", "[a-c].*", "[!b]*", "*[]]c", "a\\.b*c**"})
    CHECK(os::matches_glob("a.b]c", pattern));
  for (const char *pattern :
       {"", "a", "a*b", "A*", "?.??", "[b-c]*", "[^a]*", "\\*", "[a*", "a.b]c?"})
    CHECK_FALSE(os::matches_glob("a.b]c", pattern));
}
