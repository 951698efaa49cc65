#include "fixture.hpp"

#include <map>

using namespace kernelbind;
using namespace kernelbind::cache;
using namespace kernelbind::test;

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
  store(key(1), payload(1));
  CHECK(load(key(1)) == payload(1));
}

TEST_CASE_METHOD(FreshCache, "the bound drops the entries used least recently, and nothing else") {
  set_variable("KERNELBIND_CACHE_SIZE", "12K");
  for (int i = 1; i <= 3; ++i)
    store(key(i), payload(i));
  const fs::path strangers[] = {
      scratch.write(from_utf8(kb_cache_dir()) / "tuning" / entry(1).filename(), "a record"),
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
    set_variable("KERNELBIND_CACHE_SIZE", text.c_str());
    CHECK(cache_info().max_bytes == bytes);
  }
  for (const std::string text : {"lots", "-1", "1.5G", "7X", "99999999999T"}) {
    set_variable("KERNELBIND_CACHE_SIZE", text.c_str());
    CHECK_THROWS_WITH(enabled(), contains("KERNELBIND_CACHE_SIZE is '" + text));
  }
  set_variable("KERNELBIND_CACHE_SIZE", "0");
  CHECK_FALSE(enabled());
}

TEST_CASE_METHOD(FreshCache, "the folder comes from a call, else from the environment") {
  CHECK(from_utf8(kb_cache_dir()) == root);
  REQUIRE(kb_set_cache_dir((scratch / "chosen").string().c_str()) == CL_SUCCESS);
  const fs::path impossible = scratch.write("file", "") / "cache";
  CHECK(kb_set_cache_dir(impossible.string().c_str()) == CL_INVALID_OPERATION);
  CHECK_THAT(kb_last_error(), contains(impossible.string()));
  CHECK(from_utf8(kb_cache_dir()) == scratch / "chosen");

  REQUIRE(kb_set_cache_dir("") == CL_SUCCESS);
  CHECK_FALSE(enabled());
  REQUIRE(kb_set_cache_dir(nullptr) == CL_SUCCESS);
  CHECK(enabled());
  set_variable("KERNELBIND_CACHE_DIR", "");
  CHECK(kb_cache_dir() == std::string());
}

TEST_CASE_METHOD(FreshCache, "the folder's path may be long, and in any script") {
  const fs::path deep =
      root / std::string(150, 'a') / from_utf8("кэш 日本 😀" + std::string(150, 'b'));
  set_variable("KERNELBIND_CACHE_DIR", deep.string().c_str());
  CHECK(from_utf8(kb_cache_dir()) == deep);
  store(key(1), payload(1));
  CHECK(load(key(1)) == payload(1));
  CHECK(cache_info().entries == 1);
  CHECK(fs::exists(deep));
  CHECK(kb_clear_cache() == CL_SUCCESS);
  CHECK_FALSE(load(key(1)));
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
