// Finds the edges in a grey image, on an FPGA, from a binary alone.
#include "sobel.kb.hpp"

#include "../common/grey_image.hpp"

#include <iostream>

int main(int argc, char **argv) try {
  if (argc != 3) {
    std::cerr << "usage: sobel IN.pgm OUT.pgm\n";
    return 2;
  }
  const Image image = read_pgm(argv[1], MAX_WIDTH);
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
