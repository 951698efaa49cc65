// Moving device memory between MPI ranks, in C++. See <kernelbind/mpi.h> for the rules.
#ifndef KERNELBIND_MPI_HPP
#define KERNELBIND_MPI_HPP

#include <kernelbind/buffer.hpp>
#include <kernelbind/mpi.h>

#include <chrono>
#include <exception>

namespace kb::detail {

template <class T, class = void>
struct lane_of {
  using type = T;
};
/// OpenCL's vectors.
template <class T>
struct lane_of<T, std::enable_if_t<std::is_union_v<T> && sizeof(T::s) == sizeof(T) &&
                                   alignof(T) == sizeof(T)>> {
  using type = std::remove_extent_t<decltype(T::s)>;
};

template <class T>
constexpr unsigned mpi_scalar() {
  using element = std::remove_const_t<T>;
  using lane = typename lane_of<element>::type;
  // A lone cl_half cannot be told from a cl_ushort.
  if constexpr (std::is_same_v<element, cl_half2> || std::is_same_v<element, cl_half4> ||
                std::is_same_v<element, cl_half8> || std::is_same_v<element, cl_half16>)
    return KB_MPI_SCALAR_HALF;
  if constexpr (std::is_same_v<lane, float>)
    return KB_MPI_SCALAR_FLOAT;
  if constexpr (std::is_same_v<lane, double>)
    return KB_MPI_SCALAR_DOUBLE;
  [[maybe_unused]] constexpr unsigned log2_size = sizeof(lane) == 8 ? 3 : sizeof(lane) / 2;
  if constexpr (std::is_integral_v<lane> && !std::is_same_v<lane, bool> && sizeof(lane) <= 8)
    return KB_MPI_SCALAR_CHAR + 2 * log2_size + std::is_unsigned_v<lane>;
  return KB_MPI_SCALAR_NONE;
}

/// A buffer, a slice or a rect, as the C functions take it.
template <class T>
struct mpi_part {
  using element = T;
  static constexpr kb_mpi_type type = KB_MPI_TYPE(mpi_scalar<T>(), sizeof(T));

  mpi_part(const buffer<T> &all) : mpi_part(all, 0, all.size()) {}
  mpi_part(const slice<T> &run) : mpi_part(run, run.offset(), run.size()) {}
  mpi_part(const rect<T> &part)
      : whole(part.whole()), raw{whole.handle(), type, part.region().raw()} {}

  const memory &whole;
  kb_mpi_data raw;

private:
  mpi_part(const memory &of, std::size_t first, std::size_t length)
      : whole(of), raw(kb_mpi_slice(of.handle(), type, first, length)) {}
};

} // namespace kb::detail

namespace kb::mpi {

enum class operation : cl_uint {
  sum = KB_MPI_SUM,
  product = KB_MPI_PRODUCT,
  min = KB_MPI_MIN,
  max = KB_MPI_MAX
};

/// The elements of a grid whose coordinate `axis` is `index`: face(u, region(w, h), 0, w - 1).
template <class T>
rect<T> face(const buffer<T> &all, const region &grid, unsigned axis, std::size_t index) {
  return all.rect(region(kb_mpi_face(nullptr, 0, grid.raw().size, axis, index).region));
}

/// The ranks of a communicator. Every rank makes and destroys it.
///
/// Transfers take buffers, slices and rects, and do not wait unless `how` is blocking.
class group {
public:
  /// Starts MPI if you have not.
  explicit group(MPI_Comm ranks = MPI_COMM_WORLD) { detail::check(kb_mpi_open(ranks, &raw_)); }
  group(group &&other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
  group &operator=(group other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  /// Call wait() or close() first to learn of a failure. During stack unwinding it waits only five
  /// seconds for the other ranks, which may be stuck in a call that this one never makes.
  ~group() {
    if (raw_ && std::uncaught_exceptions() > 0)
      kb_mpi_set_timeout(raw_, 5);
    kb_mpi_close(raw_);
  }

  void close() { detail::check(kb_mpi_close(std::exchange(raw_, nullptr))); }

  kb_mpi_group *handle() const noexcept { return raw_; }
  int rank() const noexcept { return kb_mpi_rank(raw_); }
  int size() const noexcept { return kb_mpi_size(raw_); }

  /// Gives this rank its default device, as kb_mpi_assign_device() does, and returns it.
  device assign_device() const {
    detail::check(kb_mpi_assign_device(raw_));
    return default_device();
  }

  /// Waits for the transfers that did not block, and throws the first failure among them.
  void wait() const { detail::check(kb_mpi_wait(raw_)); }

  /// Zero is no limit.
  void set_timeout(std::chrono::duration<double> limit) const {
    detail::check(kb_mpi_set_timeout(raw_, limit.count()));
  }

  template <class Data>
  event send(const Data &data, int to, int tag = 0, const transfer &how = {}) const {
    const detail::mpi_part source(data);
    return submit(how, source).start(kb_mpi_send, raw_, source.raw, to, tag);
  }

  template <class Data>
  event receive(const Data &data, int from, int tag = 0, const transfer &how = {}) const {
    const auto target = writable(data);
    return submit(how, target).start(kb_mpi_receive, raw_, target.raw, from, tag);
  }

  template <class Sent, class Received>
  event exchange(const Sent &sent, int to, const Received &received, int from, int tag = 0,
                 const transfer &how = {}) const {
    const auto target = writable(received);
    return submit(how, target)
        .start(kb_mpi_exchange, raw_, detail::mpi_part(sent).raw, to, target.raw, from, tag);
  }

  /// A buffer<cl_half> is a buffer<cl_ushort>, and is reduced as that: use as<cl_half2>().
  template <class Data, class Result>
  event reduce(const Data &data, const Result &result, operation combine,
               const transfer &how = {}) const {
    using element = typename Data::value_type;
    static_assert(std::is_same_v<element, typename Result::value_type>,
                  "a reduction's data and result have one element type");
    static_assert(detail::mpi_scalar<element>() != KB_MPI_SCALAR_NONE,
                  "only numbers and vectors of numbers can be reduced");
    const auto target = writable(result);
    return submit(how, target)
        .start(kb_mpi_reduce, raw_, detail::mpi_part(data).raw, target.raw,
               static_cast<cl_uint>(combine));
  }

private:
  template <class Data>
  static auto writable(const Data &data) {
    const detail::mpi_part part(data);
    detail::check_writable<typename decltype(part)::element>();
    return part;
  }

  template <class T>
  static detail::submission submit(const transfer &how, const detail::mpi_part<T> &part) {
    return {how, part.whole.queue()};
  }

  kb_mpi_group *raw_ = nullptr;
};

} // namespace kb::mpi

#endif
