// Reads and writes PGM files, and finds their edges on the host.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

struct Image {
  int width = 0, height = 0;
  std::vector<unsigned char> pixels;
};

inline int read_number(std::istream &in) {
  while ((in >> std::ws).peek() == '#')
    in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  int number = 0;
  in >> number;
  return number;
}

/// Takes both kinds of PGM: P5 holds bytes, and P2 numbers in text.
inline Image read_pgm(const std::string &path, int max_width) {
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
  if (image.width > max_width || image.height > max_height)
    throw std::runtime_error(path + " is larger than " + std::to_string(max_width) + 'x' +
                             std::to_string(max_height));
  in.ignore();
  image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
  for (unsigned char &pixel : image.pixels)
    pixel = static_cast<unsigned char>((kind == "P5" ? in.get() : read_number(in)) * 255 / white);
  if (!in)
    throw std::runtime_error(path + " is cut short");
  return image;
}

inline void write_pgm(const std::string &path, const Image &image) {
  std::ofstream out(path, std::ios::binary);
  out << "P5\n" << image.width << ' ' << image.height << "\n255\n";
  out << std::string(image.pixels.begin(), image.pixels.end());
  if (!out.flush())
    throw std::runtime_error("cannot write " + path);
}

/// The Sobel filter: |Gx| + |Gy| up to 255, and zero on the border.
inline std::vector<unsigned char> edges_on_host(const Image &image) {
  std::vector<unsigned char> edges(image.pixels.size());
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
          static_cast<unsigned char>(std::min(std::abs(gx) + std::abs(gy), 255));
    }
  return edges;
}
