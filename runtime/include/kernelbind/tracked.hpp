// Host memory that a graph moves, and what host functions see of it.
#ifndef KERNELBIND_TRACKED_HPP
#define KERNELBIND_TRACKED_HPP

#include <kernelbind/detail/sizes.hpp>

#include <memory>

#ifdef KB_STATIC_RUNTIME
#error "kernelbind::tasks needs the shared runtime, but this code is compiled for the static one"
#endif

namespace kb {

/// Contiguous elements, as a host function's parameter.
template <class T>
class span {
public:
  using element_type = T;

  span(T *first, std::size_t length) noexcept : data_(first), size_(length) {}

  T *data() const noexcept { return data_; }
  std::size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  T *begin() const noexcept { return data_; }
  T *end() const noexcept { return data_ + size_; }
  T &operator[](std::size_t index) const noexcept { return data_[index]; }

private:
  T *data_;
  std::size_t size_;
};

/// Rows that may lie apart, as a host function's parameter.
template <class T>
class grid {
public:
  grid(T *first, std::size_t columns, std::size_t rows, std::size_t stride) noexcept
      : data_(first), width_(columns), height_(rows), pitch_(stride) {}

  std::size_t width() const noexcept { return width_; }
  std::size_t height() const noexcept { return height_; }
  /// The elements from the start of one row to the start of the next.
  std::size_t pitch() const noexcept { return pitch_; }
  T *row(std::size_t y) const noexcept { return data_ + y * pitch_; }
  T &operator()(std::size_t x, std::size_t y) const noexcept { return row(y)[x]; }

private:
  T *data_;
  std::size_t width_, height_, pitch_;
};

namespace detail {

/// Rows of host memory, in bytes.
struct host_rows {
  void *data = nullptr;
  std::size_t row_bytes = 0, rows = 0, pitch = 0;
};

class tracked_memory {
public:
  struct hold;

  explicit operator bool() const noexcept { return hold_ != nullptr; }
  const hold *handle() const noexcept { return hold_.get(); }
  const host_rows &rows() const noexcept { return rows_; }

  tracked_memory() = default;
  tracked_memory(std::shared_ptr<hold> held, const host_rows &shape) noexcept
      : hold_(std::move(held)), rows_(shape) {}

protected:
  /// Each counts elements of `size` bytes.
  KB_API tracked_memory run(std::size_t size, std::size_t first, std::size_t length) const;
  KB_API tracked_memory box(std::size_t size, std::size_t x, std::size_t y, std::size_t width,
                            std::size_t height) const;
  KB_API tracked_memory reshaped(std::size_t size, std::size_t width) const;

private:
  std::shared_ptr<hold> hold_;
  host_rows rows_;
};

} // namespace detail

/// Host memory that a graph keeps up to date wherever its tasks run. Copies are the same data.
template <class T>
class tracked : public detail::tracked_memory {
  using count = detail::count;

public:
  tracked() = default;

  template <class U, detail::require<std::is_same_v<const U, T> && !std::is_same_v<U, T>> = 0>
  tracked(const tracked<U> &writable) noexcept : tracked_memory(writable) {}

  std::size_t width() const noexcept { return rows().row_bytes / sizeof(T); }
  std::size_t height() const noexcept { return rows().rows; }
  std::size_t size() const noexcept { return width() * height(); }

  /// Some of the elements, which are moved and ordered on their own. Blocks may overlap.
  tracked block(count first, count length) const {
    return tracked(run(sizeof(T), first.value, length.value));
  }

  /// The same elements as rows of `columns`.
  tracked rows_of(count columns) const { return tracked(reshaped(sizeof(T), columns.value)); }

  /// A rectangle of rows_of(). A kernel sees it packed, and a host function as a kb::grid.
  tracked block(count x, count y, count columns, count lines) const {
    return tracked(box(sizeof(T), x.value, y.value, columns.value, lines.value));
  }

private:
  friend class graph;

  explicit tracked(tracked_memory memory) noexcept : tracked_memory(std::move(memory)) {}
};

template <class T>
struct discarded {
  tracked<T> data;
};

/// As an argument: the task needs none of the old contents. What it does not write is undefined.
template <class T, detail::require<!std::is_const_v<T>> = 0>
discarded<T> discard(tracked<T> data) noexcept {
  return {std::move(data)};
}

} // namespace kb

#endif
