// The memory of data objects, and moving it between the device, the host and users' buffers.
#pragma once

#include "openvx/function.hpp"
#include "support/ref.hpp"

#include <memory>

namespace kernelbind::openvx {

/// One number for each dimension. The first dimension is the bytes of an element.
using Sizes = std::vector<size_t>;

Sizes packed_strides(const Sizes &extent);

enum class Access {
  read,
  write,
  overwrite ///< What was there is not needed.
};

/// One allocation: a plane, a tensor, or the contents of another object. It is made at first use.
class Block : public std::enable_shared_from_this<Block> {
public:
  enum class Home {
    device,
    host,        ///< Mostly read and written by the host. The device gets a copy when it needs one.
    host_handle, ///< The same, in the program's memory.
    buffer_handle
  };

  /// Refuses strides that make elements overlap, and a size of 2 GiB or more.
  Block(cl_command_queue on, Home where, Sizes whole, Sizes steps);
  Block(const Block &) = delete;
  ~Block();

  /// The contents as of the queue's end. This never waits.
  cl_mem on_device(Access access);
  /// Waits for the contents, which stay mapped for as long as the result is held.
  std::shared_ptr<std::byte> on_host(Access access);
  bool is_only_on_device() const;

  /// The program's pointer or cl_mem. Null while the program has taken it back.
  void *handle() const { return handle_; }
  /// Refuses what set_handle() cannot take.
  void check_handle(void *given) const;
  void set_handle(void *given);
  /// Brings what the device wrote to the program's memory, if that is the block's home.
  void update_handle();
  /// Allows for the program having changed its memory.
  void reread_handle() { is_on_device_ &= home != Home::host_handle || !is_on_host_; }
  /// Whether the program's memory has the latest contents.
  bool is_handle_current() const { return home == Home::host_handle && is_on_host_; }
  /// Goes back to what the program's memory holds, after the device has failed to write it.
  void revert_to_handle() {
    is_on_host_ = true;
    is_on_device_ = false;
  }
  /// Whether two blocks in the program's memory have a byte in common.
  bool shares_host_bytes(const Block &other) const;

  /// Gives it a buffer that other blocks use at other times.
  void share(const Ref<cl_mem> &buffer) { buffer_ = buffer; }

  const Ref<cl_command_queue> queue;
  const Home home;
  const Sizes extent, strides;
  const size_t size;

private:
  void check_usable() const;
  void await_upload();
  std::byte *host_copy();
  std::shared_ptr<std::byte> map(Access access);

  Ref<cl_mem> buffer_;
  void *handle_ = nullptr;
  std::vector<std::byte> copy_;
  bool is_on_host_ = true, is_on_device_ = false; ///< For the two homes on the host.
  Ref<cl_event> upload_;
  std::weak_ptr<std::byte> readers_, writers_;
  cl_int unmap_status_ = CL_SUCCESS;
};

/// A box in a block.
struct View {
  explicit View(std::shared_ptr<Block> whole);

  /// Narrows a dimension to [first, end). Refuses a range that is empty or too large.
  View part(size_t dimension, size_t first, size_t end) const;
  size_t offset() const;
  bool overlaps(const View &other) const;
  /// `access` as it applies to the whole block.
  Access of_block(Access access) const;

  /// Copies to the host for Access::read, and otherwise from it. Both wait.
  void copy(Access access, void *host, const Sizes &host_strides) const;
  /// The same with a buffer, without waiting.
  void copy(Access access, cl_mem buffer, const Sizes &buffer_strides) const;
  void fill(const void *pattern, size_t pattern_size) const;

  std::shared_ptr<Block> block;
  Sizes start, extent;
};

/// A buffer that starts and ends where a view does. It is the view's own memory if that is
/// possible, and otherwise a copy made on the device.
class ViewBuffer {
public:
  ViewBuffer(const View &view, Access access, bool must_be_packed);

  cl_mem get() const { return buffer_.get(); }
  const Sizes &strides() const { return strides_; }
  /// Call it after enqueuing the commands that use the buffer.
  void write_back() const;

private:
  View view_;
  Access access_;
  Sizes strides_;
  bool is_copy_;
  Ref<cl_mem> buffer_;
};

Ref<cl_mem> new_buffer(cl_command_queue queue, size_t size, const void *data = nullptr);

} // namespace kernelbind::openvx
