// Shared virtual memory, whose pointers mean the same on the host and in kernels.
#ifndef KERNELBIND_SVM_HPP
#define KERNELBIND_SVM_HPP

#include <kernelbind/detail/memory.hpp>
#include <kernelbind/mapping.hpp>

KB_BEGIN_NAMES
namespace kb {

/// Marks a pointer as pointing into shared virtual memory. It owns nothing.
template <class T>
class svm_ptr {
public:
  svm_ptr() = default;
  explicit svm_ptr(T *pointer) noexcept : pointer_(pointer) {}
  template <class U, detail::require<detail::same_or_less_const<U, T>> = 0>
  svm_ptr(svm_ptr<U> other) noexcept : pointer_(other.get()) {}

  T *get() const noexcept { return pointer_; }
  explicit operator bool() const noexcept { return pointer_ != nullptr; }

  svm_ptr operator+(std::ptrdiff_t elements) const noexcept { return svm_ptr(pointer_ + elements); }

private:
  T *pointer_ = nullptr;
};

/// An array in shared virtual memory. Copies share it. The last one waits for the queue `home`
/// before it frees, so keep one until kernels on other queues have finished.
template <class T>
class svm {
  static_assert(!std::is_const_v<T>, "use svm<T>, and pass svm_ptr<const T> to narrow it");

public:
  using value_type = T;

  svm() = default;

  /// `length` elements with undefined values.
  explicit svm(detail::count length, const detail::queue_ref &home = {})
      : svm(length, svm_kind::coarse, home) {}
  svm(detail::count length, svm_kind kind, const detail::queue_ref &home = {})
      : home_(home), size_(length.value) {
    detail::check_element<T>();
    // Its copies share one reference, so that making one cannot fail and lose the memory.
    const auto owner = detail::queue_ref::adopt(detail::retained(home.resolved().handle()));
    void *memory =
        detail::create<void *>(kb_allocate_svm, owner.handle(), static_cast<cl_uint>(kind),
                               detail::product(length.value, sizeof(T)), alignof(T));
    owner_ = detail::share::of([owner, memory] { kb_free_svm(owner.handle(), memory); });
    data_ = static_cast<T *>(memory);
  }

  /// Deleted, as {3} could mean three elements or one. Write svm(3).
  template <class Number, detail::require<std::is_arithmetic_v<Number>> = 0>
  svm(std::initializer_list<Number> use_parentheses_for_a_count) = delete;

  /// The host may follow this pointer only while the memory is mapped, unless it is fine-grained.
  T *data() const noexcept { return data_.value; }
  T *handle() const noexcept { return data(); }
  svm_ptr<T> ptr() const noexcept { return svm_ptr<T>(data()); }

  std::size_t size() const noexcept { return size_.value; }
  std::size_t size_bytes() const noexcept { return size() * sizeof(T); }
  bool empty() const noexcept { return size() == 0; }

  /// These transfers work as a buffer's do.
  auto read(const transfer &how = {}) const {
    return detail::read_vector<T>(
        size(), [&](void *host) { submit(how).finish(kb_copy_svm, data(), host, size_bytes()); });
  }
  void read(detail::host_span<T> host, const transfer &how = {}) const {
    submit(how).finish(kb_copy_svm, data(), host.data, matched(host));
  }
  event read_async(detail::lasting_span<T> host, const transfer &how = {}) const {
    return submit(how).start(kb_copy_svm, data(), host.data, matched(host));
  }
  void write(detail::host_span<const T> host, const transfer &how = {}) const {
    submit(how).finish(kb_copy_svm, host.data, data(), matched(host));
  }
  event write_async(detail::lasting_span<const T> host, const transfer &how = {}) const {
    return submit(how).start(kb_copy_svm, host.data, data(), matched(host));
  }
  event fill(const T &value, const transfer &how = {}) const {
    return submit(how).start(kb_fill_svm, data(), size_bytes(), &value, sizeof(T));
  }

  template <map_mode Mode = map_mode::update>
  [[nodiscard]] mapping<detail::mapped_t<T, Mode>> map(const transfer &how = {}) const {
    return map_async<Mode>(how).get();
  }

  template <map_mode Mode = map_mode::update>
  [[nodiscard]] pending_mapping<detail::mapped_t<T, Mode>>
  map_async(const transfer &how = {}) const {
    return {how, {home_, {}, owner_}, size(), [this](const kb_transfer *raw, void **mapped) {
              *mapped = data();
              return kb_map_svm(raw, data(), size_bytes(), static_cast<cl_map_flags>(Mode));
            }};
  }

private:
  detail::submission submit(const transfer &how) const { return {how, home_}; }

  template <class Span>
  std::size_t matched(const Span &host) const {
    detail::check_same_count(host.size, "the host range", size());
    return size_bytes();
  }

  detail::queue_ref home_;
  detail::share owner_;
  detail::reset_on_move<T *> data_;
  detail::reset_on_move<std::size_t> size_;
};

} // namespace kb
KB_END_NAMES

#endif
