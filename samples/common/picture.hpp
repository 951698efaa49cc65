// Reads and writes binary PPM files.
#pragma once

#include <fstream>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

struct Picture {
  int width = 0, height = 0;
  std::vector<unsigned char> planes; ///< All of the red, then the green, then the blue.

  std::size_t area() const { return static_cast<std::size_t>(width) * height; }
};

inline int read_ppm_number(std::istream &in) {
  while ((in >> std::ws).peek() == '#')
    in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  int number = 0;
  in >> number;
  return number;
}

/// A file holds one picture, or several in a row.
inline std::vector<Picture> read_ppm(const std::string &path) {
  constexpr int longest_side = 16384;
  std::ifstream in(path, std::ios::binary);
  if (!in)
    throw std::runtime_error("cannot open " + path);
  std::vector<Picture> pictures;
  do {
    std::string kind(2, ' ');
    in.read(kind.data(), 2);
    Picture picture{read_ppm_number(in), read_ppm_number(in), {}};
    if (kind != "P6" || picture.width < 1 || picture.height < 1 || read_ppm_number(in) != 255)
      throw std::runtime_error(path + " is not a binary PPM image with 8 bits a colour");
    if (picture.width > longest_side || picture.height > longest_side)
      throw std::runtime_error(path + " has a side over " + std::to_string(longest_side));
    std::string bytes(3 * picture.area(), 0);
    if (!in.ignore().read(bytes.data(), static_cast<std::streamsize>(bytes.size())))
      throw std::runtime_error(path + " is cut short");
    picture.planes.resize(bytes.size());
    for (std::size_t i = 0; i < bytes.size(); ++i)
      picture.planes[i % 3 * picture.area() + i / 3] = static_cast<unsigned char>(bytes[i]);
    pictures.push_back(std::move(picture));
  } while (!(in >> std::ws).eof());
  return pictures;
}

inline void write_ppm(const std::string &path, const Picture &picture) {
  std::string bytes(picture.planes.size(), 0);
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<char>(picture.planes[i % 3 * picture.area() + i / 3]);
  std::ofstream out(path, std::ios::binary);
  out << "P6\n" << picture.width << ' ' << picture.height << "\n255\n" << bytes;
  if (!out.flush())
    throw std::runtime_error("cannot write " + path);
}
