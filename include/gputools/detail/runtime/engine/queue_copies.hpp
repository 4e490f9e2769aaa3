#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_COPIES_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_QUEUE_COPIES_HPP

#include <gputools/backend/optional.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/boxes.hpp>
#include <gputools/detail/runtime/engine/crossing.hpp>
#include <gputools/detail/runtime/engine/queue_memory.hpp>
#include <gputools/detail/runtime/memory/prefault.hpp>

#include <cstddef>
#include <span>
#include <type_traits>

namespace gputools::detail {

/// A queue's transfers to and from the host, and its copies.
template <class B>
class QueueCopies : public QueueMemory<B> {
 public:
  void write(const char* call, Range to, const void* data) final {
    if (start_transfer(call, to, true)) transfer(to, static_cast<const std::byte*>(data));
  }

  void read(const char* call, Range from, void* out) final {
    if (!start_transfer(call, from, false)) return this->synchronize();
    this->before_waiting();
    transfer(from, static_cast<std::byte*>(out));
    this->all_finished();
    this->report_faults();
  }

  void write_async(Range to, const HostRange& from) final {
    if (!start_async("write_async", to, from, true)) return;
    const auto timing = on_device("transfer", "upload", to.size);
    transfers_.queue(memory(to), to.offset, std::span<const std::byte>(from.bytes));
  }

  void read_async(Range from, const HostRange& to) final {
    if (!start_async("read_async", from, to, false)) return;
    const auto timing = on_device("transfer", "download", from.size);
    transfers_.queue(memory(from), from.offset, to.bytes);
  }

  void copy(Range from, Range to) final {
    enter("copy");
    if (to.block->device != this->device) check_owner("copy", *from.block->device, "source");
    if (from.block->device != to.block->device) return copy_across(from, to);
    if (from.size == 0) return;
    if (overlap(from, to)) fail(ErrorCode::invalid_argument, {"copy: the source and the destination overlap"});
    issue_copy(Command::Kind::copy, from, to);
  }

  void copy_box(Range from, Range to, backend::BoxCopy box) final {
    enter("copy_box");
    check_owner("copy_box", *from.block->device, "source");
    check_owner("copy_box", *to.block->device, "destination");
    if (box.bytes() == 0) return;
    box.from.offset += from.offset;
    box.to.offset += to.offset;
    if (overlap(from.block, to.block, box)) {
      fail(ErrorCode::invalid_argument, {"copy_box: the source and the destination overlap"});
    }
    use(from.block, false);
    use(to.block, true);
    if (is_one_call<B>(box, from.block == to.block)) {
      return issue({.kind = Command::Kind::copy_box, .from = from, .to = to, .box = box});
    }
    for_each_row(box, [&](std::size_t from_row, std::size_t to_row) {
      issue({Command::Kind::copy, {from.block, from_row, box.extent[0]}, {to.block, to_row, box.extent[0]}});
    });
  }

  void write_box(Range to, const void* data, backend::BoxCopy box) final {
    box.to.offset += to.offset;
    if (start_transfer("write_box", {to.block, 0, box.bytes()}, true))
      transfer_box(to.block, static_cast<const std::byte*>(data), box);
  }

  void read_box(Range from, void* out, backend::BoxCopy box) final {
    box.from.offset += from.offset;
    if (start_transfer("read_box", {from.block, 0, box.bytes()}, false))
      transfer_box(from.block, static_cast<std::byte*>(out), box);
    this->synchronize();
  }

  void prefault(void* data, std::size_t size) final {
    if (!forked()) detail::prefault(data, size);
  }

  void copy_image(const char* call, Range buffer, BlockCore* image, bool to_image) final {
    enter(call);
    check_owner(call, *buffer.block->device, "buffer");
    check_owner(call, *image->device, "image");
    const backend::ImageShape& shape = block_of(image).image;
    if (address_of(buffer) % (shape.channels * backend::size_of(shape.scalar)) != 0) {
      fail(ErrorCode::invalid_argument, {call, ": the slice starts at byte ", buffer.offset, ", inside a pixel"});
    }
    to_image ? issue_copy(Command::Kind::to_image, buffer, {image})
             : issue_copy(Command::Kind::from_image, {image}, buffer);
  }

 protected:
  using QueueMemory<B>::QueueMemory;
  ~QueueCopies() = default;

  using QueueMemory<B>::check_owner;
  using QueueMemory<B>::enter;
  using QueueMemory<B>::enter_now;
  using QueueMemory<B>::issue;
  using QueueMemory<B>::issue_copy;
  using QueueMemory<B>::keep_alive;
  using QueueMemory<B>::memory;
  using QueueMemory<B>::pending_;
  using QueueMemory<B>::queue_;
  using QueueMemory<B>::script_;
  using QueueMemory<B>::trace_;
  using QueueMemory<B>::transfers_;
  using QueueMemory<B>::use;

 private:
  using Timing = typename QueueTrace<B>::Timing;

  Timing on_device(const char* category, const char* name, std::size_t bytes) {
    return Timing(trace_.get(), category, name, bytes);
  }

  /// One end is on this device. No queue can wait for one of another device, so the host does.
  [[gnu::noinline]] void copy_across(Range from, Range to) {
    if (script_ != nullptr) {
      fail(ErrorCode::invalid_argument, {"copy: a copy between devices is not allowed inside record()"});
    }
    if (from.size == 0) return;
    const bool inbound = to.block->device == this->device;
    const Range& away = inbound ? from : to;
    visit_device(*away.block->device, [&](QueueCore& other) {
      if constexpr (backend::HasPeerCopies<B>) {
        if (other.device->backend_name == B::name) {
          auto& peer = static_cast<QueueCopies&>(other);
          peer.start_transfer("copy", away, !inbound);
          peer.synchronize();
          use((inbound ? to : from).block, inbound);
          pending_ = true;
          {
            const auto timing = on_device("memory", "copy", from.size);
            queue_.copy_between((inbound ? peer : *this).open_.context, memory(from), from.offset,
                                (inbound ? *this : peer).open_.context, memory(to), to.offset, from.size);
          }
          return this->synchronize();
        }
      }
      inbound ? copy_through_host(other, from, *this, to) : copy_through_host(*this, from, other, to);
    });
  }

  /// Returns whether there is anything to move.
  bool start_transfer(const char* call, const Range& range, bool writes) {
    enter_now(call);
    check_owner(call, *range.block->device, "buffer");
    if (range.size == 0) return false;
    use(range.block, writes);
    return true;
  }

  template <class Byte>
  void transfer(const Range& range, Byte* data) {
    const std::span host(data, range.size);
    const char* const name = std::is_const_v<Byte> ? "upload" : "download";
    const auto span = this->on_host("transfer", name, range.size);
    if (move_in_place<B>(queue_, pending_ || this->exposed_, memory(range), range.offset, host)) return;
    pending_ = true;
    const auto timing = on_device("transfer", name, range.size);
    transfers_.move(memory(range), range.offset, host);
  }

  template <class Byte>
  void transfer_box(BlockCore* block, Byte* host, const backend::BoxCopy& box) {
    constexpr bool upload = std::is_const_v<Byte>;
    if (!is_one_call<B>(box, false)) {
      for_each_row(box, [&](std::size_t from, std::size_t to) {
        transfer({block, upload ? to : from, box.extent[0]}, host + (upload ? from : to));
      });
    } else if constexpr (backend::HasBoxCopies<B>) {
      pending_ = true;
      const auto timing = on_device("transfer", upload ? "upload" : "download", box.bytes());
      if constexpr (upload) {
        queue_.write_box(host, memory({block}), box);
      } else {
        queue_.read_box(memory({block}), host, box);
      }
    }
  }

  bool start_async(const char* call, const Range& range, const HostRange& host, bool writes) {
    enter_now(call);
    check_owner(call, *host.device, "host buffer");
    keep_alive(host.owner);
    if (!start_transfer(call, range, writes)) return false;
    return pending_ = true;
  }
};

}  // namespace gputools::detail

#endif
