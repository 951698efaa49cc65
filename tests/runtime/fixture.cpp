#include "fixture.hpp"

namespace kernelbind::test {

void require_ok(cl_int status, const char *call, int line) {
  INFO("line " << line << ": " << call << "\nThe last error is: " << kb_last_error());
  REQUIRE(std::string(kb_status_name(status)) == "CL_SUCCESS");
}

void check_fails(cl_int status, cl_int expected, std::initializer_list<const char *> parts,
                 const char *call, int line) {
  const std::string message = kb_last_error();
  INFO("line " << line << ": " << call << "\nThe last error is: " << message);
  CHECK(std::string(kb_status_name(status)) == kb_status_name(expected));
  CHECK(kb_last_status() == expected);
  CHECK_THAT(message, contains(kb_status_name(expected)));
  for (const char *part : parts)
    CHECK_THAT(message, contains(part));
}

Memory buffer_of_bytes(const void *data, size_t bytes, cl_context context, cl_mem_flags flags) {
  cl_int status = CL_SUCCESS;
  Memory made(clCreateBuffer(context ? context : kb_default_context(), flags | CL_MEM_COPY_HOST_PTR,
                             bytes, const_cast<void *>(data), &status));
  REQUIRE_OK(status);
  return made;
}

void read_bytes(cl_mem buffer, void *data, size_t bytes, cl_command_queue queue) {
  REQUIRE_OK(clEnqueueReadBuffer(queue ? queue : kb_default_queue(), buffer, CL_TRUE, 0, bytes,
                                 data, 0, nullptr, nullptr));
}

kb_launch over(kb_range global, cl_command_queue queue) {
  kb_launch how{};
  how.queue = queue;
  how.global = global;
  return how;
}

Queue new_queue(cl_command_queue_properties properties) {
  Queue queue;
  REQUIRE_OK(kb_create_queue(nullptr, nullptr, properties, queue.address()));
  return queue;
}

OwnContext::OwnContext(const std::vector<cl_device_id> &devices) {
  cl_int status = CL_SUCCESS;
  handle = clCreateContext(nullptr, devices.size(), devices.data(), nullptr, nullptr, &status);
  REQUIRE_OK(status);
  for (cl_device_id device : devices) {
    queues.emplace_back(clCreateCommandQueue(handle, device, 0, &status));
    REQUIRE_OK(status);
  }
}

OwnContext::~OwnContext() {
  kb_release_context(handle);
  queues.clear();
  clReleaseContext(handle);
}

Variable::Variable(const char *name, const char *value) : name_(name) {
  if (const char *before = std::getenv(name))
    before_ = before;
  set_variable(name, value);
}

Variable::~Variable() { set_variable(name_, before_ ? before_->c_str() : nullptr); }

std::vector<cl_device_id> all_devices() {
  size_t count = 0;
  REQUIRE_OK(kb_list_devices(nullptr, 0, &count));
  std::vector<cl_device_id> devices(count);
  REQUIRE_OK(kb_list_devices(devices.data(), count, nullptr));
  return devices;
}

} // namespace kernelbind::test
