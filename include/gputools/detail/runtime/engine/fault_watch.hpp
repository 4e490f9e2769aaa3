#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_FAULT_WATCH_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_FAULT_WATCH_HPP

#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/memory/block.hpp>
#include <gputools/detail/runtime/memory/transfers.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/on_exit.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <string>

namespace gputools::detail {

/// The fault records that the work of a queue or a graph may write. The queue must be empty to read them.
class FaultWatch {
 public:
  [[nodiscard]] bool empty() const noexcept { return records_.empty(); }
  void clear() noexcept { records_.clear(); }

  void add(const std::shared_ptr<FaultRecord>& record) {
    if (std::find(records_.begin(), records_.end(), record) == records_.end()) records_.push_back(record);
  }

  void add(const FaultWatch& other) {
    for (const auto& record : other.records_) add(record);
  }

  template <class B>
  [[nodiscard]] bool any_written(typename B::Queue& queue) const {
    for (const auto& record : records_) {
      if (read<B>(queue, *record)[0] != 0) return true;
    }
    return false;
  }

  /// Zeroes the records and forgets them. Throws `out_of_range` for the first that a kernel has written.
  template <class B>
  [[gnu::noinline]] void report(typename B::Queue& queue) {
    const OnExit forget([this] { clear(); });
    std::string message;
    for (const auto& record : records_) {
      const FaultRecord::Words words = read<B>(queue, *record);
      if (words[0] == 0) continue;
      if (message.empty()) message = record->describe(words);
      const FaultRecord::Words zeros{};
      queue.write(resource_of<typename B::Memory>(record->block.get()), 0, std::as_bytes(std::span(zeros)));
      queue.wait();
    }
    if (!message.empty()) fail(ErrorCode::out_of_range, {message});
  }

 private:
  template <class B>
  static FaultRecord::Words read(typename B::Queue& queue, const FaultRecord& record) {
    const auto& memory = resource_of<typename B::Memory>(record.block.get());
    FaultRecord::Words words{};
    if (const std::byte* shared = host_address_of<B>(memory)) {
      std::memcpy(words.data(), shared, sizeof words);
    } else {
      queue.read(memory, 0, std::as_writable_bytes(std::span(words)));
    }
    return words;
  }

  List<std::shared_ptr<FaultRecord>> records_;
};

}  // namespace gputools::detail

#endif
