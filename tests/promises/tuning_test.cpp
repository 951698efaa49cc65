// A release's tuning record is read whole, and a later version's is not misread.
#include "samples.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"
#include "world.kb.hpp"

#include <kernelbind/tasks.hpp>

namespace kernelbind::test {
namespace {

kb::tuning tune_saxpy(float second_factor = 2) {
  const kb::buffer<float> x(std::vector<float>(4, 1)), y(std::vector<float>(4, 1));
  kb::tuner_options options;
  options.seconds = 0;
  options.progress = nullptr;
  kb::tuner tuner("saxpy", options);
  tuner.add(world::saxpy, kb::launch(4).local(4), 2, x, y).named("first");
  tuner.add(world::saxpy, kb::launch(4).local(4), second_factor, x, y).named("second one");
  return tuner.run();
}

/// A cache in which saxpy has been tuned once.
struct TunedCache {
  const ScratchFolder cache;
  std::filesystem::path ours;
  std::string our_text;

  TunedCache() {
    kb::set_cache_dir(cache.path().string());
    tune_saxpy();
    ours = *std::filesystem::directory_iterator(cache / "tuning");
    our_text = read_file(ours);
  }
  ~TunedCache() {
    kb_release_module(world::module()); // PoCL's entry is stored now, while the folder exists.
    kb_set_cache_dir(nullptr);
  }

  /// Puts a sample in place of our record, with the lines that depend on the machine taken from
  /// ours.
  std::filesystem::path replace_with(const std::filesystem::path &sample) const {
    std::string text = read_file(sample), name;
    for (const std::string key : {"\ndevice ", "\ndriver ", "\nkey ", "\nsharing "}) {
      const std::size_t to = text.find(key), from = our_text.find(key);
      if (to == std::string::npos)
        continue;
      REQUIRE(from != std::string::npos);
      const std::string line = our_text.substr(from, our_text.find('\n', from + 1) - from);
      text.replace(to, text.find('\n', to + 1) - to, line);
      if (key == "\nkey " || key == "\nsharing ")
        name += (name.empty() ? "" : "-") + line.substr(key.size());
    }
    std::filesystem::remove(ours);
    name += sample.stem().extension().string() + ".txt";
    return cache.write(ours.parent_path() / name, text);
  }
};

} // namespace

TEST_CASE_METHOD(TunedCache, "each release's tuning record is read") {
  const std::filesystem::path sample = GENERATE(from_range(samples_named("tuning.v*.txt")));
  INFO(sample);
  const std::filesystem::path theirs = replace_with(sample);
  const std::string text = read_file(theirs);
  const auto expect_sample = [] {
    const kb::tuning remembered = tune_saxpy();
    CHECK(remembered.is_remembered());
    CHECK(remembered.name() == "second one");
    CHECK(remembered.seconds() == 123456 * 1e-9);
  };
  expect_sample();
  CHECK(read_file(theirs) == text);
  if (theirs != ours) {
    std::filesystem::remove(theirs);
    expect_sample(); // From its copy in today's version.
  }
}

TEST_CASE_METHOD(TunedCache, "the winner of a tuning record of version 1 is checked") {
  replace_with(GOLDEN "/0.1/formats/tuning.v1.txt");
  const kb::tuning corrected = tune_saxpy(3); // A float argument is no part of the key.
  CHECK(!corrected.is_remembered());
  CHECK(corrected.name() == "first");
}

TEST_CASE_METHOD(TunedCache, "a later tuning record is left alone") {
  REQUIRE(ours.stem().extension() == ".v2");
  const std::string later = "kernelbind tuning 99" + our_text.substr(our_text.find('\n'));
  const auto theirs = cache.write(ours.parent_path() / ours.stem().stem() += ".v99.txt", later);
  cache.write(ours, later);
  CHECK(!tune_saxpy().is_remembered());
  CHECK(read_file(theirs) == later);
}

} // namespace kernelbind::test
