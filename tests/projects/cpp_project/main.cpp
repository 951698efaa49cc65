#include "physics.kb.hpp"

#include <cstdio>

int main() {
  const kb::buffer<gpu::physics::Body> bodies(3);
  const kb::event created = gpu::physics::create(kb::launch(3), bodies);
  gpu::physics::accelerate(kb::launch(3).after(created), bodies);
  std::printf("%g\n", bodies.read()[2].velocity.s[2]);
}
