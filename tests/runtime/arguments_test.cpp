#include "fixture.hpp"

#include "basic.kb.h"
#include "pictures.kb.h"
#include "precise.kb.h"
#include "roomy.kb.h"
#include "shared_memory.kb.h"

using namespace kernelbind::test;

namespace {

using Longs = std::vector<cl_long>;
using Sampler = Owned<cl_sampler, clReleaseSampler>;

Memory image(cl_int second_pixel, cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D) {
  const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
  cl_image_desc shape{};
  shape.image_type = type;
  shape.image_width = 2;
  shape.image_height = 1;
  cl_int pixels[8] = {0, 0, 0, 0, second_pixel};
  cl_int status = CL_SUCCESS;
  Memory made(clCreateImage(kb_default_context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format,
                            &shape, pixels, &status));
  REQUIRE_OK(status);
  return made;
}

Sampler sampler(cl_context context = kb_default_context()) {
  return Sampler(clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, nullptr));
}

bool has_images() { return device_info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT); }

/// The switch is read when a thread first launches a kernel on a queue.
struct Debugging {
  Variable variable{"KERNELBIND_DEBUG", "1"};
  Queue queue = new_queue();
  kb_launch how = over(1, queue);
};

/// For a test of what happens without it, even if all tests run with it.
struct NotDebugging {
  Variable variable{"KERNELBIND_DEBUG", "0"};
  Queue queue = new_queue();
  kb_launch once = over(1, queue);
};

} // namespace

TEST_CASE("each value arrives, whichever of them changed") {
  const Memory out = buffer(Longs(5));
  // All ones is also how the runtime marks an argument that it does not know.
  Longs wanted{-1, -1, -1, -1, -1};
  for (size_t step = 0; step < 11; ++step) {
    cl_int4 vector{};
    vector.s[3] = static_cast<cl_int>(wanted[3]);
    REQUIRE_OK(basic_values(&once, out, static_cast<cl_char>(wanted[0]),
                            static_cast<cl_int>(wanted[1]), wanted[2], vector, {wanted[4] - 3, 3}));
    CHECK(read<cl_long>(out, 5) == wanted);
    wanted[step % 5] += step % 5 == 2 ? cl_long{1} << 40 : 1;
  }
}

TEST_CASE("a kernel needs no arguments, and a pointer may be null") {
  REQUIRE_OK(basic_nothing(&once));
  const Memory out = buffer({7}), in = buffer({7});
  REQUIRE_OK(basic_is_null(&once, out, in));
  CHECK(read(out) == Ints{0});
  REQUIRE_OK(basic_is_null(&once, out, nullptr));
  CHECK(read(out) == Ints{1});
}

TEST_CASE("only an argument that is provably the same is skipped") {
  const Memory a = buffer({0}), b = buffer({0});
  const auto sets = [](cl_mem out, uint64_t identity, cl_int value) {
    const kb_arg args[] = {{&out, identity}, {&value, KB_IDENTITY_UNKNOWN}};
    return spy::growth(spy::arguments_set, [&] {
      REQUIRE_OK(kb_enqueue(kb_find_kernel(basic_module(), "fill"), &once, args));
    });
  };
  const uint64_t first = kb_new_identity(), second = kb_new_identity();
  sets(a, first, 1);
  CHECK(sets(a, first, 1) == 0);
  CHECK(sets(a, first, 2) == 1);
  CHECK(sets(b, second, 2) == 1);
  CHECK(sets(b, KB_IDENTITY_UNKNOWN, 2) == 1);
  CHECK(sets(b, KB_IDENTITY_UNKNOWN, 2) == 1);
  CHECK(sets(a, first, 3) == 2);
  CHECK(read(a) == Ints{3});
  CHECK(read(b) == Ints{2});
}

TEST_CASE("a new buffer is used even if it has the handle of a released one") {
  for (int round = 0; round < 20; ++round) {
    const Memory out = buffer({0});
    REQUIRE_OK(basic_fill(&once, out, 9));
    REQUIRE(read(out) == Ints{9});
  }
}

TEST_CASE_METHOD(NotDebugging, "a warm launch allocates nothing") {
  SKIP_UNLESS(platform().starts_with("pocl"), "a driver that does not use operator new");
  SKIP_UNLESS(!is_windows, "a count of the runtime's allocations");
  const Memory data = buffer({1, 2, 3, 4});
  Event before;
  kb_launch how = over(2);
  how.event = before.address();
  const Queue fresh = new_queue();
  how.queue = fresh;
  CHECK(spy::growth(spy::allocations, [&] { basic_reverse(&how, data, 2); }) > 0);
  const kb_launch plain = over(2, fresh);
  how.event = nullptr;
  how.offset = kb_range1(2);
  how.wait = before.address();
  how.wait_count = 1;
  how.blocking = CL_TRUE;
  cl_int status = CL_SUCCESS;
  CHECK(spy::growth(spy::allocations, [&] {
          status = basic_reverse(&plain, data, 3) | basic_reverse(&how, data, 4);
        }) == 0);
  REQUIRE_OK(status);
}

TEST_CASE("local memory is given in elements, and its limit is kept") {
  const Memory data = buffer({1, 2, 3, 4});
  kb_launch how = over(4);
  how.local = kb_range1(4);
  REQUIRE_OK(basic_reverse(&how, data, 4));
  CHECK_FAILS(basic_reverse(&how, data, 0), CL_INVALID_ARG_SIZE, "'reverse'", "'scratch'");
  CHECK_FAILS(basic_reverse(&how, data, SIZE_MAX / 2), CL_OUT_OF_RESOURCES, "'scratch'");
  const auto most = device_info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  CHECK_FAILS(basic_reverse(&how, data, most / 4 + 1), CL_OUT_OF_RESOURCES, "local memory");
  CHECK_FAILS(basic_two_locals(&once, data, most, 1), CL_OUT_OF_RESOURCES, "local memory");
  CHECK(read(data, 4) == Ints{4, 3, 2, 1});
}

TEST_CASE_METHOD(NotDebugging, "a kernel's own local memory is counted, without KERNELBIND_DEBUG") {
  SKIP_UNLESS(platform() != "default" && !is_board(),
              "a compiler that takes any size of local array");
  const Memory out = buffer({0});
  const auto most = device_info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  for (int round = 0; round < 2; ++round) {
    CHECK_FAILS(roomy_hoard(&once, out), CL_OUT_OF_RESOURCES, "'hoard'",
                "needs 67108864 bytes of local memory");
    CHECK_FAILS(roomy_share(&once, out, most), CL_OUT_OF_RESOURCES, "'share'",
                "local memory, 200000 of them for its own");
  }
  const kb_launch nothing = over(0);
  REQUIRE_OK(roomy_hoard(&nothing, out));
  CHECK(read(out) == Ints{0});
  REQUIRE_OK(roomy_idle(&once, out));
  CHECK(read(out, 1, queue) == Ints{9});

  // PoCL runs somewhat more than it reports.
  if (platform().starts_with("pocl") && most >= 200000) {
    REQUIRE_OK(roomy_share(&once, out, most - 100000));
    CHECK(read(out, 1, queue) == Ints{8});
  }
}

TEST_CASE_METHOD(NotDebugging, "the cause of a driver's refusal is named") {
  const Memory out = buffer({0});
  const auto most = device_info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  SKIP_UNLESS(most <= 1 << 26, "a small limit on constant buffers");
  const Memory table = buffer(Ints(most / 4 + 1, 6));
  REQUIRE_OK(basic_look_up(&once, out, buffer({5})));
  kb_launch blocking = once;
  blocking.blocking = CL_TRUE;
  for (const kb_launch &how : {once, blocking}) {
    // Some drivers take such a buffer.
    spy::next_launch_status = CL_OUT_OF_RESOURCES;
    CHECK_FAILS(basic_look_up(&how, out, table), CL_OUT_OF_RESOURCES, "clEnqueueNDRangeKernel",
                "'table'", "a constant buffer has at most");
  }
  CHECK(read(out, 1, queue) == Ints{5});
}

TEST_CASE("a forgotten named argument is named") {
  const Memory sums = buffer({1}), terms = buffer({2});
  basic_add_args args{};
  args.sums = sums;
  CHECK_FAILS(basic_add_with(&once, &args), CL_INVALID_KERNEL_ARGS, "'add'", "'terms'");
  args.terms = terms;
  REQUIRE_OK(basic_add_with(&once, &args));
  CHECK(read(sums) == Ints{3});
}

TEST_CASE("bound arguments are owned, and other launches do not disturb them") {
  const Memory sums = buffer({0}), other = buffer({0});
  Bound bound;
  REQUIRE_OK(basic_add_bind(bound.address(), sums, buffer({5})));
  REQUIRE_OK(kb_launch_bound(&once, bound));
  CHECK(spy::growth(spy::arguments_set, [&] { REQUIRE_OK(kb_launch_bound(&once, bound)); }) == 0);
  REQUIRE_OK(basic_add(&once, other, sums));
  REQUIRE_OK(kb_launch_bound(&once, bound));
  CHECK(read(sums) == Ints{15});
  CHECK(read(other) == Ints{10});
  CHECK_FAILS(kb_launch_bound(&once, nullptr), CL_INVALID_KERNEL, "null");
}

TEST_CASE("a warm-up runs the kernel and changes nothing") {
  const Memory sums = buffer({3, 4});
  Bound bound;
  REQUIRE_OK(basic_add_bind(bound.address(), sums, sums));
  const kb_launch how = over(2);
  CHECK(spy::growth(spy::launches, [&] { REQUIRE_OK(kb_warm_up(&how, bound)); }) == 1);
  CHECK(read(sums, 2) == Ints{3, 4});
  REQUIRE_OK(kb_launch_bound(&how, bound));
  CHECK(read(sums, 2) == Ints{6, 8});
}

TEST_CASE("images and samplers") {
  SKIP_UNLESS(has_images(), "images");
  const Memory out = buffer({0}), picture = image(7);
  const Sampler nearest = sampler();
  const kb_launch both = over(2);
  Bound painting;
  REQUIRE_OK(pictures_paint_bind(painting.address(), picture, 8));
  REQUIRE_OK(kb_warm_up(&both, painting));
  REQUIRE_OK(pictures_pick(&once, out, picture, nearest));
  CHECK(read(out) == Ints{7});
  REQUIRE_OK(kb_launch_bound(&both, painting));
  REQUIRE_OK(pictures_pick(&once, out, picture, nearest));
  CHECK(read(out) == Ints{8});

  CHECK_FAILS(pictures_pick(&once, out, out, nearest), CL_INVALID_MEM_OBJECT, "'image'");
  CHECK_FAILS(pictures_pick(&once, out, image(0, CL_MEM_OBJECT_IMAGE1D), nearest),
              CL_INVALID_MEM_OBJECT, "'image'");
  CHECK_FAILS(pictures_pick(&once, out, nullptr, nearest), CL_INVALID_MEM_OBJECT, "is null");
  CHECK_FAILS(pictures_pick(&once, out, picture, nullptr), CL_INVALID_SAMPLER, "'sampler'");

  const Debugging debugging;
  const OwnContext other;
  CHECK_FAILS(basic_fill(&debugging.how, picture, 1), CL_INVALID_MEM_OBJECT, "is not a buffer");
  CHECK_FAILS(pictures_pick(&debugging.how, out, picture, sampler(other.handle)),
              CL_INVALID_SAMPLER, "another context");
}

TEST_CASE("shared virtual memory, given directly and through memory") {
  Bound bound;
  REQUIRE_OK(basic_fill_bind(bound.address(), nullptr, 6));
  cl_int host = 0;
  CHECK_FAILS(kb_bind_svm(bound, "value", &host), CL_INVALID_ARG_VALUE, "'value'");
  CHECK_FAILS(kb_bind_svm(bound, "absent", &host), CL_INVALID_ARG_INDEX, "'absent'");
  const auto abilities = device_info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES);
  // Wine's loader lacks the functions, though the device has the ability.
  if (platform() == "oclgrind" || platform() == "intel-fpga" || is_wine()) {
    REQUIRE_OK(kb_bind_svm(bound, "out", &host));
    CHECK_FAILS(kb_launch_bound(&once, bound), CL_INVALID_OPERATION, "shared virtual memory");
    return;
  }
  SKIP_UNLESS(abilities & CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine-grained SVM");

  void *const shared =
      clSVMAlloc(kb_default_context(), CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, 4, 0);
  auto *const target = static_cast<cl_int *>(shared);
  kb_launch how = once;
  how.blocking = CL_TRUE;
  REQUIRE_OK(kb_bind_svm(bound, "out", shared));
  CHECK_FAILS(kb_warm_up(&how, bound), CL_INVALID_OPERATION, "'out'");
  REQUIRE_OK(kb_launch_bound(&how, bound));
  CHECK(*target == 6);

  how.indirect = &shared;
  how.indirect_count = 1;
  REQUIRE_OK(shared_memory_follow(&how, buffer<shared_memory_Link>({{shared}}), 7));
  CHECK(*target == 7);
  clSVMFree(kb_default_context(), shared);
  how.indirect_count = 0;
  REQUIRE_OK(shared_memory_follow(&how, buffer<shared_memory_Link>({{nullptr}}), 7));
}

TEST_CASE("a buffer that the driver refuses is given its likely cause") {
  SKIP_UNLESS(platform().starts_with("intel") && !is_board(),
              "a driver that checks a buffer's context");
  const OwnContext other;
  CHECK_FAILS(basic_add(&once, buffer({1}), buffer({1}, other.handle)), CL_INVALID_MEM_OBJECT,
              "'terms'", "another context");
}

TEST_CASE("KERNELBIND_DEBUG checks what a driver may not") {
  const Debugging debugging;
  const kb_launch *how = &debugging.how;
  const OwnContext other;
  const Memory good = buffer({1}), read_only = buffer({2}, nullptr, CL_MEM_READ_ONLY);
  CHECK_FAILS(basic_add(how, good, buffer({1}, other.handle)), CL_INVALID_MEM_OBJECT, "'terms'",
              "another context");
  CHECK_FAILS(basic_add(how, read_only, good), CL_INVALID_MEM_OBJECT, "'sums'", "CL_MEM_READ_ONLY");
  CHECK_FAILS(basic_add(how, good, buffer({1}, nullptr, CL_MEM_WRITE_ONLY)), CL_INVALID_MEM_OBJECT,
              "'terms'", "CL_MEM_WRITE_ONLY");
  REQUIRE_OK(basic_add(how, good, read_only));
  CHECK(read(good, 1, debugging.queue) == Ints{3});

  // The pointers fit, but not together with the kernel's own array.
  const auto most = device_info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  if (available(platform() != "pocl6", "a driver that reports a kernel's own local memory"))
    CHECK_FAILS(basic_two_locals(how, good, most - 16, 16), CL_OUT_OF_RESOURCES, "local memory");

  spy::hidden_extension = "cl_khr_fp64";
  const Debugging single_precision;
  CHECK_FAILS(precise_halve(&single_precision.how, good), CL_INVALID_DEVICE, "'halve'", "fp64");
  spy::hidden_extension = "";
}
