// The choice of an implementation, the checks of a call, and its place among other commands.
#include "builtins/common.hpp"
#include "support/comes_true.hpp"

#ifdef HAS_TASKS
#include <kernelbind/tasks.hpp>
#endif

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <thread>

using namespace kernelbind::test;
using Catch::Matchers::Contains;
using std::vector;
using Floats = kb::buffer<float>;
using Ints = kb::buffer<cl_int>;

namespace {

bool has(const kb_kernel *kernel, std::string_view name) {
  return std::ranges::count(kb::implementations(kernel), name, &kb::implementation::name) != 0;
}

bool has_out_of_order_queues() {
  return platform() != "oclgrind" &&
         kb::device::borrow(kb_default_device()).info<cl_bitfield>(CL_DEVICE_QUEUE_PROPERTIES) &
             CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

kb::event convolve(const kb::launch &how, const Floats &input, const Floats &weights,
                   const Floats &output, int channels = 2, int groups = 1) {
  return nn::pocl_dnn_conv2d_nchw_f32(how, input, weights, output, 1, channels, 4, 4, 2, 2, 3, 3, 1,
                                      1, 1, 1, 0, 0, groups, 1.0F, 0.0F);
}

Floats filled(std::size_t count, float value) { return Floats(vector<float>(count, value)); }

/// Serves acme.mirror.i32 for three elements, and counts what it is asked to do.
struct Counting {
  static inline std::atomic<int> reorders = 0, kept = 0, plans = 0;

  static const char *run(void *plan, const kb_provider_buffer *buffers) {
    const std::int64_t gain = *static_cast<std::int64_t *>(plan);
    if (gain < 0)
      return "it has run out of luck";
    if (!buffers[1].kept || !*buffers[1].kept)
      ++reorders;
    if (buffers[1].kept && !*buffers[1].kept) {
      *buffers[1].kept = &kept;
      ++kept;
    }
    const auto values = [&](int index) { return static_cast<int *>(buffers[index].data); };
    for (int i = 0; i < 3; ++i)
      values(2)[i] = values(0)[i] + static_cast<int>(gain) * values(1)[2 - i];
    return nullptr;
  }

  static inline const kb_provider provider{
      KB_PROVIDER_VERSION,
      "counting",
      [](const char *entry, cl_device_id) -> cl_bool {
        return !std::strcmp(entry, "acme.mirror.i32");
      },
      [](const kb_provider_call *call) -> void * {
        if (call->range.size[0] != 3)
          return nullptr;
        ++plans;
        return new std::int64_t(call->arguments[3].integer);
      },
      run,
      [](void *plan) { delete static_cast<std::int64_t *>(plan); },
      [](void *) { --kept; },
      {},
      nullptr};
  static inline const cl_int added = kb_add_provider(&provider);
};

vector<cl_int> mirror(std::size_t count, int gain = 2) {
  const Ints table(tabulate<cl_int>(count, [](int i) { return i; })), output(count);
  nn::acme_mirror_i32(kb::launch(count).blocking(), Ints(vector<cl_int>(count, 100)), table, output,
                      gain);
  return output.read();
}

} // namespace

TEST_CASE("a call goes to the first implementation that takes it") {
  CHECK(mirror(4) == vector<cl_int>{106, 104, 102, 100});
  CHECK(kb::last_implementation() == "staged");
  CHECK(mirror(5) == vector<cl_int>{108, 106, 104, 102, 100});
  CHECK(kb::last_implementation() == "semantics");

  // One that does not build is passed over, and the list says so.
  CHECK(mirror(6).front() == 110);
  CHECK(kb::last_implementation() == "staged");
  const auto list = kb::implementations(nn::acme_mirror_i32);
  const auto refused =
      std::ranges::find(list, std::string_view("refused"), &kb::implementation::name);
  REQUIRE(refused != list.end());
  CHECK_THAT(refused->note, Contains("clBuildProgram failed"));
}

TEST_CASE("a choice is kept to, or the call fails") {
  const kb_kernel *kernel = nn::acme_mirror_i32.handle();
  const Chosen chosen(kernel, "absent, semantics");
  mirror(4);
  CHECK(kb::last_implementation() == "semantics");
  CHECK_THROWS_WITH(kb::choose_implementation(kernel, "absent"), Contains("staged, semantics"));
  kb::choose_implementation(kernel, "tuned");
  CHECK_THROWS_WITH(mirror(5), Contains("'tuned' does not take these arguments"));
  CHECK_THROWS_WITH(mirror(6), Contains("clBuildProgram failed"));
  CHECK_THROWS_WITH(kb::implementations(nn::increment), Contains("ordinary kernel"));
}

TEST_CASE("arguments that do not fit are refused") {
  const Floats input = filled(32, 1), weights = filled(36, 1), output = filled(8, -1);
  const kb::launch how(2, 2, 2);
  CHECK_THROWS_WITH(convolve(how, filled(31, 1), weights, output),
                    Contains("'input' holds 31 elements, but the call needs 32"));
  CHECK_THROWS_WITH(convolve(how, input, weights, filled(7, 1)), Contains("'output' holds 7"));
  CHECK_THROWS_WITH(convolve(how, input, Floats(), output), Contains("'weights' is null"));
  CHECK_THROWS_WITH(convolve(how, input, weights, output, 3),
                    Contains("filt_c must be input_c / groups") && Contains("input_c is 3"));
  CHECK_THROWS_WITH(convolve(how, input, weights, output, 2, 0), Contains("must be positive"));
  CHECK_THROWS_WITH(convolve(kb::launch(2, 3, 2), input, weights, output),
                    Contains("must be 2 x 2 x 2, not 2 x 3 x 2"));
  CHECK_THROWS_WITH(convolve(kb::launch(how).offset(1, 0, 0), input, weights, output),
                    Contains("no offset"));
  CHECK_THROWS_WITH(convolve(how, input, weights, input), Contains("overlaps 'input'"));
  CHECK_THROWS_WITH(nn::pocl_sgemm_local_f32(kb::launch(), input, input, output, ~0U, ~0U, ~0U),
                    Contains("64 bits"));
  CHECK_THROWS_WITH(nn::pocl_arith_abs_f32(kb::launch(), input, output), Contains("needs a range"));
  CHECK_THROWS_WITH(nn::pocl_arith_abs_f32(kb::launch(2, 2), input, output), Contains("must be 2"));
  const kb::context other(kb::device::borrow(kb_default_device()));
  CHECK_THROWS_WITH(
      convolve(kb::launch(how).on(kb::queue(other, kb_default_device())), input, weights, output),
      Contains("another context"));
  CHECK(output.read() == vector<float>(8, -1));
}

TEST_CASE("parts of one buffer may not overlap, but some entries work in place") {
  constexpr std::size_t part = 1024;
  const Floats whole = filled(3 * part, -2);
  const Floats first = whole.sub_buffer(0, 2 * part), second = whole.sub_buffer(part, 2 * part);
  CHECK_THROWS_WITH(nn::pocl_arith_abs_f32(kb::launch(part + 1), first, second),
                    Contains("overlaps"));
  nn::pocl_arith_abs_f32(kb::launch(part), first, second);
  nn::pocl_sgemm_local_f32(kb::launch(), first, second, whole.sub_buffer(2 * part, 1), 1, 1, 3);
  nn::pocl_arith_abs_f32(kb::launch(1), first, first);
  const vector<float> values = whole.read();
  CHECK(vector{values[0], values[1], values[part], values[2 * part]} ==
        vector<float>{2, -2, 2, -12});
}

TEST_CASE("KERNELBIND_DEBUG checks a call as one command") {
  SKIP_UNLESS(platform() != "oclgrind", "a driver that runs commands by itself");
  const bool was_set = std::getenv("KERNELBIND_DEBUG");
  setenv("KERNELBIND_DEBUG", "1", 0);
  const kb::queue queue(kb::default_device());
  const Floats data(vector<float>{-1, -2}, queue);
  if (!was_set)
    unsetenv("KERNELBIND_DEBUG");
  const auto how = kb::launch(2).on(queue);
  {
    const auto mapped = data.map();
    CHECK_THROWS_WITH(nn::pocl_arith_abs_f32(how, data, data), Contains("is mapped for writing"));
  }
  nn::pocl_arith_abs_f32(how, data, data).wait();
  CHECK(data.read() == vector<float>{1, 2});
}

TEST_CASE("buffers may have been made in any order, and be closed to the host") {
  const Floats c(2), b(vector<float>{3, 4});
  const float two = 2;
  cl_mem a = nullptr;
  REQUIRE(kb_create_buffer(nullptr, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS, sizeof two, &two,
                           &a) == CL_SUCCESS);
  CHECK(nn_pocl_sgemm_local_f32(nullptr, a, b.handle(), c.handle(), 1, 2, 1) == CL_SUCCESS);
  CHECK(nn_pocl_sgemm_local_f32(nullptr, b.handle(), c.handle(), a, 1, 1, 1) ==
        CL_INVALID_MEM_OBJECT);
  clReleaseMemObject(a);
  CHECK(c.read() == vector<float>{6, 8});
}

TEST_CASE("built-ins wait for events, return at once, and mix with ordinary kernels") {
  SKIP_UNLESS(has_out_of_order_queues(), "queues that are out of order");
  const kb::queue queue(kb::queue_options::out_of_order);
  const Floats input = filled(32, 1), weights = filled(36, 0.5F), output = filled(8, 0);
  const Ints ones(vector<cl_int>(4, 1)), once(4), twice(4);
  Gate gate;
  const kb::event raised = nn::increment(kb::launch(32).on(queue).after(gate.event()), input);
  const kb::event convolved =
      convolve(kb::launch().on(queue).after(raised), input, weights, output);
  const kb::event done = nn::increment(kb::launch(8).on(queue).after(convolved), output);
  const kb::event first =
      nn::acme_mirror_i32(kb::launch(4).on(queue).after(done), ones, ones, once, 2);
  const kb::event second =
      nn::acme_mirror_i32(kb::launch(4).on(queue).after(first), ones, once, twice, 2);
  const kb::event nothing =
      nn::pocl_arith_abs_f32(kb::launch(0).on(queue).after(second), input, input);
  CHECK(!convolved.done());
  CHECK(!nothing.done());
  gate.open();
  nothing.wait();
  CHECK(output.read() == vector<float>(8, 19));
  CHECK(twice.read() == vector<cl_int>(4, 7));
}

TEST_CASE("a built-in can be bound, warmed up, built and released, and ignores options") {
  const Floats output = filled(8, 0);
  const kb::bound call =
      nn::pocl_dnn_conv2d_nchw_f32.bind(filled(32, 1), filled(36, 1), output, 1, 2, 4, 4, 2, 2, 3,
                                        3, 1, 1, 1, 1, 0, 0, 1, 1.0F, 1.0F);
  REQUIRE(kb_warm_up(nullptr, call.handle()) == CL_SUCCESS);
  REQUIRE(kb_release_module(nn_module()) == CL_SUCCESS);
  call(kb::launch());
  CHECK(output.read() == vector<float>(8, 18));

  REQUIRE(kb_set_options(nn_module(), "-Dgain=0") == CL_SUCCESS);
  CHECK(mirror(1) == vector<cl_int>{100});
  REQUIRE(kb_set_options(nn_module(), "") == CL_SUCCESS);
}

TEST_CASE("what is made of a frozen buffer is kept until it is thawed") {
  const Ints zeros(vector<cl_int>(4)), table(vector<cl_int>{1, 2, 3, 4}), output(4);
  const auto call = [&] {
    nn::acme_mirror_i32(kb::launch(4), zeros, table, output, 2);
    return output.read();
  };
  kb::freeze(table);
  CHECK(call() == vector<cl_int>{8, 6, 4, 2});
  CHECK_THROWS_WITH(nn::acme_mirror_i32(kb::launch(4), zeros, zeros, table, 2), Contains("frozen"));
  table.fill(5); // Breaking the promise is what shows that it is used.
  CHECK(call() == vector<cl_int>{8, 6, 4, 2});
  kb::thaw(table);
  CHECK(call() == vector<cl_int>(4, 10));

  // Drivers give a new buffer the handle of one that was just released.
  for (int value = 0; value < 4; ++value) {
    const Ints fresh(vector<cl_int>(4, value));
    kb::freeze(fresh);
    nn::acme_mirror_i32(kb::launch(4), zeros, fresh, output, 2);
    CHECK(output.read() == vector<cl_int>(4, 2 * value));
  }
}

TEST_CASE("a provider plans once, keeps what it made, and has its failures reported") {
  REQUIRE(Counting::added == CL_SUCCESS);
  SKIP_UNLESS(has(nn::acme_mirror_i32.handle(), "counting"), "native kernels");
  const Ints table(vector<cl_int>{1, 2, 3}), output(3);
  const int plans = Counting::plans, reorders = Counting::reorders;
  kb::freeze(table);
  for (int call = 0; call < 3; ++call)
    nn::acme_mirror_i32(kb::launch(3), table, table, output, 7);
  CHECK(output.read() == vector<cl_int>{22, 16, 10});
  CHECK(Counting::plans == plans + 1);
  CHECK(Counting::reorders == reorders + 1);
  CHECK_THROWS_WITH(mirror(3, -1), Contains("counting failed") && Contains("out of luck"));
  kb::thaw(table);
  CHECK(Counting::kept == 0);
}

TEST_CASE("a forked child is told that a provider has lost its threads") {
  SKIP_UNLESS(platform() == "intel-cpu", "a driver with native kernels that survives a fork");
  const Ints table(vector<cl_int>{1, 2, 3}), output(3);
  const auto call = [&] { nn::acme_mirror_i32(kb::launch(3), table, table, output, 7).wait(); };
  call();
  REQUIRE(kb::last_implementation() == "counting");
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    try {
      call();
    } catch (const kb::error &error) {
      _exit(std::string(error.what()).find("made by fork") == std::string::npos);
    }
    _exit(1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

TEST_CASE("threads share scratch buffers and a queue") {
  SKIP_UNLESS(platform() != "oclgrind", "a driver that takes calls from several threads");
  std::atomic<int> wrong = 0;
  vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread)
    threads.emplace_back([&, thread] {
      const Ints values(vector<cl_int>(4, thread)), output(4);
      for (int call = 0; call < 25; ++call) {
        nn::acme_mirror_i32(kb::launch(4), values, values, output, 2);
        wrong += output.read() != vector<cl_int>(4, 3 * thread);
      }
    });
  threads.clear();
  CHECK(wrong == 0);
}

TEST_CASE("a queue that is no longer used is let go, with its scratch buffers") {
  SKIP_UNLESS(platform() == "pocl", "a driver that counts the references of a queue");
  const Ints table(vector<cl_int>(4, 1)), output(4);
  const auto call_on = [&](const kb::queue &queue) {
    nn::acme_mirror_i32(kb::launch(4).on(queue).blocking(), table, table, output, 2);
  };
  const kb::queue first(kb::queue_options::in_order);
  call_on(first);
  for (int count = 0; count < 40; ++count)
    call_on(kb::queue(kb::queue_options::in_order));
  // The driver may keep one of its own. Each scratch buffer would keep another.
  CHECK(kb::detail::info<cl_uint>(clGetCommandQueueInfo, first.handle(),
                                  CL_QUEUE_REFERENCE_COUNT) <= 2);
  CHECK(output.read() == vector<cl_int>(4, 3));
}

TEST_CASE("releasing a context leaves no reference to it") {
  SKIP_UNLESS(platform() == "pocl", "a driver that counts the references of a context's objects");
  const kb::context context(kb::device::borrow(kb_default_device()));
  {
    const kb::queue queue(context, kb_default_device());
    const Ints table(vector<cl_int>(4, 1), queue), output(4, queue);
    kb::freeze(table);
    nn::acme_mirror_i32(kb::launch(4).on(queue).blocking(), table, table, output, 2);
  }
  REQUIRE(kb_release_context(context.handle()) == CL_SUCCESS);
  const auto references = [&] {
    return kb::detail::info<cl_uint>(clGetContextInfo, context.handle(),
                                     CL_CONTEXT_REFERENCE_COUNT);
  };
  // The driver's threads let go of a finished command a little later.
  CHECK(comes_true([&] { return references() == 1; }));
}

#ifdef HAS_ONEDNN
TEST_CASE("oneDNN serves CPUs, and agrees with the semantics") {
  SKIP_UNLESS(platform() == "pocl" || platform() == "intel-cpu", "a CPU");
  for (const kb_kernel *kernel :
       {nn::pocl_sgemm_local_f32.handle(), nn::pocl_dnn_conv2d_nchw_f32.handle(),
        nn::kernelbind_dnn_conv2d_fused_nchw_f32.handle(),
        nn::kernelbind_dnn_conv2d_fused_nhwc_f32.handle()}) {
    CHECK(kb::implementations(kernel).front().name == std::string("onednn"));
    const cl_int status = kb_verify_builtin(kernel, nullptr, "onednn", 7, nullptr, nullptr);
    INFO(kb_last_error());
    CHECK(status == CL_SUCCESS);
  }
}
#endif

#ifdef HAS_TASKS
TEST_CASE("built-ins are tasks, ordered by what they read and write") {
  SKIP_UNLESS(platform() != "oclgrind", "a driver that takes calls from several threads");
  vector<float> a{1, -2, 3, -4}, squared(4);
  kb::graph graph;
  auto A = graph.track(a), C = graph.track(squared);
  graph.submit(nn::pocl_arith_abs_f32, kb::launch(4), A, A);
  graph.submit(nn::pocl_sgemm_local_f32, kb::launch(2, 2), A, A, C, 2, 2, 2);
  graph.submit(nn::increment, kb::launch(4), C);
  graph.wait();
  CHECK(squared == vector<float>{8, 11, 16, 23});
}
#endif
