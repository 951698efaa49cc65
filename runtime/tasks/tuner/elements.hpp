// What the elements of a kernel's buffer or image are made of.
#pragma once

#include <kernelbind/tuner.hpp>

namespace kernelbind::tasks {

/// The numbers of an element that mean the same: one member or lane, in all items of its arrays.
struct ElementPart {
  struct Run {
    size_t offset, count;
  };

  /// Of each number.
  size_t size;
  bool is_floating;
  std::vector<Run> runs;
};

/// Bytes of no part are padding. Whatever is not known to be a floating-point number or padding is
/// a part that is not floating.
struct ElementLayout {
  size_t size;
  std::vector<ElementPart> parts;
};

/// `on_host` is what the parameter's C++ type says. It serves for tables that have no types.
ElementLayout layout_of_elements(const kb_kernel &kernel, size_t parameter,
                                 kb::detail::number_layout on_host);
ElementLayout layout_of_pixels(cl_mem image);

/// Whether the tables give two kernels different types for a parameter.
bool types_differ(const kb_kernel &first, const kb_kernel &other, size_t parameter);

} // namespace kernelbind::tasks
