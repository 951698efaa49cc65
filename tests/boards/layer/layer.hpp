// A layer of the OpenCL loader that gives PoCL the ways of a board's runtime, at their strictest.
// Where the real one would hang, lose data or use freed memory, this one ends the process and says
// why.
//
// KERNELBIND_TEST_PLATFORM chooses the runtime. Unlike a board, it still compiles source, so that
// the ordinary tests can run. A test turns more on with these variables, at any time:
//
//   BOARD_BITSTREAMS  there is no compiler, and no memory for a buffer without a bitstream (XRT)
//   BOARD_SPLIT       each of a kernel's arguments is in a bank of its own (XRT)
//   BOARD_SLOW        a migration takes a while to be enqueued (XRT)
//   BOARD_LINGERING   a launch's buffers have one more reference when that is first asked (XRT)
//   BOARD_BUSY        the first device is another process's (Intel)
//   BOARD_CONTENDED   other processes hold every device for the next few tries (Intel)
//   BOARD_SIMULATOR   the devices are the simulator's (Intel)
//   BOARD_BUILT_IN    the devices have a built-in kernel (Intel)
#pragma once

#include "queries.hpp"

#include <CL/cl_layer.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace kernelbind::test::board {

/// As XRT has it, a buffer's contents are on the host until it becomes resident.
struct Memory {
  int references = 1;
  cl_mem parent = nullptr;
  cl_int bank = -1;
  bool is_resident = false;
  /// Until then PoCL's buffer lacks what is in `host`. Afterwards `host` is not looked at.
  bool is_loaded = false;
  bool is_held_by_launch = false;
  std::unique_ptr<char[]> host = {};
};

struct Program {
  int references = 1; ///< its kernels' too, and on XRT its launches' events'
  bool is_bitstream = false;
  bool prints = false;
};

struct Kernel {
  int references = 1;
  cl_program program = nullptr;
  std::map<cl_uint, cl_mem> arguments = {};
};

struct LaunchEvent {
  int references = 1;
  cl_program program = nullptr;
};

/// One that the real runtime holds no references for.
struct Command {
  cl_event event;
  std::vector<cl_mem> memory;
  bool runs_bitstream;
  /// If set, whether the arguments that the real runtime reads late are as they were.
  std::function<bool()> is_intact;
};

struct State {
  std::recursive_mutex mutex;
  std::map<cl_mem, Memory> memory;
  std::map<cl_program, Program> programs;
  std::map<cl_kernel, Kernel> kernels;
  /// The references that a program took itself, of the contexts made under BOARD_BITSTREAMS.
  std::map<cl_context, int> contexts;
  std::map<cl_event, LaunchEvent> launch_events;
  std::vector<Command> pending;
  cl_uint loads = 0;
};

// Never destroyed: the runtime makes calls during exit.
inline State &state = *new State;
inline cl_icd_dispatch driver, layer;
inline bool is_xrt = false;

[[noreturn]] inline void die(const char *reason) {
  std::fprintf(stderr, "board layer: %s\n", reason);
  std::abort();
}

inline bool is_set(const char *variable) { return std::getenv(variable) != nullptr; }

inline bool has_ended(cl_event event) {
  cl_int status = CL_COMPLETE;
  driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status <= CL_COMPLETE;
}

inline cl_int answer(const void *data, size_t size, size_t room, void *value, size_t *needed) {
  if (value && room < size)
    return CL_INVALID_VALUE;
  if (value)
    std::memcpy(value, data, size);
  if (needed)
    *needed = size;
  return CL_SUCCESS;
}

cl_int answer_text(const char *text, auto... rest) {
  return answer(text, std::strlen(text) + 1, rest...);
}

template <class T>
cl_int answer_value(T value, auto... rest) {
  return answer(&value, sizeof value, rest...);
}

inline std::nullptr_t refuse(cl_int failure, cl_int *status) {
  if (status)
    *status = failure;
  return nullptr;
}

void forget_ended();
bool has_bitstream();
void count_program(cl_program handle, int change);

/// XRT's rules for memory. The state is locked, and each passes over what the layer did not make.
cl_int bind_argument(cl_mem memory, cl_uint index);
void use_in_transfer(cl_mem memory);
void use_in_launch(cl_mem memory);
void migrate(cl_mem memory);
bool is_resident(cl_mem memory);
bool has_stale_pointer(cl_mem memory);

void install_devices();
void install_commands();
void install_memory();
void install_programs();
void install_kernels();

} // namespace kernelbind::test::board
