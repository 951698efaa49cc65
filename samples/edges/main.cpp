// Finds the edges in a grey image with SYCL: the kernel is a lambda, written for an FPGA.
#include "../common/grey_image.hpp"

#include <sycl/sycl.hpp>

#include <iostream>

namespace xilinx = sycl::xilinx;

class sobel;

constexpr int max_width = 4096;

/// One work-item takes a pixel and gives a pixel at each turn of a pipelined loop.
std::vector<unsigned char> edges_on_device(sycl::queue &queue, const Image &image) {
  const int width = image.width, count = image.width * image.height;
  sycl::buffer pixels(image.pixels.data(), sycl::range(count));
  sycl::buffer<unsigned char> edges(count);

  queue.submit([&](sycl::handler &commands) {
    const sycl::accessor in(pixels, commands, sycl::read_only);
    const sycl::accessor out(edges, commands, sycl::write_only, sycl::no_init);

    commands.single_task<xilinx::reqd_work_group_size<1, 1, 1, sobel>>([=] {
      // The two rows above, interleaved in two memories, so that a cycle can read both.
      xilinx::partition_array<unsigned char, 2 * max_width, xilinx::partition::cyclic<2>> above;
      // The last three columns of three rows, in registers.
      xilinx::partition_array<int, 9, xilinx::partition::complete<>> w{0, 0, 0, 0, 0, 0, 0, 0, 0};

      // The window's centre is a row and a pixel behind the input, so the loop runs on by that
      // much.
      for (int i = 0, x = 0; i < count + width + 1; ++i)
        xilinx::pipeline([&] {
          w[0] = w[1], w[1] = w[2], w[2] = i >= 2 * width ? above[2 * x] : 0;
          w[3] = w[4], w[4] = w[5], w[5] = i >= width ? above[2 * x + 1] : 0;
          w[6] = w[7], w[7] = w[8], w[8] = i < count ? in[i] : 0;
          above[2 * x] = w[5];
          above[2 * x + 1] = w[8];

          const int gx = w[2] + 2 * w[5] + w[8] - w[0] - 2 * w[3] - w[6];
          const int gy = w[6] + 2 * w[7] + w[8] - w[0] - 2 * w[1] - w[2];
          const bool is_inside = x >= 2 && i >= 2 * width && i < count;
          if (i > width)
            out[i - width - 1] = is_inside ? sycl::min(sycl::abs(gx) + sycl::abs(gy), 255) : 0;
          x = x + 1 == width ? 0 : x + 1;
        });
    });
  });
  queue.wait_and_throw();

  const sycl::host_accessor result(edges, sycl::read_only);
  return {result.begin(), result.end()};
}

int main(int argc, char **argv) try {
  if (argc != 3) {
    std::cerr << "usage: edges IN.pgm OUT.pgm\n";
    return 2;
  }
  Image image = read_pgm(argv[1], max_width);
  const std::vector<unsigned char> expected = edges_on_host(image);

  sycl::queue queue;
  image.pixels = edges_on_device(queue, image);
  if (image.pixels != expected)
    throw std::runtime_error("the host and the device found different edges");

  write_pgm(argv[2], image);
  std::cout << queue.get_device().get_info<sycl::info::device::name>() << " matches the host\n";
  return 0;
} catch (const std::exception &error) {
  std::cerr << "edges: " << error.what() << '\n';
  return 1;
}
