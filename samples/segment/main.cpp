// Gives each pixel of a picture a class, on a CPU or a GPU. The program's own kernels come before
// and after the network, and the data stays on the device between them.
#include "../common/expected.hpp"
#include "../common/picture.hpp"
#include "mobilenet.kb.hpp"
#include "pixels.kb.hpp"

#include <kernelbind/builtins.hpp>

#include <array>
#include <chrono>
#include <iostream>

namespace {

constexpr int classes = mobilenet::scores_shape1, side = mobilenet::scores_shape2;
constexpr std::array<cl_uchar, 3 * std::size_t{classes}> palette{
    255, 0, 0, 0, 200, 0, 0, 0, 255, 255, 255, 0, 255, 0, 255, 0, 255, 255, 0, 0, 0, 255, 255, 255};

Picture paint_on_host(Picture picture, const std::vector<float> &scores) {
  for (int y = 0; y < picture.height; ++y)
    for (int x = 0; x < picture.width; ++x) {
      const int row = (2 * y + 1) * side / (2 * picture.height);
      const int column = (2 * x + 1) * side / (2 * picture.width);
      std::array<float, classes> own{};
      for (int each = 0; each < classes; ++each)
        own[each] = scores[(each * side + row) * side + column];
      const auto best = std::max_element(own.begin(), own.end()) - own.begin();
      for (int plane = 0; plane < 3; ++plane) {
        cl_uchar &value = picture.planes[(plane * picture.height + y) * picture.width + x];
        value = static_cast<cl_uchar>((value + palette[3 * best + plane]) / 2);
      }
    }
  return picture;
}

} // namespace

int main(int argc, char **argv) try {
  if (argc != 3 && argc != 4) {
    std::cerr << "usage: segment IN.ppm OUT.ppm [EXPECTED.f32]\n";
    return 2;
  }
  const Picture original = read_ppm(argv[1]).front();
  Picture painted = original;
  std::cout << "The weights are seeded, not trained, so the classes mean nothing.\n";

  const kb::buffer<cl_uchar> picture(original.planes.size());
  const kb::buffer<const cl_uchar> colours(palette);
  const kb::buffer<float> image(mobilenet::image_size), scores(mobilenet::scores_size);
  for (const char *run : {"The first run, which builds kernels,", "The second"}) {
    const auto start = std::chrono::steady_clock::now();
    picture.write(original.planes);
    pixels::normalise(kb::launch(side, side), picture, original.width, original.height, image);
    mobilenet::run(kb::launch(), image, scores);
    pixels::paint(kb::launch(original.width, original.height), scores, side, side, classes, colours,
                  picture);
    picture.read(painted.planes);
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    std::cout << run << " took " << taken.count() << " ms.\n";
  }
  std::cout << kb::default_device().name() << " took the plan " << kb::last_implementation()
            << ".\n";
  write_ppm(argv[2], painted);

  if (argc == 4) {
    const std::vector<float> actual = scores.read();
    const float difference = compare(actual, read_expected(argv[3], actual.size()).data(), 2e-3f);
    if (painted.planes != paint_on_host(original, actual).planes)
      throw std::runtime_error("the device and the host paint different pictures");
    std::cout << "The scores are within " << difference << " of those expected.\n";
  }
  return 0;
} catch (const std::exception &error) {
  std::cerr << "segment: " << error.what() << '\n';
  return 1;
}
