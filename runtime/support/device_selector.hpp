// The text with which users choose a device, as in KERNELBIND_DEVICE. Case does not matter.
#pragma once

#include "support/strings.hpp"

#include <optional>

namespace kernelbind {

class DeviceSelector {
public:
  explicit DeviceSelector(std::string_view text) : text_(lower_case(text)) {}

  /// A place in kb_list_devices(). A short number is only ever that: "1" must not pick an "H100".
  /// A longer one, such as "4090", is part of a name.
  std::optional<std::size_t> index() const {
    if (text_.empty() || text_.size() > 2 || text_.find_first_not_of("0123456789") != text_.npos)
      return std::nullopt;
    return std::stoul(text_);
  }

  /// Whether it is one of the answers of kb_device_kind().
  bool is_kind() const {
    return text_ == "gpu" || text_ == "cpu" || text_ == "fpga" || text_ == "accelerator" ||
           text_ == "custom";
  }

  bool is_part_of(std::string_view name) const { return contains(lower_case(name), text_); }

  /// Whether it may mean this device: by its index, else by its kind, else by a part of its name or
  /// of its platform's. An empty selector means any.
  bool matches(std::size_t position, std::string_view kind, std::string_view name,
               std::string_view platform_name) const {
    if (const auto wanted = index())
      return position == *wanted;
    if (is_kind())
      return kind == text_;
    return is_part_of(name) || is_part_of(platform_name) ||
           (text_ == "pocl" && platform_name == "Portable Computing Language");
  }

private:
  std::string text_;
};

} // namespace kernelbind
