#include "builtins/common.hpp"
#include "support/scratch_folder.hpp"

#include <unistd.h>

using namespace kernelbind::test;
using Catch::Matchers::Contains;
using Bytes = kb::buffer<cl_char>;

namespace {

constexpr auto &in = nn::pocl_io_stream_in_i8;
constexpr auto &out = nn::pocl_io_stream_out_i8;

std::string text_of(const Bytes &buffer) {
  const std::vector<cl_char> bytes = buffer.read();
  return {bytes.begin(), bytes.end()};
}

} // namespace

TEST_CASE("a file goes through a kernel to another, a window at a time") {
  const ScratchFolder folder;
  kb::stream source(in, folder.write("in", "HAL9000"), kb::stream_end::pad);
  kb::stream sink(out, folder / "out");
  const Bytes window(3), ones(std::vector<cl_char>(3, 1));
  for (int count = 0; count < 3; ++count) {
    in(kb::launch(3), window);
    nn::pocl_arith_add_i8(kb::launch(3), window, ones, window);
    out(kb::launch(3), window);
  }
  sink.close();
  CHECK(folder.read("out") == "IBM:111\1\1");
  CHECK(source.state().bytes == 7);
  CHECK(source.state().ended);
  CHECK(!source.state().failed);
}

TEST_CASE("a launch returns before its pipe has the bytes") {
  SKIP_UNLESS(platform() != "oclgrind", "a driver that runs commands by itself");
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  const kb::stream source(in, ends[0]);
  close(ends[0]);
  const Bytes buffer(4);
  const kb::event filled = in(kb::launch(4), buffer);
  CHECK(write(ends[1], "ab", 2) == 2);
  CHECK(!filled.done());
  CHECK(write(ends[1], "cd", 2) == 2);
  close(ends[1]);
  filled.wait();
  CHECK(text_of(buffer) == "abcd");
}

TEST_CASE("a queue can have a stream of its own, which waits for events") {
  SKIP_UNLESS(platform() != "oclgrind", "a driver that runs commands by itself");
  std::string general, special;
  const auto appending = [](std::string &text) {
    return [&text](void *data, std::size_t) {
      text += *static_cast<char *>(data);
      return std::size_t{1};
    };
  };
  const kb::queue queue(kb::queue_options::in_order);
  const kb::stream for_all(out, appending(general));
  const kb::stream for_one(out, appending(special), kb::stream_end::fail, queue);
  const Bytes buffer(std::vector<cl_char>{'a', 'b', 'c'});
  Gate gate;
  const kb::event later = out(kb::launch(2).on(queue).after(gate.event()), buffer);
  out(kb::launch(3).blocking(), buffer);
  CHECK(general == "abc");
  CHECK(for_one.state().bytes == 0);
  gate.open();
  later.wait();
  CHECK(special == "ab");
}

TEST_CASE("a stream's failures are reported, and the queue goes on") {
  const ScratchFolder folder;
  const Bytes buffer(4);
  CHECK_THROWS_WITH(in(kb::launch(4), buffer), Contains("no stream is attached"));
  CHECK_THROWS_WITH(kb::stream(in, folder / "absent"), Contains("absent': No such file"));
  CHECK_THROWS_WITH(kb::stream(nn::pocl_copy_i8, folder / "absent"), Contains("not a stream"));

  kb::stream source(in, folder.write("short", "ab"));
  CHECK_THROWS_WITH(kb::stream(in, folder / "short"), Contains("attached to it already"));
  CHECK_THROWS_WITH(in(kb::launch(5), buffer), Contains("holds 4 elements"));
  const kb_launch four = kb::launch(4).raw();
  CHECK(kb_warm_up(&four, in.bind(buffer).handle()) == CL_INVALID_OPERATION);
  CHECK_THROWS_AS(in(kb::launch(4), buffer).wait(), kb::error);
  CHECK(text_of(buffer) == std::string("ab\0\0", 4));
  CHECK_THROWS_WITH(in(kb::launch(4), buffer), Contains("ended after 2 of a launch's 4 bytes"));
  CHECK_THROWS_WITH(source.close(), Contains("ended after 2"));

  int ends[2];
  REQUIRE(pipe(ends) == 0);
  const kb::stream sink(out, ends[1]);
  close(ends[0]);
  close(ends[1]);
  CHECK_THROWS_WITH(out(kb::launch(4).blocking(), buffer), Contains("Broken pipe"));
}
