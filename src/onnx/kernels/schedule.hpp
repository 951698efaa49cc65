// How a loop's points are shared among work-items and the lanes of their vectors.
#pragma once

#include "onnx/loops/loop.hpp"

namespace kernelbind::onnx {

enum class Style {
  Cpu, ///< A work-item walks many points with wide vectors. It suits FPGAs too.
  Gpu  ///< A work-item has one short vector, and a team of them shares a long reduction.
};

/// A task is one point of the outer variables, or `width` neighbouring points if the lanes are
/// outer. It computes the loop's reductions, and then stores each point of the inner variables.
struct Schedule {
  Schedule(const Loop &loop, Style given);

  /// The lanes of a vector along an axis. On a GPU they divide the axis.
  int width_for(std::int64_t extent) const;
  std::size_t work_items() const;

  Style style;
  Point outer, inner;
  /// The vectors run along the last outer variable, or else along the last of each inner loop.
  bool has_outer_lanes = false;
  int most_lanes = 1, width = 1;
  std::int64_t tasks = 1;
  std::int64_t tasks_per_item = 1; ///< On a CPU.
  int team = 1;                    ///< The work-items of one task.
  int group_size = 1;
};

/// The parts into which a reduction of the loop should be cut, each to be joined by a task of an
/// earlier kernel. It is 1 if the loop keeps the device busy as it is.
std::int64_t parts_for(const Loop &loop, const Expr &reduction, Style style);

} // namespace kernelbind::onnx
