#ifndef GPUTOOLS_DETAIL_TUNING_OUTPUTS_HPP
#define GPUTOOLS_DETAIL_TUNING_OUTPUTS_HPP

#include <gputools/core.hpp>
#include <gputools/detail/runtime/memory/block.hpp>
#include <gputools/detail/runtime/memory/write_watcher.hpp>
#include <gputools/detail/tuning/compare.hpp>

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace gputools::detail::tuning {

/// The user's buffers and images that the trials write. It saves each on the host just before its first write, so that
/// it can put it back, and can compare what a candidate leaves with what the reference left.
class Outputs final : public WriteWatcher {
 public:
  [[nodiscard]] bool empty() const noexcept { return saved_.empty(); }

  void restore() {
    for (Saved& saved : saved_) transfer(saved.block.get(), saved.original, true);
  }

  /// Takes the present contents as the right ones.
  void keep_as_expected() {
    for (Saved& saved : saved_) saved.expected = contents(saved.block.get());
  }

  /// How the present contents differ from the right ones; empty if they do not.
  [[nodiscard]] std::string difference(double tolerance) {
    for (const Saved& saved : saved_) {
      BlockCore* block = saved.block.get();
      const auto& expected = saved.expected.empty() ? saved.original : saved.expected;
      const std::string found = tuning::difference(regions_[block], expected, contents(block), tolerance);
      if (!found.empty()) return concat({"in ", saved.name, ", ", found});
    }
    return {};
  }

  void on_create(BlockCore* block) override {
    seen_.insert(block);
    regions_.erase(block);
  }

  void before_write(BlockCore* block) override { save(block, {}); }

  void before_kernel_writes(Range range, const ElementType& type, std::string_view parameter) override {
    save(range.block, parameter);
    if (!block_of(range.block).is_image) add_region(regions_[range.block], range.offset, Region(range.size, type));
  }

  /// A copy's elements are of the type that its source has.
  void before_copy(Range from, Range to) override {
    if (block_of(from.block).is_image || block_of(to.block).is_image) return;
    if (const Region* source = region_around(regions_[from.block], from.offset, from.size)) {
      Region region = *source;
      region.size = from.size;
      add_region(regions_[to.block], to.offset, std::move(region));
    }
  }

 private:
  struct Saved {
    BlockRef<AnyBackend> block;
    std::vector<std::byte> original;
    std::vector<std::byte> expected;  ///< Empty if the reference did not write it.
    std::string name;
  };

  void save(BlockCore* block, std::string_view parameter) {
    if (block_of(block).is_internal || !seen_.insert(block).second) return;
    const Watching nobody(nullptr);
    const std::string name =
        parameter.empty() ? "a buffer that it writes" : concat({"the argument \"", parameter, '"'});
    retain(block);
    saved_.push_back({BlockRef<AnyBackend>(block), contents(block), {}, name});
    if (block_of(block).is_image) {
      const backend::ImageShape& image = block_of(block).image;
      const std::size_t size = backend::size_of(image.scalar);
      regions_[block] = {{0, Region(saved_.back().original.size(), {size, size, image.scalar})}};
    }
  }

  static std::vector<std::byte> contents(BlockCore* block) {
    std::vector<std::byte> bytes(block_of(block).extent());
    transfer(block, bytes, false);
    return bytes;
  }

  /// Uses a queue of its own, since the trial's may be in the middle of a launch or a recording.
  static void transfer(BlockCore* block, std::vector<std::byte>& bytes, bool to_device) {
    const auto move = [&](Scope& gpu) {
      QueueCore& queue = Access::state(gpu).queue("tune", "scope");
      const bool is_image = block_of(block).is_image;
      const BlockRef<AnyBackend> pixels(is_image ? queue.allocate("tune", bytes.size(), 1) : nullptr);
      const Range range{is_image ? pixels.get() : block, 0, bytes.size()};
      if (to_device) queue.write("tune", range, bytes.data());
      if (is_image) queue.copy_image("tune", range, block, to_device);
      if (!to_device) queue.read("tune", range, bytes.data());
    };
    Access::make<Device>(block->device).run_async(move).get();
  }

  std::vector<Saved> saved_;
  std::set<const BlockCore*> seen_;  ///< Saved, or made by a trial.
  std::map<const BlockCore*, Regions> regions_;
};

}  // namespace gputools::detail::tuning

#endif
