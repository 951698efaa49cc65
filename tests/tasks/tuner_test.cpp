#include "fixture.hpp"
#include "support/scratch_folder.hpp"
#include "tuned.kb.hpp"

using namespace kernelbind::test;
using Outcome = kb::tuning_trial::outcome;

namespace {

/// Gives the test a cache of its own, and keeps the tuner's progress.
struct Bench {
  Bench() {
    REQUIRE(kb_set_cache_dir((folder / "cache").c_str()) == CL_SUCCESS);
    options.seconds = 0;
    options.progress = [this](const std::string &line) { progress += line + '\n'; };
  }
  ~Bench() { kb_set_cache_dir(nullptr); }

  std::filesystem::path record() const {
    return *std::filesystem::directory_iterator(folder / "cache/tuning");
  }

  ScratchFolder folder;
  kb::tuner_options options;
  std::string progress;
  kb::buffer<float> from{std::vector<float>{1, 2, 3, 4}}, to{std::vector<float>{2, 4, 6, 8}};
};

std::vector<Outcome> outcomes(const kb::tuning &tuning) {
  std::vector<Outcome> all;
  for (const kb::tuning_trial &trial : tuning.trials())
    all.push_back(trial.result);
  return all;
}

} // namespace

TEST_CASE_METHOD(Bench, "the tuner picks the fastest candidate that is right") {
  const long long waste = platform() == "oclgrind" ? 1'000 : 1'000'000;
  kb::tuner tuner("scale", options);
  tuner.add(tuned::scale, items(4), 2, from, to).define("WASTE", {waste});
  tuner.add(tuned::scale, items(4), 2, from, to).options("-DERROR=1e-6f");
  tuner.add(tuned::scale, items(4), 2.01f, from, to).named("too large");
  tuner.add(tuned::idle, items(4), 2, from, to);
  tuner.add(tuned::clobber, items(4), 2, from, to);
  tuner.add(tuned::scale, items(4), 2, from, to).local_sizes({kb_range2(1, 1)});
  tuner.add(tuned::scale, items(4), 2, from, to).options("-DERROR=nonsense");
  const kb::tuning best = tuner.run();

  CHECK(outcomes(best) == std::vector{Outcome::timed, Outcome::timed, Outcome::differs,
                                      Outcome::differs, Outcome::differs, Outcome::cannot_launch,
                                      Outcome::cannot_launch});
  CHECK(best.index() == 1);
  CHECK(best.name() == "scale -DERROR=1e-6f local 1");
  CHECK(best.trials()[1].runs >= 5);
  CHECK_THAT(best.trials()[4].reason, contains("in 'from'"));
  CHECK_THAT(progress,
             contains("[3/7] too large: differs: in 'to', number 0 is 2.00999999, not 2") &&
                 contains("[6/7] scale local 1x1: cannot launch") &&
                 contains("the fastest is scale -DERROR"));
  CHECK(from.read() == std::vector<float>{1, 2, 3, 4});
  CHECK(to.read() == std::vector<float>{2, 4, 6, 8});

  // The winner has its own -D values, and the module keeps none of them.
  best(tuned::scale, 1, from, to).wait();
  CHECK(to.read()[0] == 1 + 1e-6f);
  tuned::scale(items(4), 1, from, to).wait();
  CHECK(to.read()[0] == 1);
  best().wait();
  CHECK(to.read()[0] == 2 * (1 + 1e-6f));
  CHECK_THROWS_WITH(best(tuned::clobber, 1, from, to), contains("other parameter types"));
}

TEST_CASE_METHOD(Bench, "the tuner remembers its winner for a size") {
  const auto tune = [&](size_t count, float factor = 2) {
    kb::tuner tuner("scale", options);
    tuner.add(tuned::scale, items(count), factor, from, to);
    tuner.add(tuned::scale, items(count), factor, from, to).named("twin");
    return tuner.run();
  };
  const kb::tuning first = tune(4);
  CHECK_FALSE(first.is_remembered());
  const std::string stored = read_file(record());
  CHECK(
      stored.starts_with("kernelbind tuning 2\njob scale\ndevice " + kb::default_device().name()));

  const kb::tuning second = tune(4, 3);
  CHECK(second.is_remembered());
  CHECK(second.index() == first.index());
  second().wait();
  CHECK(to.read()[0] == 3);

  std::string later = stored, beyond = stored;
  later.replace(later.find('2'), 1, "3");
  beyond.insert(beyond.find("winner ") + 7, "9");
  for (const std::string &damaged : {stored.substr(0, stored.size() - 2), later, beyond}) {
    folder.write(record(), damaged);
    CHECK_FALSE(tune(4).is_remembered());
    CHECK(tune(4).is_remembered());
  }
  CHECK_FALSE(tune(2).is_remembered());
  options.use_remembered = false;
  CHECK_FALSE(tune(4).is_remembered());

  options.use_remembered = true;
  setenv("KERNELBIND_SOURCE_DIR", "edited", 1);
  CHECK_FALSE(tune(4).is_remembered());
  unsetenv("KERNELBIND_SOURCE_DIR");

  REQUIRE(kb_set_cache_dir("") == CL_SUCCESS);
  tune(4);
  CHECK_FALSE(tune(4).is_remembered());
}

TEST_CASE_METHOD(Bench, "a winner is not recalled for other sizes, or for work in place") {
  const auto is_remembered = [&](const auto &...arguments) {
    kb::tuner tuner("job", options);
    tuner.add(arguments...);
    return tuner.run().is_remembered();
  };
  CHECK_FALSE(is_remembered(tuned::put, items(4), to, cl_int2{{1, 1}}, 4));
  CHECK(is_remembered(tuned::put, items(4), to, cl_int2{{1, 1}}, 4));
  CHECK_FALSE(is_remembered(tuned::put, items(4), to, cl_int2{{1, 2}}, 4));
  CHECK_FALSE(is_remembered(tuned::put, items(4), to, cl_int2{{1, 1}}, 8));
  CHECK_FALSE(is_remembered(tuned::scale, items(4), 2.0f, from, to));
  CHECK_FALSE(is_remembered(tuned::scale, items(4), 2.0f, to, to));
}

TEST_CASE_METHOD(Bench, "junk hides no error where an option makes the job read its output") {
  kb::tuner tuner("put", options);
  for (const int amount : {1, 1, 2})
    tuner.add(tuned::put, items(4), to, cl_int2{{amount, 0}}, 4).options("-DPUT=+=");
  CHECK(outcomes(tuner.run()) == std::vector{Outcome::timed, Outcome::timed, Outcome::differs});
}

TEST_CASE_METHOD(Bench, "the tuner checks work in place from the same start, by the user's rule") {
  const kb::buffer<cl_uint> total(Numbers(4, 10)), scratch(Numbers(4, 1));
  const auto tune = [&](cl_uint junk, auto adjust) {
    kb::tuner tuner("add", options);
    tuner.add(tuned::add, items(4), 5, total, scratch, junk);
    tuner.add(tuned::add, items(4), 5, total, scratch, junk + 1);
    tuner.add(tuned::add, items(4), 6, total, scratch, junk);
    adjust(tuner);
    return tuner.run();
  };
  using enum kb::tuning_trial::outcome;
  CHECK(outcomes(tune(0, [](kb::tuner &) {})) == std::vector{timed, differs, differs});
  CHECK(outcomes(tune(0, [&](kb::tuner &tuner) { tuner.ignore(scratch); })) ==
        std::vector{timed, timed, differs});
  CHECK(outcomes(tune(0, [&](kb::tuner &tuner) {
          tuner.compare(total, [](cl_uint first, cl_uint other) { return other - first <= 1; });
        })) == std::vector{timed, differs, timed});
  const auto sized = [](kb::tuner &tuner) { tuner.set_size(kb_range1(4)); };
  CHECK_FALSE(tune(7, sized).is_remembered());
  CHECK(tune(8, sized).is_remembered());
  CHECK(total.read() == Numbers(4, 10));
  CHECK(scratch.read() == Numbers(4, 1));
}

TEST_CASE_METHOD(Bench, "the tuner saves and compares images") {
  SKIP_UNLESS(kb::default_device().info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT), "images");
  const std::vector<float> pixels(2 * 2 * 4, 0.25f);
  cl_mem made = nullptr;
  REQUIRE(kb_create_image(nullptr, 0, CL_MEM_OBJECT_IMAGE2D, {CL_RGBA, CL_FLOAT}, kb_range2(2, 2),
                          pixels.data(), pixels.size() * sizeof(float), &made) == CL_SUCCESS);
  const auto image = kb::borrow<kb::image2d>(made);
  clReleaseMemObject(made);
  kb::tuner tuner("paint", options);
  for (const float shade : {0.5f, 0.500001f, 0.6f})
    tuner.add(tuned::paint, kb::launch(2, 2).local(1, 1), image, shade);
  CHECK(outcomes(tuner.run()) == std::vector{Outcome::timed, Outcome::timed, Outcome::differs});
  std::vector<float> after(pixels.size());
  image.read(after);
  CHECK(after == pixels);
}

TEST_CASE_METHOD(Bench, "the tuner follows memory through a parent and its sub-buffers") {
  // Sub-buffers start at multiples of this on every device.
  constexpr cl_uint step = 1024;
  std::vector<float> numbers(3 * step, 1);
  std::fill_n(&numbers[2 * step], 4, 2.0f); // The answer is there already.
  const kb::buffer<float> all(numbers);
  const auto in = all.sub_buffer(step, 4), out = all.sub_buffer(2 * step, 4);
  kb::tuner tuner("scale", options);
  tuner.add(tuned::scale, items(4), 2, in, out);
  tuner.add(tuned::scale_within, items(4), 2, all, step, 2 * step, 0);
  tuner.add(tuned::scale_within, items(4), 2, all, step, 2 * step, 1);
  tuner.add(tuned::clobber, items(4), 2, all.sub_buffer(step, 8), out);
  tuner.add(tuned::idle_within, items(4), all, 0);
  const kb::tuning best = tuner.run();
  using enum kb::tuning_trial::outcome;
  CHECK(outcomes(best) == std::vector{timed, timed, differs, differs, differs});
  CHECK_THAT(best.trials()[2].reason, contains("in 'from', byte 0 is changed"));
  CHECK_THAT(best.trials()[3].reason, contains("in 'from'"));
  CHECK_THAT(best.trials()[4].reason, contains("in 'to'"));
  CHECK(all.read() == numbers);

  // Where an input holds the output, that part has the output's tolerance, and the rest none.
  kb::tuner within("scale", options);
  within.add(tuned::scale, items(4), 2, all, out);
  within.add(tuned::scale, items(4), 2.000001f, all, out);
  within.add(tuned::scale_within, items(4), 2, all, 0, 2 * step, 1);
  CHECK(outcomes(within.run()) == std::vector{timed, timed, differs});
}

TEST_CASE_METHOD(Bench, "the tuner sees a write to an input through an image of it") {
  SKIP_UNLESS(kb::default_device().info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT), "images");
  const kb::buffer<float> spare(4);
  kb::tuner tuner("scale", options);
  tuner.add(tuned::scale, items(1), 2, from, to);
  for (const kb::buffer<float> &storage : {spare, from})
    tuner.add(tuned::scale_and_paint, items(1), 2, from, to,
              kb::image1d_buffer({CL_RGBA, CL_FLOAT}, 1, storage));
  const kb::tuning best = tuner.run();
  CHECK(outcomes(best) == std::vector{Outcome::timed, Outcome::timed, Outcome::differs});
  CHECK_THAT(best.trials()[2].reason, contains("in 'from'"));
  CHECK(from.read() == std::vector<float>{1, 2, 3, 4});
}

TEST_CASE_METHOD(Bench, "a candidate that writes too little is caught, whatever the answer is") {
  const kb::buffer<cl_uchar> bytes(4);
  for (const int answer : {0, 0x6B}) {
    kb::tuner tuner("fill", options);
    for (const cl_uint count : {4U, 3U})
      tuner.add(tuned::fill_bytes, items(4), bytes, answer, count);
    CHECK(outcomes(tuner.run()) == std::vector{Outcome::timed, Outcome::differs});
  }
}

TEST_CASE_METHOD(Bench, "a winner is not recalled for sub-buffers that overlap in another way") {
  const kb::buffer<float> all(std::vector<float>(4096, 1));
  const auto is_remembered = [&](size_t first) {
    kb::tuner tuner("job", options);
    tuner.add(tuned::scale, items(1), 2, all.sub_buffer(0, 2048), all.sub_buffer(first, 2048));
    return tuner.run().is_remembered();
  };
  CHECK_FALSE(is_remembered(2048));
  CHECK(is_remembered(2048));
  CHECK_FALSE(is_remembered(1024));
}

TEST_CASE_METHOD(Bench, "a tuner that fails leaves the data as it was") {
  kb::tuner tuner("scale", options);
  CHECK_THROWS_WITH(tuner.run(), contains("no candidate"));
  tuner.add(tuned::scale, kb::launch(4).local(1, 1), 9, from, to);
  CHECK_THROWS_WITH(tuner.run(), contains("its first candidate, 'scale local 1x1', cannot run"));
  CHECK(to.read() == std::vector<float>{2, 4, 6, 8});
}
