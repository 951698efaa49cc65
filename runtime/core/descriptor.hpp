#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <utility>

namespace kernelbind::core {

/// Owns a file descriptor, or none.
class Descriptor {
public:
  explicit Descriptor(int number = -1) noexcept : number_(number) {}
  Descriptor(Descriptor &&other) noexcept : number_(other.detach()) {}
  Descriptor &operator=(Descriptor &&other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0)
      close(number_);
  }

  int get() const noexcept { return number_; }
  explicit operator bool() const noexcept { return number_ >= 0; }
  int detach() noexcept { return std::exchange(number_, -1); }

  /// These move all the bytes, or return false with errno set.
  bool read_at(off_t offset, void *data, std::size_t size) const noexcept {
    return move_all(pread, offset, static_cast<char *>(data), size);
  }
  bool write_at(off_t offset, const void *data, std::size_t size) const noexcept {
    return move_all(pwrite, offset, static_cast<const char *>(data), size);
  }
  bool write(const void *data, std::size_t size) const noexcept {
    const auto call = [](int file, const char *bytes, std::size_t count, off_t) {
      return ::write(file, bytes, count);
    };
    return move_all(call, 0, static_cast<const char *>(data), size);
  }

private:
  bool move_all(auto call, off_t offset, auto *data, std::size_t size) const noexcept {
    while (size > 0) {
      const ssize_t moved = call(number_, data, size, offset);
      if (moved < 0 && errno == EINTR)
        continue;
      if (moved == 0)
        errno = EIO;
      if (moved <= 0)
        return false;
      data += moved;
      offset += moved;
      size -= static_cast<std::size_t>(moved);
    }
    return true;
  }

  int number_;
};

} // namespace kernelbind::core
