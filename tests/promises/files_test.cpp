// A release's cache entry and binary container are read whole, and later versions are not misread.
#include "core/cache/folder.hpp"
#include "formats/container.hpp"
#include "samples.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <sstream>
#include <unistd.h>

namespace kernelbind::test {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t version_offset = 8; ///< In both formats.
constexpr std::size_t record_offset = 56; ///< In a container.
constexpr std::uint64_t cache_limit = 1 << 20;

struct SampleCache {
  const std::string text = "A driver's binary goes here.\n";
  const std::vector<unsigned char> payload{text.begin(), text.end()};
  const Digest key = Hasher().add("sample", 6).digest();
  const std::string sample = read_file(GOLDEN "/0.1/formats/entry.kb1");
  const ScratchFolder root;
  const cache::Folder folder{root.path()};

  fs::path put(const std::string &extension, const std::string &bytes) const {
    const fs::path file = root.write(
        fs::path("entries-" + std::to_string(geteuid())) / (to_hex(key) + extension), bytes);
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    return file;
  }
};

std::string of_later_version(std::string bytes) {
  bytes.at(version_offset) = 99;
  return bytes;
}

} // namespace

TEST_CASE_METHOD(SampleCache, "each release's cache entry is read") {
  const fs::path entry = GENERATE(from_range(samples_named("entry.kb*")));
  INFO(entry);
  put(entry.extension(), read_file(entry));
  CHECK(folder.read(key) == payload);
}

TEST_CASE_METHOD(SampleCache, "a later cache entry is neither read nor replaced") {
  const std::string later = of_later_version(sample);
  const fs::path theirs = put(".kb99", later);
  put(".kb1", later);
  CHECK(!folder.read(key));
  folder.write(key, payload, cache_limit);
  CHECK(folder.read(key) == payload);
  folder.remove(key);
  CHECK(read_file(theirs) == later);
}

TEST_CASE("no line of any release's container is lost") {
  const fs::path file = GENERATE(from_range(samples_named("*.kbin")));
  INFO(file);
  const std::string bytes = read_file(file);
  binary::verify_checksum(bytes);
  const auto [record, payload, is_foreign] = binary::read_binary(bytes, true);
  const std::string written_again = binary::container_header(record, payload);
  std::istringstream lines(
      bytes.substr(record_offset, bytes.size() - record_offset - payload.size()));
  for (std::string line; std::getline(lines, line);)
    if (!line.starts_with("novelty ")) // It stands for a key of a later release.
      CHECK_THAT(written_again, contains(line + '\n'));
}

TEST_CASE("a container of version 1 is read whole") {
  const std::string bytes = read_file(GOLDEN "/0.1/formats/every-key.kbin");
  REQUIRE(binary::is_container("", bytes));
  binary::verify_checksum(bytes);
  const auto [record, payload, is_foreign] = binary::read_binary(bytes, true);
  CHECK(!is_foreign);
  CHECK(payload == "A compiler's output goes here.\n");
  CHECK(record.target == "intel-fpga");
  CHECK(record.is_object);
  CHECK(record.is_emulation);
  CHECK(record.platform == "A Platform");
  CHECK(record.device == "A Device");
  CHECK(record.driver == "1.2 beta");
  CHECK(record.board == "a10gx");
  CHECK(record.file == "blas.cl");
  CHECK(record.variant == "f32");
  CHECK(record.source_digest == "00112233445566778899aabbccddeeff");
  REQUIRE(record.kernels.size() == 2);
  CHECK(record.kernels[0].name == "scale");
  CHECK(record.kernels[0].digest == "0123456789abcdef0123456789abcdef");
  CHECK(record.kernels[0].parameters == "float a, global float *x");
  CHECK(record.kernels[1].name == "nothing");
  CHECK(record.kernels[1].parameters.empty());

  CHECK_THROWS_WITH(binary::read_binary(of_later_version(bytes), true),
                    contains("has format version 99"));
}

} // namespace kernelbind::test
