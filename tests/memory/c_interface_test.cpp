// The mistakes that only a caller of memory.h can make.
#include "helpers.hpp"

using namespace kernelbind::test;

#define CHECK_REFUSED(call, status, message)                                                       \
  do {                                                                                             \
    CHECK((call) == (status));                                                                     \
    CHECK_THAT(kb_last_error(), contains(message));                                                \
  } while (false)

TEST_CASE("a C transfer checks its bounds and pointers") {
  const kb::buffer<int> owner(counting(4));
  cl_mem buffer = owner.handle();
  int host[8] = {};
  void *mapped = host;
  CHECK_REFUSED(kb_read_buffer(nullptr, buffer, 4, 16, host), CL_INVALID_VALUE,
                "kb_read_buffer: 16 bytes at offset 4 do not fit in the buffer, which has 16");
  CHECK_REFUSED(kb_write_buffer(nullptr, buffer, SIZE_MAX, 2, host), CL_INVALID_VALUE, "not fit");
  CHECK_REFUSED(kb_write_buffer(nullptr, buffer, 17, 0, host), CL_INVALID_VALUE, "offset 17");
  CHECK_REFUSED(kb_write_buffer(nullptr, buffer, 0, 4, nullptr), CL_INVALID_VALUE, "data is null");
  CHECK_REFUSED(kb_read_buffer(nullptr, nullptr, 0, 4, host), CL_INVALID_MEM_OBJECT, "is null");
  CHECK_REFUSED(kb_copy_buffer(nullptr, buffer, 0, buffer, 12, 8), CL_INVALID_VALUE,
                "do not fit in the destination");
  CHECK_REFUSED(kb_fill_buffer(nullptr, buffer, 0, 16, host, 3), CL_INVALID_VALUE,
                "cannot fill 16 bytes with a pattern of 3");
  CHECK_REFUSED(kb_fill_buffer(nullptr, buffer, 0, 16, host, 0), CL_INVALID_VALUE, "pattern of 0");
  CHECK_REFUSED(kb_map_buffer(nullptr, buffer, 0, 16, 0, &mapped), CL_INVALID_VALUE, "CL_MAP_READ");
  CHECK(mapped == nullptr);
  CHECK_REFUSED(kb_read_rect(nullptr, buffer, nullptr, 4, host, 4, nullptr), CL_INVALID_VALUE,
                "the region is null");
  CHECK_REFUSED(kb_read_image(nullptr, buffer, nullptr, host, 16), CL_INVALID_MEM_OBJECT,
                "not an image");
  CHECK_REFUSED(kb_get_pipe_size(buffer, nullptr, nullptr), CL_INVALID_MEM_OBJECT, "not a pipe");

  REQUIRE(kb_read_buffer(nullptr, buffer, 8, 8, host) == CL_SUCCESS);
  CHECK((host[0] == 2 && host[1] == 3 && host[2] == 0));
}

TEST_CASE("a malformed kb_transfer is refused, and its event is cleared") {
  const kb::buffer<int> buffer(1);
  int host = 0;
  cl_event event = reinterpret_cast<cl_event>(&host);
  kb_transfer how{};
  how.event = &event;
  const char *message = nullptr;
  SECTION("reserved") {
    how.reserved[3] = 1;
    message = "reserved must be zero";
  }
  SECTION("route") {
    how.route = 3;
    message = "route is 3";
  }
  SECTION("wait list") {
    how.wait_count = 2;
    message = "its count is 2";
  }
  CHECK(kb_read_buffer(&how, buffer.handle(), 0, 4, &host) != CL_SUCCESS);
  CHECK_THAT(kb_last_error(), contains(message));
  CHECK(event == nullptr);
}

TEST_CASE("a buffer's host flags are honoured on every route") {
  SKIP_UNLESS(platform() != "xrt", "a driver on which the runtime keeps a buffer's host flags");
  const int value = 5;
  cl_mem made = nullptr;
  REQUIRE(kb_create_buffer(nullptr, CL_MEM_HOST_READ_ONLY, 4, &value, &made) == CL_SUCCESS);
  const auto buffer = kb::borrow<int>(made);
  clReleaseMemObject(made);
  CHECK_ERROR(buffer.write_async({&value, 1}, kb::transfer().via(kb::route::staged)),
              "the host cannot write the buffer, which is CL_MEM_HOST_READ_ONLY");
  CHECK_ERROR(buffer.map(), "CL_MEM_HOST_READ_ONLY");
  CHECK(buffer.read() == std::vector{5});
}

TEST_CASE("making and freeing memory checks its arguments") {
  int host = 0;
  cl_mem made = reinterpret_cast<cl_mem>(&host);
  CHECK_REFUSED(kb_create_buffer(nullptr, CL_MEM_USE_HOST_PTR, 4, &host, &made), CL_INVALID_VALUE,
                "kb_wrap_host_memory");
  CHECK(made == nullptr);
  CHECK_REFUSED(kb_create_buffer(nullptr, 0, 4, nullptr, nullptr), CL_INVALID_VALUE, "is null");
  CHECK_REFUSED(kb_wrap_host_memory(nullptr, 0, 4, nullptr, &made), CL_INVALID_HOST_PTR, "is null");
  CHECK_REFUSED(kb_set_staging(0, 1000), CL_INVALID_VALUE, "threads is 1000");

  void *pinned = nullptr;
  CHECK_REFUSED(kb_allocate_pinned(nullptr, SIZE_MAX, &pinned), CL_INVALID_BUFFER_SIZE, "at most");
  REQUIRE(kb_allocate_pinned(nullptr, 16, &pinned) == CL_SUCCESS);
  CHECK(kb_free_pinned(pinned) == CL_SUCCESS);
  CHECK_REFUSED(kb_free_pinned(pinned), CL_INVALID_VALUE, "freed already");
  CHECK(kb_free_pinned(nullptr) == CL_SUCCESS);
}
