// Finds boxes in a video. An OpenVX graph prepares each frame, and a network reads the result in
// place, on the same queue. With --scale-on, the graph runs on another device, of any vendor, while
// the network has the frame before.
#include "../common/expected.hpp"
#include "boxes.hpp"
#include "preparer.hpp"
#include "yolo.kb.hpp"

#include <chrono>
#include <iostream>

namespace {

constexpr int width = 768, height = 576, side = yolo::image_shape2;
constexpr std::size_t outputs = yolo::coarse_size + yolo::fine_size;
constexpr Anchors large{{{81, 82}, {135, 169}, {344, 319}}}, small{{{10, 14}, {23, 27}, {37, 58}}};
// Scaling may round a pixel either way, and the network magnifies that.
constexpr float tolerance = 0.05f;

struct Settings {
  std::string frames, picture, expected, scale_on;
};

Settings read_settings(int argc, char **argv) {
  std::vector<std::string> words(argv + 1, argv + argc);
  std::string scale_on;
  if (words.size() > 1 && words[0] == "--scale-on") {
    scale_on = words[1];
    words.erase(words.begin(), words.begin() + 2);
  }
  if (words.size() != 2 && words.size() != 3)
    throw std::invalid_argument(
        "usage: detect [--scale-on DEVICE] FRAMES.ppm OUT.ppm [EXPECTED.f32]");
  words.resize(3);
  return {words[0], words[1], words[2], scale_on};
}

void detect(const Settings &settings) {
  const std::vector<Picture> frames = read_ppm(settings.frames);
  for (const Picture &frame : frames)
    if (frame.width != width || frame.height != height)
      throw std::runtime_error(settings.frames + " has a frame that is not 768x576");
  std::vector<float> expected;
  if (!settings.expected.empty())
    expected = read_expected(settings.expected, frames.size() * outputs);

  const bool is_shared = settings.scale_on.empty();
  const kb::queue queue =
      is_shared ? kb::default_queue() : kb::queue(kb::find_device(settings.scale_on));
  std::cout << "The weights are seeded, not trained, so the boxes mean nothing.\n"
            << "The network runs on " << kb::default_device().name() << ".\nFrames are prepared on "
            << (is_shared ? "the same queue" : queue.device().name()) << ".\n";

  const kb::buffer<float> prepared(yolo::image_size, queue);
  const kb::buffer<float> image = is_shared ? prepared : kb::buffer<float>(yolo::image_size);
  const kb::buffer<float> coarse(yolo::coarse_size), fine(yolo::fine_size);
  const Preparer preparer(queue, width, height, side, prepared);
  std::vector<Box> boxes;
  float difference = 0;
  preparer.start(frames[0]);
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const auto start = std::chrono::steady_clock::now();
    if (!is_shared) // The copy takes its place in both queues, and is all that ties them together.
      prepared.copy_to(image);
    yolo::run(kb::launch(), image, coarse, fine);
    kb::default_queue().flush();
    preparer.wait();
    if (index + 1 < frames.size())
      preparer.start(frames[index + 1]);

    const std::vector<float> coarse_grid = coarse.read(), fine_grid = fine.read();
    std::vector<Box> found;
    find_boxes(coarse_grid, yolo::coarse_shape2, large, side, found);
    find_boxes(fine_grid, yolo::fine_shape2, small, side, found);
    boxes = best_boxes(std::move(found), 6);
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    std::cout << "Frame " << index << ": " << boxes.size() << " boxes in " << taken.count()
              << (index == 0 ? " ms, with the building of kernels\n" : " ms\n");

    if (!expected.empty()) {
      const float *wanted = &expected[index * outputs];
      difference = std::max({difference, compare(coarse_grid, wanted, tolerance),
                             compare(fine_grid, wanted + yolo::coarse_size, tolerance)});
    }
  }

  Picture last = frames.back();
  for (const Box &box : boxes)
    draw_box(last, box);
  write_ppm(settings.picture, last);
  if (!expected.empty())
    std::cout << "Each frame's outputs are within " << difference << " of those expected.\n";
}

} // namespace

int main(int argc, char **argv) try {
  detect(read_settings(argc, argv));
  return 0;
} catch (const std::exception &error) {
  std::cerr << "detect: " << error.what() << '\n';
  return 1;
}
