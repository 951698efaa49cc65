// What the runtime needs to know of an image.
#pragma once

#include <kernelbind/memory.h>

namespace kernelbind {

struct ImageFacts {
  /// Throws unless `image`, which messages call `what`, is an image.
  ImageFacts(cl_mem image, const char *what);

  void check_same_format(const ImageFacts &other) const;

  /// In pixels. An array's layers are its last dimension.
  kb_range size{};
  cl_image_format format;
  size_t pixel_size;
};

/// Throws unless `size` pixels take exactly the `given` bytes of `what`.
void check_packed_size(const kb_range &size, size_t pixel_size, size_t given, const char *what);

} // namespace kernelbind
