// Errors: those that a call throws, and those that a queue hands over later.
#ifndef KERNELBIND_SYCL_EXCEPTION_HPP
#define KERNELBIND_SYCL_EXCEPTION_HPP

#include <sycl/detail/host.hpp>

#include <exception>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

namespace sycl {

enum class errc {
  success,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

KB_SYCL_API const std::error_category &sycl_category() noexcept;

inline std::error_code make_error_code(errc code) noexcept {
  return {static_cast<int>(code), sycl_category()};
}

class KB_SYCL_API exception : public virtual std::exception {
public:
  /// With no `message`, what() is that of the code.
  exception(std::error_code code, const std::string &message = {});
  exception(int value, const std::error_category &kind, const std::string &message = {})
      : exception({value, kind}, message) {}
  exception(const context &where, std::error_code code, const std::string &message = {});
  exception(const context &where, int value, const std::error_category &kind,
            const std::string &message = {})
      : exception(where, {value, kind}, message) {}

  const std::error_code &code() const noexcept { return code_; }
  const std::error_category &category() const noexcept { return code_.category(); }
  const char *what() const noexcept override;

  bool has_context() const noexcept { return context_ != nullptr; }
  context get_context() const;

private:
  std::error_code code_;
  std::shared_ptr<const std::string> message_;
  std::shared_ptr<const context> context_;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type &;
  using const_reference = const value_type &;
  using size_type = std::size_t;
  using iterator = std::vector<value_type>::const_iterator;
  using const_iterator = iterator;

  size_type size() const { return errors_.size(); }
  iterator begin() const { return errors_.begin(); }
  iterator end() const { return errors_.end(); }

private:
  friend struct detail::internals;
  exception_list(detail::internals, std::vector<value_type> errors) : errors_(std::move(errors)) {}

  std::vector<value_type> errors_;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

[[noreturn]] KB_SYCL_API void fail(errc code, const char *message);

} // namespace detail
} // namespace sycl

template <>
struct std::is_error_code_enum<sycl::errc> : std::true_type {};

#endif
