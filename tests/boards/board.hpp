// What the tests of boards share. The folder layer plays the part of their runtimes.
#pragma once

#include "boards/layer/queries.hpp"
#include "card.kb.hpp"
#include "support/platform.hpp"

namespace kernelbind::test {

using Ints = std::vector<cl_int>;
using Buffer = kb::buffer<cl_int>;

/// Turns on one of the layer's variables.
class Setting {
public:
  explicit Setting(const char *name) : name_(name) { setenv(name, "1", 1); }
  Setting(const Setting &) = delete;
  ~Setting() { unsetenv(name_); }

private:
  const char *name_;
};

/// Each test starts with no program on the device.
struct Board {
  Board() { kb::release_module(card_module()); }

  /// Of bitstreams, since the test began.
  cl_uint loads() const { return ask(board::loads_query) - earlier_loads; }

  static cl_uint ask(cl_platform_info query) {
    cl_uint count = 0;
    REQUIRE(clGetPlatformInfo(kb::default_device().info<cl_platform_id>(CL_DEVICE_PLATFORM), query,
                              sizeof count, &count, nullptr) == CL_SUCCESS);
    return count;
  }

  Setting bitstreams{"BOARD_BITSTREAMS"};
  cl_uint earlier_loads = ask(board::loads_query);
};

struct Gate {
  void open() const { clSetUserEventStatus(event.handle(), CL_COMPLETE); }
  kb::event event = kb::event::adopt(clCreateUserEvent(kb_default_context(), nullptr));
};

inline bool runs_bitstream(const kb_kernel *kernel, const kb::queue &queue = kb::default_queue()) {
  cl_uint form = KB_FORM_SOURCE;
  const char *why = "";
  REQUIRE(kb_get_form(kernel, queue.handle(), &form, &why) == CL_SUCCESS);
  UNSCOPED_INFO(why);
  return form == KB_FORM_BINARY;
}

inline kb_transfer behind(const cl_event &event) {
  kb_transfer how{};
  how.wait = &event;
  how.wait_count = 1;
  return how;
}

} // namespace kernelbind::test
