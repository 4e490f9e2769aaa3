#ifndef GPUTOOLS_DETAIL_ALGORITHMS_WORKSPACE_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_WORKSPACE_HPP

// What the algorithms keep with a queue from call to call.

#include <gputools/core.hpp>
#include <gputools/detail/algorithms/faults.hpp>
#include <gputools/detail/algorithms/recipe.hpp>
#include <gputools/detail/algorithms/source.hpp>
#include <gputools/detail/algorithms/tuning.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace gputools::detail::algorithms {

/// Bytes of a block, which it keeps alive.
struct Scratch {
  BlockRef<AnyBackend> block;
  Range range;

  Scratch() = default;
  /// Takes over one reference.
  Scratch(BlockCore* owned, std::size_t bytes) : block(owned), range{owned, 0, bytes} {}

  template <class T>
  [[nodiscard]] Operand as() const {
    return {&element_type<T>, range.size / sizeof(T), range};
  }
};

/// The program of a recipe, which is kept with the device. `key` stands for all that decides its text.
inline const Program& program_for(DeviceCore& device, std::uint64_t key, const Recipe& recipe, std::size_t registers) {
  using Programs = std::map<std::uint64_t, Program>;
  std::unique_lock lock(device.algorithms_mutex);
  if (device.algorithms == nullptr) device.algorithms = std::make_shared<Programs>();
  Programs& programs = *static_cast<Programs*>(device.algorithms.get());
  if (const auto found = programs.find(key); found != programs.end()) return found->second;
  lock.unlock();
  BuildOptions options{.flags = {"-w"}};  // PoCL would print a count of warnings.
  if (registers != 0) options.flags.push_back(concat({"-cl-nv-maxrregcount=", registers}));
  Program program = Program::from_source(Access::make<Device>(&device), SourceWriter(recipe).write(), options);
  lock.lock();
  return programs.emplace(key, std::move(program)).first->second;
}

class Workspace {
 public:
  explicit Workspace(QueueCore& queue) : queue_(queue) {}

  static Workspace& of(QueueCore& queue) {
    if (queue.algorithms == nullptr) queue.algorithms = std::make_shared<Workspace>(queue);
    return *static_cast<Workspace*>(queue.algorithms.get());
  }

  /// Memory from the pool, with unspecified contents.
  Scratch scratch(const char* call, std::size_t bytes) { return {queue_.allocate(call, bytes, 1), bytes}; }

  /// Call before the zeros() of each job, so that a refill never comes between taking a piece and using it.
  void refill_zeros(const char* call) {
    if (queue_.is_recording() || zeros_left_ >= zeros_size / 2) return;
    if (zeros_.range.size == 0) zeros_ = scratch(call, zeros_size);
    zeros_.range.block->is_internal = true;
    clear(zeros_.range);
    zeros_left_ = zeros_size;
  }

  /// Memory that holds zeros when the next launch starts. Small pieces are cut from a stock that one fill clears for
  /// many calls. A graph needs its own, cleared at each replay.
  Scratch zeros(const char* call, std::size_t bytes) {
    bytes = (bytes + 127) / 128 * 128;
    if (queue_.is_recording() || bytes > zeros_left_) {
      Scratch own = scratch(call, bytes);
      clear(own.range);
      return own;
    }
    zeros_left_ -= bytes;
    Scratch piece = zeros_;
    piece.range = {zeros_.range.block, zeros_left_, bytes};
    return piece;
  }

  void clear(Range range) { queue_.fill(range, std::array<std::byte, 1>{}); }

  /// Where a kernel leaves a value that the host is about to wait for.
  Scratch result(const char* call, std::size_t bytes) {
    if (queue_.is_recording()) {
      fail(ErrorCode::invalid_argument, {call, ": not allowed inside record(), since it waits for its result"});
    }
    if (bytes > result_size) return scratch(call, bytes);
    if (result_.range.size == 0) result_ = {queue_.allocate_visible(result_size), result_size};
    Scratch piece = result_;
    piece.range.size = bytes;
    return piece;
  }

  /// Where a kernel notes a fault for the next wait. A graph needs its own, since any queue may replay it.
  Range fault_record() {
    std::shared_ptr<FaultRecord> for_graph;
    std::shared_ptr<FaultRecord>& record = queue_.is_recording() ? for_graph : faults_;
    if (record == nullptr) {
      record = std::make_shared<FaultRecord>(
          FaultRecord{BlockRef<AnyBackend>(queue_.allocate_visible(sizeof(FaultRecord::Words))), describe_fault});
    }
    queue_.watch(record);
    return {record->block.get(), 0, sizeof(FaultRecord::Words)};
  }

  Tuning tuning;

  // One job uses these at a time. They are here so that their memory is reused.
  Recipe recipe;
  std::vector<Given> arguments;
  std::vector<Scratch> held;

 private:
  static constexpr std::size_t zeros_size = std::size_t{512} << 10;
  static constexpr std::size_t result_size = 256;

  QueueCore& queue_;
  Scratch zeros_;
  std::size_t zeros_left_ = 0;
  Scratch result_;
  std::shared_ptr<FaultRecord> faults_;
};

}  // namespace gputools::detail::algorithms

#endif
