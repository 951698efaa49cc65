#include "expect.h"
#include "generic.kb.hpp"
#include "pictures.kb.hpp"
#include "world.kb.hpp"

using floats = std::vector<float>;

static void three_ways_to_call() {
  const kb::queue queue(kb::default_device());
  const kb::buffer<const float> x(floats{1, 2});
  kb::buffer<float> y(floats{1, 2});
  const kb::event done = world::saxpy(kb::launch(x.size()), 2.0f, x, y);

  world::saxpy_args args;
  args.a = 10;
  args.x = x;
  args.y = kb::borrow<float>(y.handle());
  world::saxpy.with(kb::launch(2).on(queue).after(done).blocking(), args);

  const kb::bound step = world::saxpy.bind(100, x, y);
  step(kb::launch(1).offset(1).no_event());

  generic::variant<float>::twice(kb::launch(2), y);
  EXPECT(y.read() == floats{26, 452});
  EXPECT(y.slice(1, 1).read() == floats{452});
  EXPECT(y.map<kb::map_mode::read>()[0] == 26);
}

static void structs_and_options() {
  std::vector<world::Body> host(2);
  host[1].state = world::MOVING;
  const kb::buffer<world::Body> bodies(host);
  kb::set_options(world::module(), "-DSPEED=10");
  EXPECT(kb::options(world::module()) == "-DSPEED=10");
  world::advance(kb::launch(2), bodies, cl_float4{{1, 0, 0, 0}}, world::Body{}).wait();
  bodies.read(host);
  EXPECT(host[0].position.s[0] == 0 && host[1].position.s[0] == 10);
}

static void local_memory_and_errors() {
  const auto values = kb::buffer<int>::of({1, 2, 3, 4}), bias = kb::buffer<int>::filled(1, 100);
  world::reverse(kb::launch(4), values, values.size(), bias, 2);
  generic::i32::twice(kb::launch(4), values);
  EXPECT(values.read() == std::vector<int>{216, 212, 208, 204});
  EXPECT(kb::get_access(world::reverse, 2) == kb::access::read);
  try {
    world::reverse(kb::launch(4).local(2), values, 4, bias, 2);
    EXPECT(!"a wrong local size is refused");
  } catch (const kb::error &error) {
    EXPECT(error.status() == CL_INVALID_WORK_GROUP_SIZE);
  }
}

static void images() {
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  const kb::image2d in(format, {2, 1}, floats{1, 1, 1, 1, 2, 2, 2, 2}), out(format, {2, 1});
  const kb::sampler edges(kb::coordinates::pixels, kb::addressing::clamp_to_edge,
                          kb::filter::nearest);
  gpu::pictures::shift(kb::launch(2, 1), in, out, edges);
  EXPECT(out.read<float>() == floats(8, 2));
}

int main() {
  three_ways_to_call();
  local_memory_and_errors();
  structs_and_options();
  images();
}
