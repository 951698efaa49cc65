// Says what each picture shows, with a pretrained network. The program's own kernel scales the
// picture, and its result stays on the device for the network.
#include "pixels.kb.hpp"
#include "resnet.kb.hpp"
#include "settings.hpp"

#include <stb_image.h>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <memory>
#include <numeric>

namespace {

struct Photo {
  int width = 0, height = 0;
  std::vector<cl_uchar> rgb;
};

Photo read_photo(const std::string &path) {
  Photo photo;
  int colours_in_file = 0;
  const std::unique_ptr<stbi_uc, void (*)(void *)> bytes(
      stbi_load(path.c_str(), &photo.width, &photo.height, &colours_in_file, 3), stbi_image_free);
  if (!bytes)
    throw std::runtime_error("cannot read " + path + ": " + stbi_failure_reason());
  photo.rgb.assign(bytes.get(), bytes.get() + std::size_t{3} * photo.width * photo.height);
  return photo;
}

std::vector<float> classify(const Photo &photo) {
  const kb::buffer<const cl_uchar> picture(photo.rgb);
  const kb::buffer<float> image(resnet::image_size), chances(resnet::chances_size);
  const float side = settings::crop * static_cast<float>(std::min(photo.width, photo.height));
  pixels::prepare(kb::launch(resnet::image_shape3, resnet::image_shape2), picture, photo.width,
                  photo.height, side, settings::mean, settings::deviation, image);
  resnet::run(kb::launch(), image, chances);
  return chances.read();
}

void print_likeliest(const std::vector<float> &chances) {
  std::vector<std::size_t> order(chances.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return chances[a] > chances[b]; });
  order.resize(std::min<std::size_t>(order.size(), 5));
  for (const std::size_t each : order)
    std::cout << std::fixed << std::setprecision(1) << std::setw(7) << 100 * chances[each] << "% "
              << settings::labels[each] << '\n';
}

} // namespace

int main(int argc, char **argv) try {
  if (argc < 2) {
    std::cerr << "usage: classify PICTURE...\n";
    return 2;
  }
  for (const std::string &path : std::vector<std::string>(argv + 1, argv + argc)) {
    const std::vector<float> chances = classify(read_photo(path));
    std::cout << path << '\n';
    print_likeliest(chances);
  }
  return 0;
} catch (const std::exception &error) {
  std::cerr << "classify: " << error.what() << '\n';
  return 1;
}
