// Finds boxes in a video. One device scales and converts a frame with the OpenVX built-ins while
// another, of any vendor, runs the network on the frame before.
#include "../common/expected.hpp"
#include "boxes.hpp"
#include "vx.kb.hpp"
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

/// A device other than the default one, if there is any.
kb::device second_device() {
  for (const kb::device &device : kb::devices())
    if (device != kb::default_device())
      return device;
  return kb::default_device();
}

/// Makes the network's input of a frame, on a queue of its own.
struct Scaler {
  kb::queue queue;
  kb::buffer<cl_uchar> frame{std::size_t{3} * width * height, queue};
  kb::buffer<cl_uchar> scaled{yolo::image_size, queue};
  kb::buffer<float> image{yolo::image_size, queue};

  void start(const Picture &picture) const {
    const auto all = kb::launch(side, side, 3).on(queue);
    frame.write_async(picture.planes);
    vx::khronos_openvx_scale_image_bl_u8(all, frame, scaled, float{width} / side,
                                         float{height} / side, width, height);
    vx::khronos_openvx_tensor_convert_depth_u8_f32(all, scaled, image, 255.0f, 0.0f);
    queue.flush();
  }

  ~Scaler() { kb_finish(queue.handle()); } // It may still be reading a picture.
};

void detect(const Settings &settings) {
  const std::vector<Picture> frames = read_ppm(settings.frames);
  for (const Picture &frame : frames)
    if (frame.width != width || frame.height != height)
      throw std::runtime_error(settings.frames + " has a frame that is not 768x576");
  std::vector<float> expected;
  if (!settings.expected.empty())
    expected = read_expected(settings.expected, frames.size() * outputs);

  const kb::device other =
      settings.scale_on.empty() ? second_device() : kb::find_device(settings.scale_on);
  std::cout << "The weights are seeded, not trained, so the boxes mean nothing.\n"
            << "The network runs on " << kb::default_device().name() << ".\nFrames are scaled on "
            << (other == kb::default_device() ? "a second queue of that same device"
                                              : "another device, " + other.name())
            << ".\n";

  const Scaler scaler{kb::queue(other)};
  const kb::buffer<float> image(yolo::image_size), coarse(yolo::coarse_size), fine(yolo::fine_size);
  std::vector<Box> boxes;
  float difference = 0;
  scaler.start(frames[0]);
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const auto start = std::chrono::steady_clock::now();
    // The copy takes its place in both queues, and is all that ties them together.
    scaler.image.copy_to(image);
    yolo::run(kb::launch(), image, coarse, fine);
    kb::default_queue().flush();
    if (index + 1 < frames.size())
      scaler.start(frames[index + 1]);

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
