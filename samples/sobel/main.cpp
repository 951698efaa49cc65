// Finds the edges in a grey image, on an FPGA, from a binary alone.
#include "sobel.kb.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <limits>

namespace {

struct Image {
  int width = 0, height = 0;
  std::vector<cl_uchar> pixels;
};

int read_number(std::istream &in) {
  while ((in >> std::ws).peek() == '#')
    in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  int number = 0;
  in >> number;
  return number;
}

/// Takes both kinds of PGM: P5 holds bytes, and P2 numbers in text.
Image read_pgm(const std::string &path) {
  constexpr int max_height = 65536;
  std::ifstream in(path, std::ios::binary);
  if (!in)
    throw std::runtime_error("cannot open " + path);
  std::string kind;
  in >> kind;
  Image image{read_number(in), read_number(in), {}};
  const int white = read_number(in);
  if ((kind != "P5" && kind != "P2") || image.width < 1 || image.height < 1 || white < 1 ||
      white > 255)
    throw std::runtime_error(path + " is not an 8-bit PGM image");
  if (image.width > MAX_WIDTH || image.height > max_height)
    throw std::runtime_error(path + " is larger than " + std::to_string(MAX_WIDTH) + 'x' +
                             std::to_string(max_height));
  in.ignore();
  image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
  for (cl_uchar &pixel : image.pixels)
    pixel = static_cast<cl_uchar>((kind == "P5" ? in.get() : read_number(in)) * 255 / white);
  if (!in)
    throw std::runtime_error(path + " is cut short");
  return image;
}

void write_pgm(const std::string &path, const Image &image) {
  std::ofstream out(path, std::ios::binary);
  out << "P5\n" << image.width << ' ' << image.height << "\n255\n";
  out << std::string(image.pixels.begin(), image.pixels.end());
  if (!out.flush())
    throw std::runtime_error("cannot write " + path);
}

std::vector<cl_uchar> edges_on_host(const Image &image) {
  std::vector<cl_uchar> edges(image.pixels.size());
  for (int y = 1; y + 1 < image.height; ++y)
    for (int x = 1; x + 1 < image.width; ++x) {
      int gx = 0, gy = 0;
      for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) {
          const int pixel = image.pixels[(y + dy) * image.width + x + dx];
          gx += dx * (2 - std::abs(dy)) * pixel;
          gy += dy * (2 - std::abs(dx)) * pixel;
        }
      edges[y * image.width + x] =
          static_cast<cl_uchar>(std::min(std::abs(gx) + std::abs(gy), 255));
    }
  return edges;
}

} // namespace

int main(int argc, char **argv) try {
  if (argc != 3) {
    std::cerr << "usage: sobel IN.pgm OUT.pgm\n";
    return 2;
  }
  const Image image = read_pgm(argv[1]);
  std::cout << kb::get_form(sobel::edges.handle()).why << '\n';

  const kb::buffer<const cl_uchar> in(image.pixels);
  const kb::buffer<cl_uchar> out(image.pixels.size());
  sobel::edges(kb::launch(), in, out, image.width, image.height);
  const Image edges{image.width, image.height, out.read()};
  if (edges.pixels != edges_on_host(image))
    throw std::runtime_error("the device and the host disagree");

  write_pgm(argv[2], edges);
  std::cout << image.width << 'x' << image.height << " pixels match the host's\n";
  return 0;
} catch (const std::exception &error) {
  std::cerr << "sobel: " << error.what() << '\n';
  return 1;
}
