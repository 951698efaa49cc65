// Runs darktable's exposure kernel through its wrapper, and compares it with the host.
#include "basic.kb.hpp"

#include <cmath>
#include <cstdio>

int main() {
  constexpr int width = 37, height = 23, channels = 4;
  constexpr float black = 0.05F, scale = 1.7F;
  std::vector<float> pixels(std::size_t{width} * height * channels);
  for (std::size_t i = 0; i < pixels.size(); ++i)
    pixels[i] = static_cast<float>(i % 101) / 100;

  const cl_image_format format{CL_RGBA, CL_FLOAT};
  const kb::image2d in(format, {width, height}, pixels), out(format, {width, height});
  basic::exposure(kb::launch(width, height), in, out, width, height, black, scale);

  const std::vector<float> exposed = out.read<float>();
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const bool is_alpha = i % channels == channels - 1;
    const float wanted = is_alpha ? pixels[i] : (pixels[i] - black) * scale;
    wrong += std::abs(exposed.at(i) - wanted) <= 1e-6F ? 0 : 1;
  }
  std::printf("exposure: %zu of %zu values differ from the host's\n", wrong, pixels.size());
  return wrong == 0 ? 0 : 1;
}
