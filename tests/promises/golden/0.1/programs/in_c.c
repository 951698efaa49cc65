#include "expect.h"
#include "generic.kb.h"
#include "world.kb.h"

#include <string.h>

static cl_mem buffer_of(const void *data, size_t size) {
  cl_mem buffer = NULL;
  MUST(kb_create_buffer(NULL, 0, size, data, &buffer));
  return buffer;
}

static void three_ways_to_call(void) {
  float values[2] = {1, 2};
  cl_mem x = buffer_of(values, sizeof values), y = buffer_of(values, sizeof values);
  cl_event done = NULL;
  kb_launch how = {.queue = kb_default_queue(), .global = kb_range1(2), .event = &done};
  MUST(world_saxpy(&how, 2.0f, x, y));

  kb_launch next = {.global = kb_range1(2), .wait = &done, .wait_count = 1, .blocking = CL_TRUE};
  MUST(world_saxpy_with(&next, &(world_saxpy_args){.y = y, .x = x, .a = 10}));

  kb_bound *bound = NULL;
  kb_launch last = {.global = kb_range1(1), .offset = kb_range1(1)};
  MUST(world_saxpy_bind(&bound, 100, x, y));
  MUST(kb_launch_bound(&last, bound));
  kb_release_bound(bound);

  MUST(generic_f32_twice(&next, y));
  MUST(kb_read_buffer(NULL, y, 0, sizeof values, values));
  EXPECT(values[0] == 26 && values[1] == 452);
  clReleaseEvent(done);
  clReleaseMemObject(x);
  clReleaseMemObject(y);
}

static void structs_and_options(void) {
  world_Body bodies[2] = {{.tag = 1, .state = world_RESTING}, {.tag = 2, .state = world_MOVING}};
  const world_Body leader = {.position = {{0, 0, 0, 5}}};
  const cl_float4 step = {{1, 0, 0, 0}};
  cl_mem memory = buffer_of(bodies, sizeof bodies);
  kb_launch how = {.global = kb_range1(2)};
  MUST(world_advance(&how, memory, step, leader));
  MUST(kb_set_options(world_module(), "-DSPEED=10"));
  MUST(world_advance(&how, memory, step, leader));
  MUST(kb_read_buffer(NULL, memory, 0, sizeof bodies, bodies));
  EXPECT(bodies[0].position.s[0] == 0 && bodies[1].tag == 2);
  EXPECT(bodies[1].position.s[0] == 12 && bodies[1].position.s[3] == 10);
  clReleaseMemObject(memory);
}

static void local_memory_and_errors(void) {
  cl_int values[4] = {1, 2, 3, 4}, bias = 100;
  cl_mem memory = buffer_of(values, sizeof values), constant = buffer_of(&bias, sizeof bias);
  kb_launch how = {.global = kb_range1(4)};
  MUST(world_reverse(&how, memory, 4, constant, 2));
  MUST(kb_read_buffer(NULL, memory, 0, sizeof values, values));
  EXPECT(values[0] == 108 && values[3] == 102);

  how.local = kb_range1(2);
  EXPECT(world_reverse(&how, memory, 4, constant, 2) == CL_INVALID_WORK_GROUP_SIZE);
  EXPECT(strstr(kb_last_error(), "reverse"));
  MUST(world_nothing(&(kb_launch){.global = kb_range2(4, 0)}));
  clReleaseMemObject(memory);
  clReleaseMemObject(constant);
}

int main(void) {
  three_ways_to_call();
  local_memory_and_errors();
  structs_and_options();
  MUST(kb_release_context(kb_default_context()));
  return 0;
}
