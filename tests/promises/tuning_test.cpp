// A release's tuning record is read whole, and a later version's is not misread.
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

/// The sample, with the lines that depend on the machine taken from a record made here.
std::string sample_record_like(const std::string &made_here) {
  std::string text = read_file(FORMATS "/tuning.v1.txt");
  for (const char *key : {"\ndevice ", "\ndriver ", "\nkey "}) {
    const std::size_t to = text.find(key), from = made_here.find(key);
    REQUIRE(from != std::string::npos);
    text.replace(to, text.find('\n', to + 1) - to, made_here, from,
                 made_here.find('\n', from + 1) - from);
  }
  return text;
}

} // namespace

TEST_CASE("a tuning record of version 1 is read, and a later one is left alone") {
  const ScratchFolder cache;
  kb::set_cache_dir(cache.path().string());
  tune_saxpy();
  const std::filesystem::path ours = *std::filesystem::directory_iterator(cache / "tuning");
  REQUIRE(ours.stem().extension() == ".v2");
  const std::string sample = sample_record_like(read_file(ours));
  const std::string key = ours.filename().string().substr(0, 16);
  const auto old = cache.write(ours.parent_path() / (key + ".v1.txt"), sample);

  // Version 1 may name a wrong winner. A float argument is no part of the key.
  std::filesystem::remove(ours);
  const kb::tuning corrected = tune_saxpy(3);
  CHECK(!corrected.is_remembered());
  CHECK(corrected.name() == "first");

  std::filesystem::remove(ours);
  const auto expect_sample = [] {
    const kb::tuning remembered = tune_saxpy();
    CHECK(remembered.is_remembered());
    CHECK(remembered.name() == "second one");
    CHECK(remembered.seconds() == 123456 * 1e-9);
  };
  expect_sample();
  CHECK(read_file(old) == sample);
  std::filesystem::remove(old);
  expect_sample(); // From its copy in version 2.

  const std::string later = "kernelbind tuning 99" + sample.substr(sample.find('\n'));
  const auto theirs = cache.write(ours.parent_path() / ours.stem().stem() += ".v99.txt", later);
  cache.write(ours, later);
  CHECK(!tune_saxpy().is_remembered());
  CHECK(read_file(theirs) == later);

  kb::release_module(world::module()); // PoCL's entry is stored now, while the folder exists.
  kb::set_cache_dir(nullptr);
}

} // namespace kernelbind::test
