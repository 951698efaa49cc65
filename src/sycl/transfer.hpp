// Carries an Outline from the outliner to the generator, which are of one release. Sources and
// paths need not be UTF-8, so JSON would not do.
#pragma once

#include "sycl/outline.hpp"

#include <istream>
#include <ostream>

namespace kernelbind::sycl {

template <class T>
void write_value(std::ostream &out, T &value) {
  if constexpr (std::is_integral_v<T>) {
    out << value << ' ';
  } else if constexpr (std::is_same_v<T, std::string>) {
    out << value.size() << ' ' << value;
  } else if constexpr (requires { value.members(); }) {
    std::apply([&](auto &...members) { (write_value(out, members), ...); }, value.members());
  } else {
    out << value.size() << ' ';
    for (auto &item : value)
      write_value(out, item);
  }
}

/// Leaves `in` failed if it ends early.
template <class T>
void read_value(std::istream &in, T &value) {
  if constexpr (std::is_integral_v<T>) {
    (in >> value).ignore();
  } else if constexpr (requires { value.members(); }) {
    std::apply([&](auto &...members) { (read_value(in, members), ...); }, value.members());
  } else {
    std::size_t size = 0;
    read_value(in, size);
    value.resize(size);
    if constexpr (std::is_same_v<T, std::string>)
      in.read(value.data(), static_cast<std::streamsize>(size));
    else
      for (auto &item : value)
        read_value(in, item);
  }
}

} // namespace kernelbind::sycl
