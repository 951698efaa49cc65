// Turns a YOLO network's outputs into boxes, and draws them.
#pragma once

#include "../common/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

/// Its edges are shares of the picture's size.
struct Box {
  float left, top, right, bottom, score;

  float area() const { return std::max(right - left, 0.0f) * std::max(bottom - top, 0.0f); }
};

/// The widths and heights from which a cell's three boxes start, in the network's pixels.
using Anchors = std::array<std::array<float, 2>, 3>;

/// `grid` has 85 planes of `cells` by `cells` for each anchor: x, y, width, height, a score, and
/// classes, which are not used here.
inline void find_boxes(const std::vector<float> &grid, int cells, const Anchors &anchors,
                       float image_side, std::vector<Box> &boxes) {
  const auto sigmoid = [](float value) { return 1 / (1 + std::exp(-value)); };
  for (int anchor = 0; anchor < 3; ++anchor)
    for (int row = 0; row < cells; ++row)
      for (int column = 0; column < cells; ++column) {
        const auto at = [&](int plane) {
          return grid[((anchor * 85 + plane) * cells + row) * cells + column];
        };
        const float x = (column + sigmoid(at(0))) / cells, y = (row + sigmoid(at(1))) / cells;
        const float across = anchors[anchor][0] * std::exp(at(2)) / image_side / 2;
        const float down = anchors[anchor][1] * std::exp(at(3)) / image_side / 2;
        if (const float score = sigmoid(at(4)); score > 0.5f)
          boxes.push_back({std::max(x - across, 0.0f), std::max(y - down, 0.0f),
                           std::min(x + across, 1.0f), std::min(y + down, 1.0f), score});
      }
}

/// Leaves out each box that overlaps a better one by much.
inline std::vector<Box> best_boxes(std::vector<Box> boxes, std::size_t most) {
  std::sort(boxes.begin(), boxes.end(),
            [](const Box &a, const Box &b) { return a.score > b.score; });
  std::vector<Box> best;
  for (const Box &box : boxes) {
    const auto overlaps = [&](const Box &other) {
      const Box both{std::max(box.left, other.left), std::max(box.top, other.top),
                     std::min(box.right, other.right), std::min(box.bottom, other.bottom), 0};
      return both.area() > 0.3f * (box.area() + other.area() - both.area());
    };
    if (best.size() < most && std::none_of(best.begin(), best.end(), overlaps))
      best.push_back(box);
  }
  return best;
}

inline void draw_box(Picture &picture, const Box &box) {
  const auto pixel = [](float share, int size) { return static_cast<int>(share * (size - 1)); };
  const int left = pixel(box.left, picture.width), right = pixel(box.right, picture.width);
  const int top = pixel(box.top, picture.height), bottom = pixel(box.bottom, picture.height);
  for (int y = top; y <= bottom; ++y)
    for (int x = left; x <= right; ++x)
      if (std::min({x - left, right - x, y - top, bottom - y}) < 2)
        for (int plane = 0; plane < 3; ++plane)
          picture.planes[(plane * picture.height + y) * picture.width + x] = plane == 1 ? 0 : 255;
}
