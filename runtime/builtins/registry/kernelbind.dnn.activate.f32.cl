//@ entry: 1
//@ name: kernelbind.dnn.activate.f32
//@ summary: ReLU, leaky ReLU, clip, sigmoid, hard sigmoid or hard swish
#include "common/activation.h"
#include "common/unary.h"
//@ tolerance: absolute = 1e-6, relative = 1e-5
//@ usual: activation = random(0, 6), activation_a = 0.2, activation_b = 0.6
//@ sample 7: count = 100, activation = repeat
//@ data: input = uniform(-5, 5)

kernel void kernelbind_dnn_activate_f32(global const float *input, global float *output,
                                        int activation, float activation_a, float activation_b) {
  const size_t i = get_global_id(0);
  output[i] = activate(input[i], activation, activation_a, activation_b);
}
